import type { Loop } from "../../process/loop.js";
import { formatRef, refOf } from "../../process/ref.js";
import type { Ports } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import type { Changed, TicketEvent, TriggerSource } from "../ports/triggers.js";
import { isAuthorizedNow } from "../teams.js";
import { isSameName, itemOf, loopsWith, ticketIfOpen, unlessRefused } from "./triggers.js";

/** For how many more polls an event is looked for that should be there and is not. */
const MOST_RETRIES = 3;

/** A label or an assignee that a ticket has, and the loop that it would arm. */
type Candidate = Pick<TicketEvent, "kind" | "name"> & { loop: Loop };

export interface DatedDelivery {
  /** When it happened, by the tracker's clock. */
  at: string;
  delivery: Delivery;
}

/** The `label` and `assigned` triggers of one repository. Only a changed ticket that has one of them costs a request. */
export class LabelsAndAssignees {
  /** The tickets whose events lag behind their labels or assignees. */
  private lagging = new Map<number, { listed: Changed; retries: number }>();

  constructor(
    private readonly ports: Ports,
    private readonly repo: string,
    private readonly source: TriggerSource,
  ) {}

  /** Oldest first. */
  async read(changed: Changed[]): Promise<DatedDelivery[]> {
    const tickets = new Map(this.lagging);
    for (const listed of changed) {
      const since = tickets.get(listed.number)?.listed.since ?? listed.since;
      tickets.set(listed.number, { listed: { ...listed, since }, retries: 0 });
    }
    const lagging: typeof this.lagging = new Map();
    const found: DatedDelivery[] = [];
    for (const { listed, retries } of tickets.values()) {
      const candidates = listed.open && !listed.isPull ? await this.candidatesOf(listed) : [];
      if (candidates.length === 0) continue;
      const events = (await unlessRefused(this.ports, this.repo, this.source.events(listed.number))) ?? [];
      for (const { kind, name, loop } of candidates) {
        const event = events.findLast((event) => event.kind === kind && isSameName(event.name, name));
        if (event?.added) found.push(...(await this.arming(listed, event, loop)));
        else if (retries < MOST_RETRIES) lagging.set(listed.number, { listed, retries: retries + 1 });
      }
    }
    this.lagging = lagging;
    return found.sort((a, b) => a.at.localeCompare(b.at));
  }

  private async candidatesOf({ labels, assignees }: Changed): Promise<Candidate[]> {
    const { rules } = this.ports;
    const candidates = loopsWith("label", rules, this.repo).flatMap((loop) =>
      labels
        .filter((name) => isSameName(loop.on.label, name))
        .map((name): Candidate => ({ kind: "label", name, loop })),
    );
    const [loop] = loopsWith("assigned", rules, this.repo);
    const us = loop && assignees.length > 0 && (await unlessRefused(this.ports, this.repo, this.source.login()));
    if (us && assignees.some((login) => isSameName(login, us))) candidates.push({ kind: "assigned", name: us, loop });
    return candidates;
  }

  private async arming(listed: Changed, event: TicketEvent, loop: Loop): Promise<DatedDelivery[]> {
    const { ports, repo } = this;
    const { number } = listed;
    const ref = itemOf(repo, number, loop);
    const source = `${repo} ticket event ${event.id}`;
    if (event.at < listed.since || !(await isAuthorizedNow(ports, repo, event.by))) return [];
    if ((await ports.store.hasReceived(source)) || (await this.isOurDoing(number, event))) return [];
    const ticket = await ticketIfOpen(ports, repo, number);
    if (!ticket) return [];
    const triggered = { trigger: event.kind, loop: loop.name, by: `@${event.by}`, asOf: listed.at, ticket };
    return [{ at: event.at, delivery: { ref, source, happening: { type: "trigger", ...triggered } } }];
  }

  /** A person may share the account, so an event is ours only if an item on the ticket sets such a label. We never assign. */
  private async isOurDoing(number: number, { kind, name, by }: TicketEvent): Promise<boolean> {
    if (kind !== "label") return false;
    const us = await unlessRefused(this.ports, this.repo, this.source.login());
    if (us && !isSameName(by, us)) return false;
    const { store } = this.ports;
    const ticket = formatRef(this.repo, number);
    for (const ref of [ticket, ...(await store.readOnlyItems(ticket))]) {
      const state = await store.state(ref);
      const { nodes = [], may } = state?.arming?.loop ?? {};
      const prefix = state?.branch.info?.config.workflow.phaseLabelPrefix ?? "";
      const ours = [...(may?.labels ?? []), ...nodes.flatMap(({ phase }) => (phase ? [prefix + phase] : []))];
      if (ours.some((label) => isSameName(label, name))) return true;
    }
    return false;
  }
}

/** Puts each trigger before the first comment that was written on its ticket after it, such as a `stop`. */
export function amongComments(triggers: DatedDelivery[], comments: Delivery[]): Delivery[] {
  const all = [...comments];
  for (const { at, delivery } of triggers) {
    const { number } = refOf(delivery.ref);
    const later = all.findIndex(
      ({ happening }) =>
        happening.type === "comment" && happening.comment.thread === number && happening.comment.at >= at,
    );
    all.splice(later < 0 ? all.length : later, 0, delivery);
  }
  return all;
}
