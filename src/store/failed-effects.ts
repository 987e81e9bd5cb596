import type { Store } from "../engine/ports/store.js";
import type { Peers } from "./queues.js";
import type { Database } from "./schema.js";

/** What a person can do about an effect that was given up. */
export function failedEffects(db: Database, peers?: Peers): Pick<Store, "retryNotification" | "dismissEffect"> {
  return {
    retryNotification: (ref, key) =>
      db.transaction().execute(async (tx) => {
        await peers?.lock(tx, [ref]);
        const { numUpdatedRows } = await tx
          .updateTable("outbox")
          .set({ state: "pending", error: null, surprises: 0 })
          .where((row) => row.and({ ref, key, state: "failed", type: "notify" }))
          .executeTakeFirstOrThrow();
        await peers?.requeued(tx, ref, "notify");
        return numUpdatedRows > 0;
      }),

    async dismissEffect(ref, key) {
      const { numDeletedRows } = await db
        .deleteFrom("outbox")
        .where((row) => row.and({ ref, key, state: "failed" }))
        .executeTakeFirstOrThrow();
      return numDeletedRows > 0;
    },
  };
}
