import type { Feed } from "../../engine/ports/feed.js";
import { words } from "./words.js";

/** On a tracker that knows people by ids: who each authorized id is, and the ids to write in place of a name. */
export async function whoIsAuthorized(
  findPeople: NonNullable<Feed["findPeople"]>,
  kind: string,
  source: string,
  logins: string[],
): Promise<{ status: "ok" | "fail"; message: string }[]> {
  if (logins.length === 0) return [{ status: "fail", message: words.ids.nobody(kind, source, await findPeople("")) }];
  return Promise.all(
    logins.map(async (login) => {
      const found = await findPeople(login);
      const person = found.find(({ id }) => id === login.toLowerCase());
      return person
        ? { status: "ok", message: words.ids.known(kind, person) }
        : { status: "fail", message: words.ids.notAnId(kind, login, found) };
    }),
  );
}
