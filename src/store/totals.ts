import { sql } from "kysely";
import type { Store } from "../engine/ports/store.js";
import type { Status } from "../process/status.js";
import { COUNT, isWithin } from "./listing.js";
import { unpacked } from "./rows.js";
import type { Database } from "./schema.js";

const FAILURES_SHOWN = 100;
const oldestAt = sql<string | null>`min(at)`.as("oldestAt");

export const underWay = (db: Database): ReturnType<Store["underWay"]> =>
  db
    .selectFrom("items")
    .select(["repo", COUNT])
    .where("status", "in", ["pending", "working", "waiting", "paused", "escalated"])
    .groupBy("repo")
    .orderBy("repo")
    .execute();

export async function totals(db: Database, within?: string[]): ReturnType<Store["totals"]> {
  const items: Record<Status, number> = {
    unarmed: 0,
    pending: 0,
    working: 0,
    waiting: 0,
    paused: 0,
    stopped: 0,
    escalated: 0,
    complete: 0,
    closed: 0,
  };
  const visible = db.selectFrom("items").where(isWithin(within, "repo"));
  for (const row of await visible.select(["status", COUNT]).groupBy("status").execute())
    items[row.status as Status] = row.count;
  const first = await visible.select("place").orderBy("place").limit(1).executeTakeFirst();
  const failing = await db
    .selectFrom("outbox")
    .select(["ref", "key", "type as effect", "error", "attempts", "not_before as retryAt"])
    .where("error", "is not", null)
    .where(isWithin(within, "ref"))
    .where("state", "!=", "cancelled")
    .orderBy("id", "desc")
    .limit(FAILURES_SHOWN)
    .execute();
  return {
    items,
    oldestWaitSince: first?.place.startsWith("0 ") ? first.place.slice(2) : null,
    inbox: await db.selectFrom("inbox").select([COUNT, oldestAt]).where("step", "is", null).executeTakeFirstOrThrow(),
    // A long turn is no backlog, so only what people are waiting to see counts.
    outbox: await db
      .selectFrom("outbox")
      .select([COUNT, oldestAt])
      .where("state", "=", "pending")
      .where("lane", "!=", "work")
      .executeTakeFirstOrThrow(),
    failing: failing.map((row) => ({ ...row, error: unpacked(row.error ?? '""') })),
    turns: (await db.selectFrom("turns").select(COUNT).executeTakeFirstOrThrow()).count,
  };
}
