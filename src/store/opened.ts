import { sql } from "kysely";
import { openedSource, type Store } from "../engine/ports/store.js";
import type { Database } from "./schema.js";

/** What a loop's `opened` trigger has armed and spent. Its inputs are known by their source. */
export function openedTotals(db: Database): Pick<Store, "openedSince" | "openedUsdSince"> {
  function armings(loop: string) {
    const prefix = openedSource(loop, "");
    return db.selectFrom("inbox").where(sql<boolean>`substr(source, 1, ${sql.lit(prefix.length)}) = ${prefix}`);
  }

  return {
    async openedSince(loop, at) {
      const recent = armings(loop).where("at", ">=", at);
      return Number((await recent.select((row) => row.fn.countAll().as("count")).executeTakeFirstOrThrow()).count);
    },

    async openedUsdSince(loop, at) {
      const turns = db.selectFrom("turns").where("at", ">=", at).where("ref", "in", armings(loop).select("ref"));
      return (
        (await turns.select((row) => row.fn.sum<number | null>("usd").as("usd")).executeTakeFirstOrThrow()).usd ?? 0
      );
    },
  };
}
