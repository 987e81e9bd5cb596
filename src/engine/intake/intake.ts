import { messageOf, Outage } from "../../errors.js";
import type { Engine } from "../engine.js";
import type { Hint } from "../ports/ports.js";
import { createSlots } from "../slots.js";
import type { Health } from "../views.js";
import { Poller } from "./poller.js";
import { Schedules } from "./schedules.js";

/** How soon one read may follow another, so that a burst of webhooks is one read. */
const BURST_MS = 100;
const FIRST_READS_APART_MS = 50;
const LONGEST_BACKOFF_MS = 60_000;

interface Repo {
  poller: Poller;
  schedules: Schedules | null;
  polledAt: string | null;
  error: string | null;
  retryAt: string | null;
  /** The read under way, and the one that waits for it. */
  current: Promise<void>;
  next: Promise<void> | null;
  timer?: NodeJS.Timeout;
  nudged: boolean;
  failures: number;
}

/** The one way in from a tracker or a code host. A webhook only brings the next read forward. */
export class Intake {
  private readonly repos = new Map<string, Repo>();
  private readonly polled = new Set<string>();
  private isClosed = false;

  constructor(
    private readonly engine: Pick<Engine, "ports" | "receive">,
    private readonly intervalMs: number,
    /** One for all the repositories that this process reads. */
    private readonly newTicketSlot = createSlots(1),
  ) {}

  /** Polls the source from now on. No read is waited for, so a source that is slow holds up nothing. */
  async watch(repo: string): Promise<void> {
    // First reads are spread over one interval, and the later ones stay so.
    const wait = (this.polled.size * FIRST_READS_APART_MS) % this.intervalMs;
    this.polled.add(repo);
    const entry = this.entryOf(repo);
    if (entry) this.schedule(repo, entry, wait);
  }

  async unwatch(repo: string): Promise<void> {
    this.polled.delete(repo);
    clearTimeout(this.repos.get(repo)?.timer);
  }

  nudge(name: string, hint: Hint): void {
    const wanted = name.toLowerCase();
    const repo = this.polled.has(name) ? name : [...this.polled].find((polled) => polled.toLowerCase() === wanted);
    const entry = repo && this.repos.get(repo);
    if (!entry) return;
    entry.poller.hurry(hint);
    if (!entry.nudged) this.schedule(repo, entry, BURST_MS);
    entry.nudged = true;
  }

  /** A read that begins after this call. Does nothing for a local repository. */
  read(repo: string, hint?: Hint): Promise<void> {
    const entry = this.entryOf(repo);
    if (!entry) return Promise.resolve();
    if (hint) entry.poller.hurry(hint);
    entry.next ??= entry.current.then(() => {
      const reading = this.readNow(repo, entry);
      Object.assign(entry, { next: null, nudged: false, current: reading.catch(() => {}) });
      return reading;
    });
    return entry.next;
  }

  health(repo: string): Health["repos"][number] {
    const { polledAt = null, error = null, retryAt = null } = this.repos.get(repo) ?? {};
    return { repo, path: null, polledAt, error, retryAt, quota: this.engine.ports.source(repo).feed?.quota() ?? null };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.polled.clear();
    for (const { timer } of this.repos.values()) clearTimeout(timer);
    await Promise.allSettled([...this.repos.values()].map(({ next, current }) => next ?? current));
  }

  private entryOf(repo: string): Repo | undefined {
    const { feed, tracker } = this.engine.ports.source(repo);
    if (feed && !this.repos.has(repo)) {
      const poller = new Poller(this.engine, repo, feed, this.intervalMs, this.newTicketSlot);
      this.repos.set(repo, {
        poller,
        schedules: tracker.triggers && new Schedules(this.engine, repo, tracker.triggers),
        polledAt: null,
        error: null,
        retryAt: null,
        current: Promise.resolve(),
        next: null,
        nudged: false,
        failures: 0,
      });
    }
    return this.repos.get(repo);
  }

  private async readNow(repo: string, entry: Repo): Promise<void> {
    let wait = this.intervalMs;
    try {
      const { poller, schedules } = entry;
      await poller.read();
      if (this.polled.has(repo)) await schedules?.fireDue();
      if (schedules) wait = Math.min(wait, Math.max(0, schedules.nextAt - Date.now()));
      Object.assign(entry, {
        polledAt: new Date().toISOString(),
        error: poller.warning ?? schedules?.warning ?? null,
        retryAt: null,
        failures: 0,
      });
    } catch (error) {
      if (!this.isClosed && entry.error !== messageOf(error))
        this.engine.ports.log("warn", "a poll failed", { repo, error: messageOf(error) });
      entry.error = messageOf(error);
      const asked = error instanceof Outage && error.retryAt ? error.retryAt.getTime() - Date.now() : 0;
      wait = Math.max(wait, asked, Math.min(LONGEST_BACKOFF_MS, wait * 2 ** entry.failures++));
      entry.retryAt = new Date(Date.now() + wait).toISOString();
      throw error;
    } finally {
      if (!entry.nudged) this.schedule(repo, entry, wait);
    }
  }

  private schedule(repo: string, entry: Repo, wait: number): void {
    clearTimeout(entry.timer);
    if (this.polled.has(repo)) entry.timer = setTimeout(() => this.read(repo).catch(() => {}), wait);
  }
}
