import { z } from "zod";
import { account } from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import type { OAuthSite } from "../oauth.js";
import { githubSite } from "./urls.js";

export function githubOAuth(api: string): OAuthSite {
  const issuer = `${githubSite(api)}/login/oauth`;
  const urls = { authorizeUrl: `${issuer}/authorize`, tokenUrl: `${issuer}/access_token`, userUrl: `${api}/user` };
  // A token with no scope reads the public profile, and nothing else.
  return { issuer, ...urls, scope: "", login: account };
}

const permission = z.object({ permission: z.string() }).transform((reply) => reply.permission !== "none");

/** An answer that has not changed costs no quota. */
export function githubCanRead(repo: Repository): (login: string) => Promise<boolean> {
  const known = new Map<string, { etag: string | null; reads: boolean }>();
  return async (login) => {
    const last = known.get(login);
    const path = repo.path(`/collaborators/${encodeURIComponent(login)}/permission`);
    const reply = await repo.http.send("GET", path, { etag: last?.etag });
    if (last && reply.status === 304) return last.reads;
    const reads = repo.http.parse(reply, permission);
    known.set(login, { etag: reply.headers.get("etag"), reads });
    return reads;
  };
}
