import { sql } from "kysely";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { openSqlite } from "../../../src/store/sqlite.js";
import { simulate } from "./simulate.js";

const [first, last] = (process.env.THE_LOOP_SEEDS ?? "1-100").split("-").map(Number);
const BATCH = 50;
const batches = Array.from({ length: Math.ceil((last - first + 1) / BATCH) }, (_, at) => first + at * BATCH);
const totals = { seeds: 0, items: 0, moves: 0, crashes: 0, turns: 0 };
let db;

beforeAll(async () => {
  db = await openSqlite(":memory:");
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] });
});

afterAll(() => {
  vi.useRealTimers();
  if (process.env.THE_LOOP_SEEDS) process.stdout.write(`Simulated without a fault: ${JSON.stringify(totals)}\n`);
  return db.destroy();
});

test.each(batches)("from seed %i, nothing is lost, doubled or passed without its verdict", async (from) => {
  const before = totals.crashes;
  const to = Math.min(last, from + BATCH - 1);
  for (let seed = from; seed <= to; seed++) {
    for (const table of ["items", "inbox", "journal", "outbox", "comments", "pulls", "cursors", "turns"]) {
      await sql`delete from ${sql.table(table)}`.execute(db);
    }
    for (const [name, count] of Object.entries({ seeds: 1, ...(await simulate(seed, db)) })) totals[name] += count;
  }
  if (to - from + 1 === BATCH) expect(totals.crashes, "the storm has crashes in it").toBeGreaterThan(before);
});
