import { Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Ports } from "../../engine/ports/ports.js";
import { LoopError, messageOf } from "../../errors.js";
import { migrate } from "../migrations.js";
import { type Database, LOCKS, type Schema } from "../schema.js";
import { type Jobs, startJobs } from "./jobs.js";
import { words } from "./words.js";

export interface Postgres {
  /** For messages. It has no password in it. */
  name: string;
  db: Database;
  jobs: Jobs;
  /** A connection of its own, not yet opened. */
  client(): pg.Client;
  close(): Promise<void>;
}

export interface PostgresOptions {
  variable: string;
  env: NodeJS.ProcessEnv;
  daemon: boolean;
  log: Ports["log"];
}

/** A frozen machine keeps its row locks for no longer than this. */
const IDLE_TRANSACTION_MS = 15_000;
const CONNECT_MS = 10_000;

const types: pg.CustomTypesConfig = {
  getTypeParser: (id, format) => (id === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(id, format)),
};

export async function openPostgres({ variable, env, daemon, log }: PostgresOptions): Promise<Postgres> {
  const connectionString = env[variable]?.trim();
  if (!connectionString) throw new LoopError("misuse", words.unset(variable));
  const url = URL.parse(connectionString);
  // An unescaped slash, question mark or hash cuts a password in two, and the rest would be shown as the address.
  if (
    !url ||
    !/^postgres(ql)?:$/.test(url.protocol) ||
    (!url.password && /@/.test(url.pathname + url.search + url.hash))
  )
    throw new LoopError("misuse", words.notAUrl(variable));
  const name = `PostgreSQL at ${url.host}${url.pathname}`;

  const settings = { connectionString, keepAlive: true, keepAliveInitialDelayMillis: CONNECT_MS, types };
  const timeouts = { connectionTimeoutMillis: CONNECT_MS, idle_in_transaction_session_timeout: IDLE_TRANSACTION_MS };
  const pool = new pg.Pool({ ...settings, ...timeouts });
  // A broken connection fails the query that uses it. With no listener, it would also end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const db = new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) });
  try {
    await migrate(db, "postgres", name);
    // Two machines that make pg-boss's schema at once collide, despite its own lock.
    const jobs = await db.transaction().execute(async (tx) => {
      await sql`set local idle_in_transaction_session_timeout = '2min'`.execute(tx);
      await sql`select pg_advisory_xact_lock(${LOCKS.schema}, 0)`.execute(tx);
      return startJobs(pool, daemon, log);
    });
    return {
      name,
      db,
      jobs,
      client: () => new pg.Client({ ...settings, ...timeouts, query_timeout: CONNECT_MS }),
      close: () => jobs.stop().finally(() => db.destroy()),
    };
  } catch (error) {
    await db.destroy();
    if (error instanceof LoopError) throw error;
    const why = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new LoopError("refused", words.unusable(name, variable, why));
  }
}
