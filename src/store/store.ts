import { sql } from "kysely";
import type { Store } from "../engine/ports/store.js";
import { refOf } from "../process/ref.js";
import { baseResults } from "./base-results.js";
import { failedEffects } from "./failed-effects.js";
import { isWithin, listItems } from "./listing.js";
import { openedTotals } from "./opened.js";
import { type Peers, queues } from "./queues.js";
import { sourceKey, unpacked } from "./rows.js";
import type { Database } from "./schema.js";
import { inputIn, readState, stateIn } from "./stored.js";
import { totals, underWay } from "./totals.js";

export function createStore(db: Database, peers?: Peers): Store {
  const inputFrom = async (source: string) =>
    (await db.selectFrom("inbox").select("id").where("source", "=", sourceKey(source)).executeTakeFirst())?.id ?? null;

  return {
    ...queues(db, peers),
    ...failedEffects(db, peers),
    ...openedTotals(db),
    ...baseResults(db),

    item: (ref) =>
      db
        .transaction()
        .setIsolationLevel("repeatable read")
        .execute(async (tx) => {
          const row = await tx.selectFrom("items").select(["state", "view"]).where("ref", "=", ref).executeTakeFirst();
          if (!row) return null;
          const input = await tx
            .selectFrom("inbox")
            .select("id")
            .where("ref", "=", ref)
            .where("step", "is", null)
            .limit(1)
            .executeTakeFirst();
          const effects = await tx
            .selectFrom("outbox")
            .select(["lane", "error"])
            .where("ref", "=", ref)
            .where("state", "!=", "failed")
            .execute();
          const stuck = new Set(effects.filter(({ error }) => error).map(({ lane }) => lane));
          const busy = Boolean(input) || effects.some(({ lane }) => !stuck.has(lane));
          return { state: await stateIn(tx, row.state), item: JSON.parse(row.view), busy };
        }),

    state: (ref) => readState(db, ref),

    items: (query) => listItems(db, query),

    async history(ref) {
      return (
        await db
          .selectFrom("inbox")
          .select(["body", "at"])
          .where("ref", "=", ref)
          .where("step", "is not", null)
          .orderBy("step")
          .execute()
      ).map(inputIn);
    },

    async events({ ref, input, types, since, within, after, limit }) {
      let found = db.selectFrom("journal").select(["id", "type", "at", "ref", "body"]).where("id", ">", after);
      if (ref) found = found.where("ref", "=", ref);
      if (input !== undefined) found = found.where("input", "=", input);
      if (types) found = found.where("type", "in", types);
      if (since) found = found.where("at", ">=", since);
      if (within) found = found.where(isWithin(within, "ref"));
      const rows = await found.orderBy("id").limit(limit).execute();
      return rows.map(({ body, ...event }) => ({ ...event, ...JSON.parse(body), ...event }));
    },

    async lastEventId() {
      return (await db.selectFrom("journal").select("id").orderBy("id", "desc").limit(1).executeTakeFirst())?.id ?? 0;
    },

    async thread(ref) {
      const rows = await db.selectFrom("comments").selectAll().where("ref", "=", ref).orderBy("seq").execute();
      return rows.map(({ id, author, text, own, at }) => ({ id, author, body: unpacked(text), own: own === 1, at }));
    },

    posted(repo, by) {
      const ours = db.selectFrom("comments").select("id").where("repo", "=", repo).where("own", "=", 1);
      return ("id" in by ? ours.where("id", "=", by.id) : ours.where("key", "=", by.key)).execute();
    },

    inputFrom,
    hasReceived: async (source) => (await inputFrom(source)) !== null,

    async ownerOf(repo, pull) {
      return (
        (
          await db
            .selectFrom("pulls")
            .select("ref")
            .where("repo", "=", repo)
            .where("number", "=", pull)
            .executeTakeFirst()
        )?.ref ?? null
      );
    },

    async readOnlyItems(ticket) {
      const rows = await db
        .selectFrom("items")
        .select("ref")
        .where("repo", "=", refOf(ticket).repo)
        .where(sql<boolean>`substr(ref, 1, cast(${ticket.length + 1} as integer)) = ${`${ticket}/`}`)
        .orderBy("ref")
        .execute();
      return rows.map(({ ref }) => ref).filter((ref) => refOf(ref).readOnlyLoop);
    },

    watched: (repo) =>
      db
        .selectFrom("items")
        .select(["ref", "watches as pull"])
        .where("ref", "in", db.selectFrom("pulls").select("ref").where("repo", "=", repo))
        .where("watches", "is not", null)
        .$narrowType<{ pull: number }>()
        .execute(),

    async cursor(name) {
      const row = await db.selectFrom("cursors").select("body").where("name", "=", name).executeTakeFirst();
      return row ? JSON.parse(row.body) : null;
    },

    async usdSince(at) {
      return (
        await db
          .selectFrom("turns")
          .select((row) => row.fn.sum<number | null>("usd").as("usd"))
          .where("at", ">=", at)
          .executeTakeFirstOrThrow()
      ).usd;
    },

    underWay: () => underWay(db),
    totals: (within) => totals(db, within),
    close: () => db.destroy(),
  };
}
