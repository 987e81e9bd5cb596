import type { Generated, Kysely } from "kysely";

/** No column is a boolean: binding one aborts the process in libsql. Times are ISO 8601 text, and `body` is JSON. */
export interface Schema {
  migrations: { version: number };
  items: {
    ref: string;
    repo: string;
    status: string;
    /** The sort key of a list: those that need a person first. */
    place: string;
    /** The ref and the title, in lower case. */
    search: string;
    watches: number | null;
    steps: number;
    view: string;
    state: string;
  };
  /** The compiled loops that items walk, each with its briefs. */
  loops: { hash: string; body: string };
  inbox: {
    id: Generated<number>;
    ref: string;
    source: string | null;
    body: string;
    at: string;
    /** Which of the item's steps handled it. Null until then. */
    step: number | null;
  };
  journal: { id: Generated<number>; ref: string; input: number; type: string; body: string; at: string };
  outbox: {
    id: Generated<number>;
    ref: string;
    key: number;
    lane: string;
    type: string;
    body: string;
    state: "pending" | "cancelled" | "failed";
    attempts: number;
    /** How often it failed for a reason that we do not know. */
    surprises: number;
    error: string | null;
    not_before: string | null;
    at: string;
  };
  comments: {
    seq: Generated<number>;
    ref: string;
    repo: string;
    id: string;
    author: string | null;
    text: string;
    own: 0 | 1;
    key: string | null;
    at: string;
  };
  pulls: { repo: string; number: number; ref: string };
  base_results: { key: string; body: string; at: string };
  cursors: { name: string; body: string };
  turns: { id: Generated<number>; ref: string; usd: number | null; at: string };
  /** `machine` is empty in SQLite. */
  local_repos: { name: string; path: string; machine: Generated<string> };
  /** `source` is set if it was filed with an idempotency key. */
  local_tickets: { repo: string; number: number; title: string; text: string; labels: string; source: string | null };
  /** Who is signed in to the dashboard, by the hash of their cookie. */
  sessions: { digest: string; forge: string; login: string; expires_at: string };
  local_comments: {
    id: Generated<number>;
    repo: string;
    thread: number;
    text: string;
    at: string;
    edited_at: string | null;
  };

  // The rest are in PostgreSQL alone.
  homes: {
    ref: string;
    /** The machine that has the item's checkout and conversation. */
    machine: string | null;
    /** It is driven by hand there, so no other machine may take it. */
    pinned: Generated<0 | 1>;
    /** Where `graph start` was last given. */
    asked_on: string | null;
  };
  /** What a machine has yet to clear away of items that are not its own. */
  leftovers: { machine: string; ref: string };
  /** Git packs, in parts: the commits in `tips`, less what `bases` and the item's earlier packs hold. */
  packs: { id: Generated<number>; ref: string; tips: string; bases: string; part: number; bytes: Buffer };
  /** `position` is where the page ends in its machine's own file. */
  transcripts: { id: Generated<number>; ref: string; machine: string; position: number; body: string };
  /** Each repository's health, as the machine that polls it last saw it. */
  polls: { repo: string; body: string };
}

/** The first key of each kind of advisory lock in PostgreSQL. */
export const LOCKS = { schema: 7_100_001, journal: 7_100_002, poll: 7_100_003 };

export type Database = Kysely<Schema>;
