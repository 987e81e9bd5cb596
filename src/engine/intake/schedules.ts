import { Cron } from "croner";
import { z } from "zod";
import { messageOf } from "../../errors.js";
import type { Loop } from "../../process/loop.js";
import { refOf } from "../../process/ref.js";
import { scheduledTicket, triggerWords } from "../../process/words/triggers.js";
import type { Engine } from "../engine.js";
import type { Delivery } from "../ports/store.js";
import type { TriggerSource } from "../ports/triggers.js";
import { isUnderWay } from "./read-only-items.js";
import { BY_OPERATOR, itemOf, loopsWith, scheduledSource, ticketIfOpen } from "./triggers.js";

/** How long a ticket may take to show in a list, when the request that filed it went unanswered. */
const LANDING_MS = 60_000;
/** How far the tracker's clock may be behind ours. */
const SKEW_MS = 3_600_000;

/** Where one loop's schedule stands in one repository. */
const position = z.object({
  cron: z.string(),
  /** Every slot up to this time is dealt with. */
  after: z.string(),
  /** The item that it armed last. */
  last: z.string().nullable(),
  /** When a ticket for the next slot was asked for. It may exist. */
  askedAt: z.string().optional(),
});
type Position = z.infer<typeof position>;

const slotAfter = (cron: string, time: string): number =>
  new Cron(cron, { utcOffset: 0 }).nextRun(new Date(time))?.getTime() ?? Number.POSITIVE_INFINITY;

/** The `schedule` triggers of one repository. They are run by the machine that polls it, and cost no request between slots. */
export class Schedules {
  /** When the next slot comes, or a failure is to be tried again. */
  nextAt = Number.POSITIVE_INFINITY;
  /** By loop: why its last ticket could not be filed. */
  private readonly failures = new Map<string, string>();

  constructor(
    private readonly engine: Pick<Engine, "ports" | "receive">,
    private readonly repo: string,
    private readonly source: TriggerSource,
  ) {}

  get warning(): string | null {
    const loops = loopsWith("schedule", this.engine.ports.rules, this.repo);
    return loops.map(({ name }) => this.failures.get(name)).find(Boolean) ?? null;
  }

  /** A ticket that cannot be filed is tried again on a later call, and holds up nothing else. */
  async fireDue(): Promise<void> {
    const { rules, log } = this.engine.ports;
    const now = new Date().toISOString();
    this.nextAt = Number.POSITIVE_INFINITY;
    for (const loop of loopsWith("schedule", rules, this.repo)) {
      const { cron = "", title = "" } = loop.on.schedule ?? {};
      this.nextAt = Math.min(this.nextAt, slotAfter(cron, now));
      await this.fireIfDue(loop, cron, title, now).catch((error) => {
        const why = triggerWords.notFiled(loop, messageOf(error));
        if (why !== this.failures.get(loop.name)) log("warn", "a schedule failed", { repo: this.repo, error: why });
        this.failures.set(loop.name, why);
      });
      if (this.failures.has(loop.name)) this.nextAt = Math.min(this.nextAt, Date.now() + LANDING_MS);
    }
  }

  private async fireIfDue(loop: Loop, cron: string, title: string, now: string): Promise<void> {
    const { store, source, log } = this.engine.ports;
    const { repo } = this;
    const name = `${repo} schedule ${loop.name}`;
    const save = (next: Position, ...deliveries: Delivery[]) => this.engine.receive(deliveries, { [name]: next });
    const stood = position.nullable().parse(await store.cursor(name));
    const passed = { cron, after: now, last: stood?.last ?? null };
    // A schedule that is new or changed starts from now.
    if (stood?.cron !== cron) return void (await save(passed));
    const slot = slotAfter(cron, stood.after);
    if (slot > Date.parse(now)) return;
    if (!stood.askedAt && (await this.holdsUpNext(stood.last))) {
      log("info", "a slot was passed over, since the last item is under way", { ref: stood.last, loop: loop.name });
      return void (await save(passed));
    }

    const marker = `<!-- the-loop:schedule ${loop.name} ${new Date(slot).toISOString()} -->`;
    const filed = stood.askedAt ? await this.source.filedByUs(new Date(slot - SKEW_MS).toISOString()) : [];
    let number = filed.find(({ body }) => body.includes(marker))?.number;
    if (number === undefined) {
      if (stood.askedAt && Date.parse(now) < Date.parse(stood.askedAt) + LANDING_MS) return;
      await save({ ...stood, askedAt: now });
      number = await this.source.file({ title, body: scheduledTicket(loop, marker) });
    }
    const ref = itemOf(repo, number, loop);
    const ticket = await source(repo).tracker.ticket(number);
    const happening = {
      type: "trigger",
      trigger: "schedule",
      loop: loop.name,
      by: BY_OPERATOR,
      asOf: now,
      ticket,
    } as const;
    const arming = ticket.open ? [{ ref, source: scheduledSource(repo, number), happening }] : [];
    await save({ ...passed, last: ref }, ...arming);
    this.failures.delete(loop.name);
  }

  private async holdsUpNext(ref: string | null): Promise<boolean> {
    const { ports } = this.engine;
    const found = ref && (await ports.store.item(ref));
    if (!found) return false;
    // Until its first input is taken, an item that was just armed is unarmed and busy.
    if (found.state.life === "unarmed") return found.busy;
    const { number, readOnlyLoop } = refOf(ref);
    // A read-only item does not end with its ticket.
    return isUnderWay(found.state) && (!readOnlyLoop || (await ticketIfOpen(ports, this.repo, number)) !== null);
  }
}
