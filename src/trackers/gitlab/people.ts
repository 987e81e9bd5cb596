import { z } from "zod";
import type { OAuthSite } from "../oauth.js";
import { roleOf } from "./access.js";
import type { Project } from "./project.js";
import { account } from "./replies.js";

const REPORTER = 20;

export const gitlabOAuth = (site: string): OAuthSite => ({
  issuer: site,
  authorizeUrl: `${site}/oauth/authorize`,
  tokenUrl: `${site}/oauth/token`,
  scope: "read_user",
  userUrl: `${site}/api/v4/user`,
  login: account.transform(({ username }) => username),
});

/** Even in a public project, an item may be of a confidential issue. A Reporter can read those, and the code. */
export async function canRead(project: Project, login: string): Promise<boolean> {
  const [user] = await project.http.json("GET", `/users?username=${encodeURIComponent(login)}`, z.array(account));
  return user !== undefined && (await roleOf(project, user.id)) >= REPORTER;
}
