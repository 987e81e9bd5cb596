import { z } from "zod";
import type { Access, Person } from "../../engine/ports/feed.js";
import { statusLacks } from "../keyed/statuses.js";
import * as replies from "./replies.js";
import type { Team } from "./team.js";

const USERS = `query Users($filter: UserFilter!) { result: users(filter: $filter) { nodes ${replies.NAMED} } }`;

/** Linear does not tell what a key may do. One that can only read is refused at its first comment. */
export async function accessTo(team: Team): Promise<Access> {
  const { id: login } = await team.us();
  return { login, lacks: statusLacks(team.settings(), (await team.details()).states) };
}

export function findPeople(team: Team, idOrName: string): Promise<Person[]> {
  const byName = {
    or: ["name", "displayName", "email"].map((field) => ({ [field]: { containsIgnoreCase: idOrName } })),
  };
  const filter = z.guid().safeParse(idOrName).success ? { id: { eq: idOrName } } : byName;
  return team.ask(USERS, { filter }, replies.nodesOf(replies.named));
}
