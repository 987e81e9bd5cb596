import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import type pg from "pg";
import type { Hint, Ports } from "../../engine/ports/ports.js";
import { messageOf, Outage } from "../../errors.js";
import type { Database } from "../schema.js";
import { SILENCE_MS, TICK_MS } from "./jobs.js";
import type { Postgres } from "./open.js";

/** What machines tell each other. A message may be missed, so each tick or reconnection also checks the database. */
export type Message =
  | { type: "changed"; ref: string; by: string }
  | { type: "recheck"; ref: string }
  | { type: "due"; ref: string; machine: string | null; pinned: boolean }
  | { type: "offered" }
  | { type: "left" | "joined"; machine: string }
  | { type: "nudge"; repo: string; hint: Hint }
  | { type: "read"; repo: string; hint?: Hint; id: string }
  | { type: "was-read"; id: string; error: string | null };

const CHANNEL = "the_loop";
const DAEMON = "the-loop daemon ";
const RECONNECT_MS = 500;
/** A daemon that is reconnecting or restarting keeps its items for this long. */
const GRACE_MS = 1.5 * TICK_MS;

/** Sent when `tx` commits. */
export async function announce(tx: Database, ...messages: Message[]): Promise<void> {
  const payloads = messages.map((message) => JSON.stringify(message));
  await sql`select pg_notify(${CHANNEL}, payload) from unnest(${payloads}::text[]) as payload`.execute(tx);
}

/** The machines whose daemons are connected. */
export const DAEMONS = `select substr(application_name, ${DAEMON.length + 1}) as machine from pg_stat_activity
  where datname = current_database() and starts_with(application_name, '${DAEMON}')`;
type Daemon = { machine: string };

/**
 * This process's permanent connection. It hears messages, holds advisory locks, and shows that a daemon is alive: the
 * server ends it when the process falls silent.
 */
export class Session extends EventEmitter<{ message: [Message]; tick: []; connected: []; lost: [] }> {
  private client: pg.Client | null = null;
  private last: Promise<unknown> = Promise.resolve();
  private readonly seenAt = new Map<string, number>();
  private readonly closing = new AbortController();
  private keeping: Promise<void> | undefined;

  constructor(
    private readonly postgres: Postgres,
    readonly machine: string,
    readonly daemon: boolean,
    private readonly log: Ports["log"],
  ) {
    super();
    this.setMaxListeners(0);
  }

  /** The other machines whose daemons are alive. */
  get others(): string[] {
    return [...this.seenAt.keys()];
  }

  async open(): Promise<void> {
    await this.connect();
    this.keeping = this.keep();
  }

  /** Queries take turns, since a connection runs one at a time. */
  query<Row extends object>(text: string, values?: unknown[]): Promise<Row[]> {
    const { client } = this;
    if (!client) return Promise.reject(new Outage(`${this.postgres.name} cannot be reached.`));
    const result = this.last.then(() => client.query<Row>(text, values));
    this.last = result.catch((error) => this.drop(client, error));
    return result.then(({ rows }) => rows);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.keeping;
    await this.client?.end();
  }

  private async connect(): Promise<void> {
    const client = this.postgres.client();
    client.on("error", (error) => this.drop(client, error));
    client.on("notification", ({ payload }) => payload && this.hear(JSON.parse(payload)));
    try {
      await client.connect();
      const name = client.escapeLiteral(`${this.daemon ? DAEMON : "the-loop command "}${this.machine}`);
      await client.query(`set idle_session_timeout = ${SILENCE_MS}; set tcp_user_timeout = ${SILENCE_MS};
        set application_name = ${name}; listen ${CHANNEL}`);
      // The other machines may have lost their connections too, so their grace period starts again.
      for (const machine of this.others) this.seenAt.set(machine, Date.now());
      this.count((await client.query<Daemon>(DAEMONS)).rows);
      if (this.daemon) await announce(this.postgres.db, { type: "joined", machine: this.machine });
    } catch (error) {
      void client.end();
      throw error;
    }
    this.client = client;
    this.emit("connected");
  }

  private async keep(): Promise<void> {
    const { signal } = this.closing;
    for (let tickAt = Date.now() + TICK_MS; await sleep(RECONNECT_MS, true, { signal }).catch(() => false); ) {
      if (this.client && Date.now() < tickAt) continue;
      tickAt = Date.now() + TICK_MS;
      try {
        if (this.client) this.count(await this.query<Daemon>(DAEMONS));
        else await this.connect();
        this.emit("tick");
      } catch {
        // The loss was logged once, and the next round tries again.
      }
    }
  }

  private count(daemons: Daemon[]): void {
    for (const { machine } of daemons) this.see(machine);
    for (const [machine, at] of this.seenAt) if (at < Date.now() - GRACE_MS) this.seenAt.delete(machine);
  }

  private see(machine: string): void {
    if (machine !== this.machine) this.seenAt.set(machine, Date.now());
  }

  private hear(message: Message): void {
    if (message.type === "joined") this.see(message.machine);
    this.emit("message", message);
  }

  private drop(client: pg.Client, error: unknown): void {
    if (this.client !== client) return;
    this.client = null;
    void client.end();
    this.log("warn", `The connection to ${this.postgres.name} was lost.`, { error: messageOf(error) });
    this.emit("lost");
  }
}
