import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement } from "kysely";
import Libsql from "libsql";
import { LoopError, messageOf, Outage } from "../errors.js";
import { migrate } from "./migrations.js";
import type { Database, Schema } from "./schema.js";
import { words } from "./words.js";

const STATEMENTS_KEPT = 200;

function explained<T>(query: () => T): T {
  try {
    return query();
  } catch (cause) {
    const { code } = cause as { code?: string };
    if (code === "SQLITE_FULL") throw new Outage(words.diskFull, undefined, { cause });
    if (code === "SQLITE_CORRUPT") throw new LoopError("refused", words.damaged, { cause });
    throw cause;
  }
}

/** Kysely prepares every query anew, and libsql frees a statement only when it is collected. */
function reusingStatements(file: Libsql.Database): SqliteDatabase {
  const prepared = new Map<string, SqliteStatement>();
  return {
    close() {
      // libsql does not really close while a statement lives, so its own last checkpoint would never run.
      try {
        file.exec("pragma wal_checkpoint(truncate)");
      } catch {
        // On a full or damaged disk the log stays beside the file, and is read with it next time.
      }
      file.close();
    },
    prepare(text) {
      const known = prepared.get(text);
      if (known) return known;
      const statement = file.prepare(text);
      const usable = {
        reader: statement.columns().length > 0,
        all: (parameters: readonly unknown[]) => explained(() => statement.all(parameters)),
        // On a full disk SQLite rolls back by itself, and the error of a second rollback would hide the first.
        run: (parameters: readonly unknown[]) =>
          text === "rollback" && !file.inTransaction ? {} : explained(() => statement.run(parameters)),
        iterate: (parameters: readonly unknown[]) => statement.iterate(parameters),
      } as SqliteStatement;
      if (prepared.size < STATEMENTS_KEPT) prepared.set(text, usable);
      return usable;
    },
  };
}

export async function openSqlite(path: string): Promise<Database> {
  let db: Database | undefined;
  try {
    const file = new Libsql(path);
    db = new Kysely<Schema>({ dialect: new SqliteDialect({ database: reusingStatements(file) }) });
    file.exec("pragma busy_timeout = 5000; pragma journal_mode = wal; pragma synchronous = full");
    await migrate(db, "sqlite", path);
    return db;
  } catch (error) {
    await db?.destroy();
    if (error instanceof LoopError) throw error;
    throw new LoopError("refused", words.cannotOpen(path, messageOf(error)), { cause: error });
  }
}
