import { EventEmitter } from "node:events";
import { LONGEST_RETRY_MS, LoopError, messageOf, Outage } from "../errors.js";
import { LANES, type Lane } from "../process/effects.js";
import type { Result } from "../process/inputs.js";
import { step } from "../process/step.js";
import { readCommand } from "../reading/commands.js";
import { redact } from "../reading/inert.js";
import { contextOf, type EffectContext } from "./effects/context.js";
import { perform } from "./effects/perform.js";
import { fenced } from "./fence.js";
import type { Cursor } from "./ports/feed.js";
import type { Ports } from "./ports/ports.js";
import type { Delivery, Finish, Job, Lease } from "./ports/store.js";
import { itemView, watchedPull } from "./present.js";
import { rulesWithMembers } from "./teams.js";

/** An item has one queue of inputs, and one of effects for each lane. */
export type Queue = "inbox" | Lane;
export const QUEUES: Queue[] = ["inbox", "work", "output", "notify"];

const UNKNOWN_FAILURES = 4;
const LOST = new Error("another machine has taken this over");
const backoff = (attempt: number) => Math.min(300_000, 1000 * 2 ** (attempt - 1));

/**
 * Moves inputs through `step` and carries out effects. It schedules nothing: it says which queue has work (`due`),
 * and a dispatcher calls `serve`, for one queue of one item at a time. `changed` with null may mean any item.
 */
export class Engine extends EventEmitter<{ due: [ref: string, queue: Queue]; changed: [ref: string | null] }> {
  private readonly running = new Map<Job, AbortController>();
  private closing = false;

  constructor(readonly ports: Ports) {
    super();
    this.setMaxListeners(0);
  }

  async receive(deliveries: Delivery[], cursors?: Record<string, Cursor>): Promise<(number | null)[]> {
    const { disk, rules, store } = this.ports;
    // These are how a person gets room back, so they must fit when nothing else does.
    const endsWork = ({ happening }: Delivery) =>
      happening.type === "comment" &&
      ["stop", "cleanup"].includes(readCommand(happening.comment.body, rules.keywords).reading);
    if (disk?.isFull() && deliveries.some(endsWork)) disk.makeRoom();
    const ids = await store.receive(deliveries, cursors);
    for (const [at, { ref }] of deliveries.entries()) if (ids[at]) this.emit("due", ref, "inbox");
    return ids;
  }

  /** Works through a queue. Gives the time at which to serve it again, if its first entry has to wait. */
  async serve(ref: string, queue: Queue, lease?: Lease): Promise<Date | null> {
    while (!this.closing) {
      const next = queue === "inbox" ? await this.advance(ref) : await this.carryOut(ref, queue, lease);
      if (next !== "more") return next;
    }
    return null;
  }

  /** Ends a running effect, if this process is the one that runs it. */
  cancel(ref: string, key: number): void {
    for (const [job, running] of this.running) if (job.ref === ref && job.key === key) running.abort();
  }

  isAtWork(ref: string): boolean {
    return [...this.running.keys()].some((job) => job.ref === ref && LANES[job.effect.type] === "work");
  }

  /** Ends the running effects, of one item or of all, that another machine has cancelled or taken over. */
  async recheck(ref?: string): Promise<void> {
    for (const [job, running] of [...this.running]) if (!ref || job.ref === ref) await this.check(job, running);
  }

  private async check(job: Job, running: AbortController): Promise<void> {
    const claim = await this.ports.store.claimStatus?.(job);
    if (claim === "cancelled") running.abort();
    if (claim === "lost") running.abort(LOST);
  }

  /** Interrupts all work. What was under way stays in the outbox for the next start. */
  interrupt(): void {
    this.closing = true;
    for (const running of this.running.values()) running.abort();
  }

