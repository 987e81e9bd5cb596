import { z } from "zod";
import { LoopError } from "../../errors.js";
import { tolerate } from "../http/failures.js";
import type { Http } from "../http/http.js";
import { List } from "../http/paging.js";
import { words } from "../words.js";

/** What `read` gives. Null, or a refusal, becomes an error that names the team and the `right` that it takes. */
export async function readTeam(team: string, right: string, read: () => Promise<string[] | null>): Promise<string[]> {
  const logins = await read().catch(tolerate(403, 404));
  if (!logins) throw new LoopError("refused", words.unreadableTeam(team, right));
  return logins;
}

const members = z.array(z.object({ id: z.number(), login: z.string() }));

export const loginsAt = async (http: Http, path: string): Promise<string[]> =>
  (await new List(http, path, members).all()).map(({ login }) => login);
