import { formatRef } from "../../process/ref.js";
import type { ItemState } from "../../process/state/item.js";
import { aheadOfUs, clockCursor } from "../clocks.js";
import { ItemAccess } from "../effects/context.js";
import type { Engine } from "../engine.js";
import type { Activity, Feed } from "../ports/feed.js";
import type { Hint, Slots } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import type { Changed } from "../ports/triggers.js";
import { words } from "../words.js";
import { routeComments } from "./comments.js";
import { amongComments, LabelsAndAssignees } from "./labels-and-assignees.js";
import { armNewTickets } from "./new-tickets.js";
import { PeoplesPulls } from "./peoples-pulls.js";
import { PullWatcher } from "./pull-watcher.js";
import { startOf } from "./starts.js";

const CLOCK_STEP_MS = 250;
/** How long a change may take to show in any tracker's list. */
const LONGEST_LAG_MS = 120_000;

/** Reads one source. Everything that one read finds is stored in one transaction, with the cursors that pass it. */
export class Poller {
  /** A tracker that holds no code has none. */
  private readonly pulls: PullWatcher | null;
  private readonly peoplesPulls: PeoplesPulls | null;
  private readonly labelsAndAssignees: LabelsAndAssignees | null;
  /** When the last read that was stored began. */
  private readAt = 0;
  private recordedAheadMs: number | null = null;
  warning: string | null = null;

  constructor(
    private readonly engine: Pick<Engine, "ports" | "receive">,
    private readonly repo: string,
    private readonly feed: Feed,
    intervalMs: number,
    private readonly newTicketSlot: Slots,
  ) {
    const { tracker, codeHost } = engine.ports.source(repo);
    this.pulls = codeHost?.forge ? new PullWatcher(engine.ports, repo, codeHost.forge, intervalMs) : null;
    this.peoplesPulls = codeHost?.forge ? new PeoplesPulls(engine.ports, repo, codeHost.forge) : null;
    this.labelsAndAssignees = tracker.triggers && new LabelsAndAssignees(engine.ports, repo, tracker.triggers);
  }

  hurry(hint: Hint): void {
    this.pulls?.hurry(hint);
  }

  async read(): Promise<void> {
    const { ports } = this.engine;
    const began = Date.now();
    const before = await ports.store.cursor(this.repo);
    const activity = await this.feed.poll(before, before ? undefined : await startOf(ports.store, this.repo));
    await this.recordClock();
    if (activity.movedTo) this.warning = words.repoMoved(this.repo, activity.movedTo);
    const cursors = JSON.stringify(activity.cursor) === JSON.stringify(before) ? {} : { [this.repo]: activity.cursor };
    const changed = activity.changed.map((listed) => this.sinceLastRead(listed));
    await armNewTickets(this.engine, this.repo, changed, this.newTicketSlot);
    const triggers = (await this.labelsAndAssignees?.read(changed)) ?? [];
    const comments = await routeComments(ports, this.repo, activity);
    const tickets = await this.ticketChanges(activity, comments);
    // A merge closes the ticket too, and must be heard of first.
    const pulls = (await this.pulls?.read(activity, cursors, new Set(tickets.map(({ ref }) => ref)))) ?? [];
    const deliveries = [...amongComments(triggers, comments), ...pulls, ...tickets];
    try {
      if (deliveries.length + Object.keys(cursors).length > 0) await this.engine.receive(deliveries, cursors);
    } catch (error) {
      this.pulls?.forget();
      throw error;
    }
    this.readAt = began;
    await this.peoplesPulls?.follow(activity);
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
      const state = await this.engine.ports.store.state(ref);
      if (!state?.ticket || state.ticket.open === open) continue;
      deliveries.push(...(await this.mergedElsewhere(state)), {
        ref,
        source: null,
        happening: { type: "ticket", open },
      });
    }
    return deliveries;
  }

  /**
   * A tracker can be set up to close a ticket when its pull request is merged, and may be read before the code host is.
   * A code host that is down holds nothing up: its own poll tells of the merge later.
   */
  private async mergedElsewhere(state: ItemState): Promise<Delivery[]> {
    const { ref, ticket, pullRequest } = state;
    if (!ticket?.repo || pullRequest.current?.state !== "open") return [];
    const pull = await new ItemAccess(this.engine.ports, state).forge
      ?.pull(pullRequest.current.number)
      .catch(() => null);
    return pull?.state === "merged" ? [{ ref, source: null, happening: { type: "pull", pull } }] : [];
  }

  private async recordClock(): Promise<void> {
    const aheadMs = this.feed.clockAhead();
    this.recordedAheadMs ??= await aheadOfUs(this.engine.ports.store, this.repo);
    if (Math.abs(aheadMs - this.recordedAheadMs) < CLOCK_STEP_MS) return;
    await this.engine.receive([], { [clockCursor(this.repo)]: { aheadMs } });
    this.recordedAheadMs = aheadMs;
  }
}
