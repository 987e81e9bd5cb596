import { LoopError, messageOf } from "../../errors.js";
import { ItemAccess } from "../effects/context.js";
import type { Forge } from "../ports/code-host.js";
import type { Activity, Cursor } from "../ports/feed.js";
import type { Hint, Ports } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import { findConflict, readPull } from "./pulls.js";

const LONGEST_QUIET_MS = 300_000;
const READING_MS = 5000;

interface Watch {
  dueAt: number;
  quietMs: number;
  mayConflict: boolean;
}

/** Decides which of a repository's pull requests a poll reads. One that is quiet is read less and less often. */
export class PullWatcher {
  /** Lost in a restart, after which every pull request is read at once. */
  private readonly watches = new Map<number, Watch>();
  /** Kept for the next read, since the one under way may have passed what they speak of. */
  private readonly hurried = new Set<number>();

  constructor(
    private readonly ports: Ports,
    private readonly repo: string,
    private readonly forge: Forge,
    private readonly intervalMs: number,
  ) {}

  hurry({ pulls, checks }: Hint): void {
    for (const number of checks ? this.watches.keys() : pulls) this.hurried.add(number);
  }

  /** What was last read was not stored, so all of it is read again. */
  forget(): void {
    this.watches.clear();
  }

  /** `ending` names the items whose tickets have just closed. It adds to `cursors` those that have moved. */
  async read(activity: Activity, cursors: Record<string, Cursor>, ending: Set<string>): Promise<Delivery[]> {
    const { ports } = this;
    const owners = new Map((await ports.store.watched(this.repo)).map(({ ref, pull }) => [pull, ref]));
    for (const number of this.watches.keys()) if (!owners.has(number)) this.watches.delete(number);
    const changed = activity.changed.filter(({ isPull }) => isPull).map(({ number }) => number);
    for (const number of changed) {
      const ref = owners.get(number) ?? (await ports.store.ownerOf(this.repo, number));
      if (ref) owners.set(number, ref);
    }
    for (const number of [...changed, ...this.hurried]) {
      const watch = this.watches.get(number);
      if (watch) Object.assign(watch, { dueAt: 0, quietMs: 0 });
    }
    this.hurried.clear();

    const deliveries: Delivery[] = [];
    const bases = new Map<string, string | null>();
    const dueAt = (number: number) => this.watches.get(number)?.dueAt ?? 0;
    const enough = Date.now() + Math.max(this.intervalMs, READING_MS);
    for (const [number, ref] of [...owners].sort(([a], [b]) => dueAt(a) - dueAt(b))) {
      const watch = this.watches.get(number) ?? { dueAt: 0, quietMs: 0, mayConflict: true };
      this.watches.set(number, watch);
      watch.mayConflict ||= activity.base !== null;
      // Comments wait for this read to end, so after a restart the pull requests are spread over several.
      if (Date.now() > enough && !ending.has(ref) && !changed.includes(number)) continue;
      const left = watch.dueAt - Date.now();
      // More is left than the whole rest if the clock was set back.
      const due = left <= 0 || left > watch.quietMs || ending.has(ref);
      const state = (due || watch.mayConflict) && (await ports.store.state(ref));
      if (!state || state.pullRequest.current?.number !== number) continue;
      try {
        const item = new ItemAccess(ports, state);
        const read = due ? await readPull(item, this.forge, number) : null;
        deliveries.push(...(read?.deliveries ?? []));
        Object.assign(cursors, read?.cursors);
        if (read) this.rest(watch, read.quiet);
        const pull = read?.pull ?? state.pullRequest.current;
        watch.mayConflict ||= Boolean(read?.pull);
        // A stopped item would let a conflict pass, so that is looked for once it goes on.
        if (state.hold?.kind === "stopped") continue;
        if (watch.mayConflict) deliveries.push(...(await findConflict(item, this.forge, pull, bases)));
        watch.mayConflict = false;
      } catch (error) {
        if (ending.has(ref) && !(error instanceof LoopError)) {
          this.watches.clear();
          throw error;
        }
        ports.log("warn", "a pull request could not be read", { ref, error: messageOf(error) });
        this.rest(watch, true);
      }
    }
    return deliveries;
  }

  private rest(watch: Watch, quiet: boolean): void {
    watch.quietMs = quiet ? Math.min(LONGEST_QUIET_MS, Math.max(this.intervalMs, watch.quietMs * 1.5)) : 0;
    watch.dueAt = Date.now() + watch.quietMs;
  }
}
