import { sql } from "kysely";
import { readTranscript } from "../../agents/transcript.js";
import { LoopError } from "../../errors.js";
import { LANES } from "../../process/effects.js";
import { itemPaths } from "../../workspace/layout.js";
import type { Database, Schema } from "../schema.js";
import { createStore } from "../store.js";
import { inputIn } from "../stored.js";
import { carryCommits } from "./commits.js";
import { homeOf } from "./homes.js";
import { machineOf } from "./machine.js";
import type { Postgres } from "./open.js";
import { DAEMONS } from "./session.js";
import { copyTranscript } from "./transcripts.js";
import { words } from "./words.js";

const ROWS_AT_ONCE = 200;

/** Read from SQLite's own catalogue, so that a table which a later release adds is moved too. */
async function tablesOf(source: Database): Promise<(keyof Schema)[]> {
  const { rows } = await sql<{ name: keyof Schema }>`select name from sqlite_master
    where type = 'table' and name not in ('migrations', 'sqlite_sequence')`.execute(source);
  return rows.map(({ name }) => name);
}

async function copyTable(source: Database, tx: Database, table: keyof Schema): Promise<void> {
  await tx.deleteFrom(table).execute();
  for (let after = 0; ; ) {
    const { rows } = await sql<{ row: number }>`select rowid as row, * from ${sql.table(table)}
      where rowid > ${after} order by rowid limit ${ROWS_AT_ONCE}`.execute(source);
    const last = rows.at(-1);
    if (!last) return;
    await tx
      .insertInto(table)
      .values(rows.map(({ row: _, ...columns }) => columns))
      .execute();
    after = last.row;
  }
}

/** Copies this home's SQLite store into an empty PostgreSQL, in one transaction. Gives the number of items. */
export function moveStore(source: Database, { db, jobs, name }: Postgres, home: string, env: NodeJS.ProcessEnv) {
  const machine = machineOf(home);
  const old = createStore(source);
  const commits = carryCommits(db, machine, home, env);

  return db.transaction().execute(async (tx) => {
    await sql`set local idle_in_transaction_session_timeout = 0; lock table items, local_repos`.execute(tx);
    const { rows: used } = await sql`select ref from items union all select name from local_repos limit 1`.execute(tx);
    if (used.length > 0 || (await sql.raw(DAEMONS).execute(tx)).rows.length > 0)
      throw new LoopError("refused", words.notEmpty(name));

    for (const table of await tablesOf(source)) await copyTable(source, tx, table);
    const counters = await sql<{ name: string; seq: number }>`select name, seq from sqlite_sequence`.execute(source);
    for (const { name, seq } of counters.rows) {
      const column = name === "comments" ? "seq" : "id";
      await sql`select setval(pg_get_serial_sequence(${name}, ${column}), ${seq + 1}, false)`.execute(tx);
    }
    await tx.updateTable("local_repos").set({ machine }).execute();

    const items = await source.selectFrom("items").select("ref").execute();
    for (const { ref } of items) {
      const state = await old.state(ref);
      if (!state?.arming) continue;
      await tx
        .insertInto("homes")
        .values({ ref, machine, pinned: state.arming.mode === "by-hand" ? 1 : 0 })
        .execute();
      await copyTranscript(tx, machine, ref, (_, after) => readTranscript(itemPaths(home, ref).transcript, after));
      if (state.life === "closed") continue;
      // Results that are stored and not yet handled name commits too.
      const inputs = await source
        .selectFrom("inbox")
        .select(["body", "at"])
        .where("ref", "=", ref)
        .orderBy("id")
        .execute();
      const storePack = await commits.packFor(state, inputs.map(inputIn), tx);
      await storePack?.(tx);
    }
    for (const ref of await old.unfinished()) {
      await jobs.sendInbox(tx, ref);
      const at = await homeOf(tx, ref);
      if (!at.pinned)
        for (const queue of new Set(Object.values(LANES))) await jobs.sendLane(tx, { ref, queue }, at.machine);
    }
    return items.length;
  });
}
