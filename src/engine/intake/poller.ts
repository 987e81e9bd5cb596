import { LoopError, messageOf } from "../../errors.js";
import { formatRef } from "../../process/ref.js";
import { ItemAccess } from "../effects/context.js";
import type { Engine } from "../engine.js";
import type { Hint, Slots } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import type { Activity, Cursor, Forge } from "../ports/tracker.js";
import type { Changed } from "../ports/triggers.js";
import { words } from "../words.js";
import { routeComments } from "./comments.js";
import { amongComments, LabelsAndAssignees } from "./labels-and-assignees.js";
import { armNewTickets } from "./new-tickets.js";
import { findConflict, readPull } from "./pulls.js";

const LONGEST_QUIET_MS = 300_000;
const READING_MS = 5000;
/** How long a change may take to show in any tracker's list. */
const LONGEST_LAG_MS = 120_000;

interface Watch {
  dueAt: number;
  quietMs: number;
  mayConflict: boolean;
}

/** Reads one repository. Everything that one read finds is stored in one transaction, with the cursors that pass it. */
export class Poller {
  /** Lost in a restart, after which every pull request is read at once. */
  private readonly watches = new Map<number, Watch>();
  /** Kept for the next read, since the one under way may have passed what they speak of. */
  private readonly hurried = new Set<number>();
  private readonly labelsAndAssignees: LabelsAndAssignees;
  /** When the last read that was stored began. */
  private readAt = 0;
  warning: string | null = null;

  constructor(
    private readonly engine: Pick<Engine, "ports" | "receive">,
    private readonly repo: string,
    private readonly forge: Forge,
    private readonly intervalMs: number,
    private readonly newTicketSlot: Slots,
  ) {
    this.labelsAndAssignees = new LabelsAndAssignees(engine.ports, repo, forge.triggers);
  }

  hurry({ pulls, checks }: Hint): void {
    for (const number of checks ? this.watches.keys() : pulls) this.hurried.add(number);
  }

  async read(): Promise<void> {
    const { ports } = this.engine;
    const began = Date.now();
    const before = await ports.store.cursor(this.repo);
    const activity = await this.forge.poll(before);
    if (activity.movedTo) this.warning = words.repoMoved(this.repo, activity.movedTo);
    const cursors = JSON.stringify(activity.cursor) === JSON.stringify(before) ? {} : { [this.repo]: activity.cursor };
    const changed = activity.changed.map((listed) => this.sinceLastRead(listed));
    await armNewTickets(this.engine, this.repo, changed, this.newTicketSlot);
    const triggers = await this.labelsAndAssignees.read(changed);
    const comments = await routeComments(ports, this.repo, activity);
    const tickets = await this.ticketChanges(activity, comments);
    // A merge closes the ticket too, and must be heard of first.
    const pulls = await this.readPulls(activity, cursors, new Set(tickets.map(({ ref }) => ref)));
    const deliveries = [...amongComments(triggers, comments), ...pulls, ...tickets];
    try {
      if (deliveries.length + Object.keys(cursors).length > 0) await this.engine.receive(deliveries, cursors);
    } catch (error) {
      this.watches.clear();
      throw error;
    }
    this.readAt = began;
  }

  /**
   * A cursor may stand still while a repository is quiet, and a loop added meanwhile must not take an old label for news.
   * It counts back from the change, since the tracker's clock is not ours.
   */
  private sinceLastRead(listed: Changed): Changed {
    const since = Date.parse(listed.at) - (Date.now() - this.readAt) - LONGEST_LAG_MS;
    return since > Date.parse(listed.since) ? { ...listed, since: new Date(since).toISOString() } : listed;
  }

  private async ticketChanges({ changed }: Activity, comments: Delivery[]): Promise<Delivery[]> {
    const deliveries: Delivery[] = [];
    // An arming comment brings a later look at the ticket than the list.
    const later = new Map(
      comments.flatMap(({ ref, happening }) =>
        happening.type === "comment" && happening.ticket ? [[ref, happening.ticket.open] as const] : [],
      ),
    );
    for (const listed of changed.filter(({ isPull }) => !isPull)) {
      const ref = formatRef(this.repo, listed.number);
      const open = later.get(ref) ?? listed.open;
      const ticket = (await this.engine.ports.store.state(ref))?.ticket;
      if (ticket && ticket.open !== open) deliveries.push({ ref, source: null, happening: { type: "ticket", open } });
    }
    return deliveries;
  }

  private async readPulls(
    activity: Activity,
    cursors: Record<string, Cursor>,
    ending: Set<string>,
  ): Promise<Delivery[]> {
    const { ports } = this.engine;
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
      const due = watch.dueAt <= Date.now() || ending.has(ref);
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
        if (watch.mayConflict) deliveries.push(...(await findConflict(item, pull, bases)));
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
