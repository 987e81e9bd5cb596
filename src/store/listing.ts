import { type Expression, type SqlBool, sql } from "kysely";
import type { ItemQuery } from "../engine/ports/store.js";
import { type Item, type ItemPage, Status } from "../engine/views.js";
import type { Database } from "./schema.js";

const WORDS_SEARCHED = 20;
const ASKING = sql<SqlBool>`place like '0 %'`;
export const COUNT = sql<number>`cast(count(*) as integer)`.as("count");

/** Whether the row's `repo`, or its item's, is one of these. Undefined is every repository. */
export function isWithin(repos: string[] | undefined, column: "repo" | "ref"): Expression<SqlBool> {
  if (!repos?.length) return repos ? sql`1 = 0` : sql`1 = 1`;
  const listed = sql`repo in (${sql.join(repos)})`;
  return column === "repo" ? sql`${listed}` : sql`ref in (select ref from items where ${listed})`;
}

const holds = (text: string) => sql<SqlBool>`search like ${`%${text.replace(/[!%_]/g, "!$&")}%`} escape '!'`;

/** `issue-12` is also the id of the items whose ref has `#12`. */
function matches(word: string): Expression<SqlBool> {
  const number = /^issue-(\d+)$/.exec(word)?.[1];
  return number ? sql`(${holds(word)} or ${holds(`#${number} `)} or ${holds(`#${number}/`)})` : holds(word);
}

export async function listItems(db: Database, query: ItemQuery): Promise<ItemPage> {
  const { status, needsMe, repo, search = "", within, needsCaller, offset, limit } = query;
  let found = db.selectFrom("items").where(isWithin(within, "repo"));
  if (repo) found = found.where("repo", "=", repo);
  for (const word of search
    .toLowerCase()
    .match(/[^\s\p{Cc}]+/gu)
    ?.slice(0, WORDS_SEARCHED) ?? [])
    found = found.where(matches(word));

  const groups = await found.select(["status", COUNT]).groupBy("status").execute();
  const countOf = (only?: string) =>
    groups.reduce((total, group) => total + (!only || group.status === only ? group.count : 0), 0);
  const byStatus = Object.fromEntries(Status.options.map((name) => [name, countOf(name)]));

  const views = async (rows: typeof found): Promise<Item[]> =>
    (await rows.select("view").orderBy("place").orderBy("ref").execute()).map(({ view }) => JSON.parse(view));
  const asking = found.where(ASKING);
  // Whom an item waits for is not a column, so for a person those that ask are read and sifted.
  const mine = needsCaller || needsMe ? (await views(asking)).filter(needsCaller ?? Boolean) : null;
  const chosen = needsMe ? mine?.filter((item) => !status || item.status === status) : null;
  const items =
    chosen?.slice(offset, offset + limit) ??
    (await views((status ? found.where("status", "=", status) : found).limit(limit).offset(offset)));
  const total = chosen?.length ?? countOf(status);
  const needing = mine?.length ?? (await asking.select(COUNT).executeTakeFirstOrThrow()).count;
  return {
    items: needsCaller ? items.map((item) => ({ ...item, needsMe: needsCaller(item) })) : items,
    total,
    next: offset + limit < total ? offset + limit : null,
    counts: { ...byStatus, needsMe: needing } as ItemPage["counts"],
  };
}
