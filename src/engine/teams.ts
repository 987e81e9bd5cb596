import type { Rules } from "../process/rules.js";
import { isAuthorized, teamsAmong } from "../reading/authors.js";
import { kindIn, SOURCE_KINDS } from "../source-kinds.js";
import type { Ports } from "./ports/ports.js";

/** Entries such as `@acme/dba` stand for a team's members, which are read from the forge and kept in the store. */

type Reader = Pick<Ports, "store" | "source" | "rules">;

const cursorOf = (kind: string, team: string) => `team ${kind}:${team}`;

/** `entries`, with each team's members added as the forge of `source` now has them. It throws if it cannot tell. */
export async function withMembers({ store, source: open }: Reader, source: string, entries: string[]) {
  const kind = kindIn(source);
  const { teams } = open(source);
  const all = [...entries];
  for (const team of teams ? teamsAmong(entries, kind) : []) {
    const members = ((await teams?.members(team)) ?? []).map((login) => `${kind}:${login}`);
    await store.receive([], { [cursorOf(kind, team)]: { members } });
    all.push(...members);
  }
  return all;
}

/**
 * Whoever reads what a person wrote asks this first, so the members in the store are never older than that.
 * It throws if only a team that cannot be read could tell.
 */
export async function isAuthorizedNow(ports: Reader, source: string, login: string | null): Promise<boolean> {
  const { authorizedUsers } = ports.rules;
  const isAmong = (entries: string[]) => isAuthorized(login, kindIn(source), entries);
  return withMembers(ports, source, authorizedUsers).then(
    isAmong,
    (error) => isAmong(authorizedUsers) || Promise.reject(error),
  );
}

/** The rules, with the members of the authorized teams as they were last read. */
export async function rulesWithMembers({ store, rules }: Reader): Promise<Rules> {
  const cursors = Object.keys(SOURCE_KINDS).flatMap((kind) =>
    teamsAmong(rules.authorizedUsers, kind).map((team) => cursorOf(kind, team)),
  );
  if (cursors.length === 0) return rules;
  const stored = await Promise.all(cursors.map((name) => store.cursor(name)));
  return { ...rules, members: stored.flatMap((cursor) => (cursor?.members as string[] | undefined) ?? []) };
}
