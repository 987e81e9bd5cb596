import type { Feed, Person } from "../../engine/ports/feed.js";

const MOST_SHOWN = 20;

const entries = (kind: string, people: Person[]) =>
  people
    .slice(0, MOST_SHOWN)
    .map(({ id, name }) => `\n  - ${kind}:${id}   # ${name}`)
    .join("");

const words = {
  known: (kind: string, { id, name }: Person) => `${kind}:${id} is ${name}`,
  notAnId: (kind: string, given: string, found: Person[]) =>
    `${kind}:${given} in routing.authorizedUsers is nobody's id, so it authorizes nobody. ${
      found.length > 0 ? `Write the one that you mean:${entries(kind, found)}` : "Nobody has such a name either."
    }`,
  nobody: (kind: string, source: string, found: Person[]) =>
    `Nobody may give commands on ${source}. Add your id to routing.authorizedUsers:${entries(kind, found)}\nIf you are not listed, add ${kind}:YOURNAME and run the-loop doctor again.`,
};

/** On a tracker that knows people by ids: who each authorized id is, and the ids to write in place of a name. */
export async function whoIsAuthorized(
  findPeople: NonNullable<Feed["findPeople"]>,
  kind: string,
  source: string,
  logins: string[],
): Promise<{ status: "ok" | "fail"; message: string }[]> {
  if (logins.length === 0) return [{ status: "fail", message: words.nobody(kind, source, await findPeople("")) }];
  return Promise.all(
    logins.map(async (login) => {
      const found = await findPeople(login);
      const person = found.find(({ id }) => id === login.toLowerCase());
      return person
        ? { status: "ok", message: words.known(kind, person) }
        : { status: "fail", message: words.notAnId(kind, login, found) };
    }),
  );
}