  private async advance(ref: string): Promise<"more" | null> {
    const { store, log } = this.ports;
    const rules = await rulesWithMembers(this.ports);
    const result = await store.advance(ref, (state, input) => {
      const next = step(rules, state, input);
      return { ...next, item: itemView(next.state, input.at), watches: watchedPull(next.state) };
    });
    if (!result) return null;
    for (const { type, ...fields } of result.events)
      log(type === "step.failed" ? "error" : "info", type, { ref, ...fields });
    for (const key of result.cancelled) this.cancel(ref, key);
    const lanes =
      result.cancelled.length > 0 ? Object.values(LANES) : result.effects.map(({ effect }) => LANES[effect.type]);
    for (const lane of new Set(lanes)) this.emit("due", ref, lane);
    for (const { to } of result.messages) this.emit("due", to, "inbox");
    this.emit("changed", ref);
    return "more";
  }

  private async carryOut(ref: string, lane: Lane, lease?: Lease): Promise<"more" | Date | null> {
    const { store } = this.ports;
    const job = await store.claim(ref, lane, lease);
    if (!job) return null;
    if (job instanceof Date) return job;
    const running = new AbortController();
    const lose = () => running.abort(LOST);
    const isLost = () => running.signal.reason === LOST;
    this.running.set(job, running);
    lease?.signal.addEventListener("abort", lose);
    if (lease?.signal.aborted) lose();
    if (this.closing) running.abort();
    try {
      const confirm = async () => {
        await this.check(job, running);
        if (isLost()) throw LOST;
      };
      const present = { ...this.ports, rules: await rulesWithMembers(this.ports) };
      const ports = store.claimStatus ? fenced(present, confirm) : present;
      const context = await contextOf(ports, job, running.signal, async (result) => {
        await confirm();
        await this.receive([deliveryOf(job, result)]);
      });
      const finish = await this.attempt(context);
      // With no lease, to claim it again would be to snatch it back.
      if (isLost()) return lease ? new Date() : null;
      if (finish) await store.finish(job, finish);
      // The result of an interrupted turn is dropped, but its cost is real.
      else if (context.interrupted) await store.receive([deliveryOf({ ...job, key: 0 }, context.interrupted, null)]);
    } finally {
      this.running.delete(job);
      lease?.signal.removeEventListener("abort", lose);
    }
    this.emit("due", ref, "inbox");
    this.emit("changed", ref);
    return "more";
  }

  /** Null if it was interrupted, and must run again. */
  private async attempt(context: EffectContext): Promise<Finish | null> {
    const { job } = context;
    try {
      const result = await perform(context);
      if (this.closing && LANES[job.effect.type] === "work") {
        if (result?.type === "turned") context.interrupted = result;
        return null;
      }
      return { outcome: "done", deliveries: result ? [deliveryOf(job, result)] : [], posted: context.posted };
    } catch (cause) {
      if (this.closing) return null;
      if (context.signal.aborted) return { outcome: "done", deliveries: [] };
      return this.failure(job, cause);
    }
  }

  private failure(job: Job, cause: unknown): Finish {
    const effect = job.effect.type;
    const error = redact(messageOf(cause), this.ports.secrets).slice(0, 4000);
    // Git has no code for a full disk, only these words.
    const passes = cause instanceof Outage || /no space left on device/i.test(error);
    const isUnknown = !passes && !(cause instanceof LoopError);
    this.ports.log(isUnknown ? "error" : "warn", `${effect} failed`, { ref: job.ref, attempt: job.attempt, error });
    if (!passes && (!isUnknown || job.unknownFailures >= UNKNOWN_FAILURES)) {
      return { outcome: "failed", error, deliveries: [deliveryOf(job, { type: "failed", effect, error })] };
    }
    const asked = cause instanceof Outage ? cause.retryAt?.getTime() : undefined;
    const at = new Date(
      Math.max(Date.now() + backoff(job.attempt), Math.min(asked ?? 0, Date.now() + LONGEST_RETRY_MS)),
    );
    // The item hears of a delay once, however long it lasts.
    const delayed = deliveryOf(job, { type: "delayed", effect, error }, `${job.ref} ${job.key} delayed`);
    return { outcome: "retry", error, at, isUnknown, deliveries: [delayed] };
  }
}

const deliveryOf = ({ ref, key }: Job, result: Result, source: string | null = null): Delivery => ({
  ref,
  source,
  happening: { type: "result", key, result },
});
