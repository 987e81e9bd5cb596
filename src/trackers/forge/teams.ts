import { z } from "zod";
import { LoopError } from "../../errors.js";
import { tolerate } from "./failures.js";
import type { Http } from "./http.js";
import { List } from "./paging.js";

const unreadable = (team: string, right: string) =>
  `The team @${team} cannot be read. Check its name, and give the token ${right}.`;

/** What `read` gives. Null, or a refusal, becomes an error that names the team and the `right` that it takes. */
export async function readTeam(team: string, right: string, read: () => Promise<string[] | null>): Promise<string[]> {
  const logins = await read().catch(tolerate(403, 404));
  if (!logins) throw new LoopError("refused", unreadable(team, right));
  return logins;
}

const members = z.array(z.object({ id: z.number(), login: z.string() }));

export const loginsAt = async (http: Http, path: string): Promise<string[]> =>
  (await new List(http, path, members).all()).map(({ login }) => login);
