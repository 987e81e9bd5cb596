import { z } from "zod";
import { account } from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import type { OAuthSite } from "../oauth.js";

export const giteaOAuth = (site: string): OAuthSite => ({
  issuer: site,
  authorizeUrl: `${site}/login/oauth/authorize`,
  tokenUrl: `${site}/login/oauth/access_token`,
  // With no scope of its API among them, Gitea gives a token that may do all that the person may.
  scope: "read:user",
  userUrl: `${site}/api/v1/user`,
  login: account,
});

/** Only a repository's admins may ask for someone's permission. Any collaborator may list who can review. */
export async function giteaCanRead(repo: Repository, login: string): Promise<boolean> {
  const readers = await repo.http.json("GET", repo.path("/reviewers"), z.array(account));
  if (readers.some((reader) => reader.toLowerCase() === login.toLowerCase())) return true;
  // "Public" can still mean members only, or signed-in users only, so it is tried as a stranger.
  const asStranger = await fetch(repo.http.root + repo.path(), { signal: AbortSignal.timeout(10_000) });
  await asStranger.body?.cancel();
  return asStranger.ok && asStranger.url.startsWith(`${repo.http.root}/repos/`);
}
