import { sql } from "kysely";
import { LoopError } from "../errors.js";
import { rewriteItems } from "./rows.js";
import { type Database, LOCKS } from "./schema.js";
import { words } from "./words.js";

export type Dialect = "sqlite" | "postgres";

const SERIAL = { sqlite: "integer primary key autoincrement", postgres: "bigserial primary key" };

/** `both` is given the dialect's words for a key that counts up. A released migration is never edited. */
const MIGRATIONS: { both(serial: string): string; postgres?: string }[] = [
  {
    both: (serial) => `
    create table items (ref text primary key, repo text not null, status text not null, place text not null,
      search text not null, watches integer, steps integer not null, view text not null, state text not null);
    create index items_in_order on items (place, ref, search, status, repo);
    create index items_by_status on items (status);
    create index items_watching on items (repo, watches, ref) where watches is not null;
    create table inbox (id ${serial}, ref text not null, source text unique, body text not null, at text not null, step integer);
    create index inbox_by_item on inbox (ref, step);
    create index inbox_waiting on inbox (ref, id) where step is null;
    create table journal (id ${serial}, ref text not null, input bigint not null, type text not null, body text not null, at text not null);
    create index journal_by_item on journal (ref, id);
    create table outbox (id ${serial}, ref text not null, key integer not null, lane text not null, type text not null,
      body text not null, state text not null, attempts integer not null, surprises integer not null, error text,
      not_before text, at text not null, unique (ref, key));
    create table comments (seq ${serial}, ref text not null, repo text not null, id text not null, author text,
      text text not null, own integer not null, key text, at text not null, unique (ref, id));
    create index comments_by_id on comments (repo, id);
    create index comments_by_key on comments (key) where key is not null;
    create table pulls (repo text not null, number integer not null, ref text not null, primary key (repo, number));
    create table cursors (name text primary key, body text not null);
    create table turns (id ${serial}, ref text not null, usd double precision, at text not null);
    create index turns_by_time on turns (at, usd);
    create table local_repos (name text primary key, path text not null, machine text not null default '',
      unique (machine, path));
    create table local_tickets (repo text not null, number integer not null, title text not null, text text not null,
      labels text not null, primary key (repo, number));
    create table local_comments (id ${serial}, repo text not null, thread integer not null, text text not null,
      at text not null, edited_at text);
    create index local_comments_by_thread on local_comments (repo, thread)`,
    // An event gets its id as its transaction commits, under a lock that no frozen client can keep. So ids appear in
    // order, and a reader that goes on from the last one it saw skips none.
    postgres: `
    create sequence journal_drafts;
    alter table journal alter id set default -nextval('journal_drafts');
    create function number_event() returns trigger language plpgsql as $$ begin
      perform pg_advisory_xact_lock(${LOCKS.journal}, 0);
      update journal set id = nextval('journal_id_seq') where id = new.id;
      return null;
    end $$;
    create constraint trigger numbered after insert on journal initially deferred
      for each row when (new.id < 0) execute function number_event();
    create table homes (ref text primary key, machine text, pinned integer not null default 0, asked_on text);
    create table leftovers (machine text not null, ref text not null, primary key (machine, ref));
    create table packs (id bigserial primary key, ref text not null, tips text not null, bases text not null,
      part integer not null, bytes bytea not null);
    create index packs_by_item on packs (ref, id);
    create table transcripts (id bigserial primary key, ref text not null, machine text not null,
      position bigint not null, body text not null, unique (ref, machine, position));
    create table polls (repo text primary key, body text not null)`,
  },
  {
    both: () => `
    create table base_results (key text primary key, body text not null, at text not null);
    create table loops (hash text primary key, body text not null)`,
  },
  {
    both: () => `
    create table sessions (digest text primary key, forge text not null, login text not null, expires_at text not null);
    alter table local_tickets add column source text;
    create unique index local_tickets_by_source on local_tickets (source)`,
  },
];

/** Brings a store up to date, whole or not at all. */
export async function migrate(db: Database, dialect: Dialect, name: string): Promise<void> {
  await db.transaction().execute(async (tx) => {
    if (dialect === "postgres") await sql`select pg_advisory_xact_lock(${LOCKS.schema}, 0)`.execute(tx);
    await sql`create table if not exists migrations (version integer primary key)`.execute(tx);
    const done = (await tx.selectFrom("migrations").select("version").execute()).length;
    if (done > MIGRATIONS.length) throw new LoopError("refused", words.newerSchema(name, done, MIGRATIONS.length));
    for (const [at, migration] of [...MIGRATIONS.entries()].slice(done)) {
      for (const statement of migration.both(SERIAL[dialect]).split(";")) await sql.raw(statement).execute(tx);
      if (dialect === "postgres" && migration.postgres) await sql.raw(migration.postgres).execute(tx);
      await tx
        .insertInto("migrations")
        .values({ version: at + 1 })
        .execute();
    }
    if (done < MIGRATIONS.length) await rewriteItems(tx);
  });
}
