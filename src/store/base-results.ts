import type { Store } from "../engine/ports/store.js";
import type { Database } from "./schema.js";

const KEPT_DAYS = 30;

export const baseResults = (db: Database): Pick<Store, "baseResult" | "keepBaseResult"> => ({
  async baseResult(key) {
    const row = await db.selectFrom("base_results").select("body").where("key", "=", key).executeTakeFirst();
    return row ? JSON.parse(row.body) : null;
  },

  async keepBaseResult(key, run) {
    const oldest = new Date(Date.now() - KEPT_DAYS * 86_400_000).toISOString();
    await db.deleteFrom("base_results").where("at", "<", oldest).execute();
    await db
      .insertInto("base_results")
      .values({ key, body: JSON.stringify(run), at: new Date().toISOString() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  },
});
