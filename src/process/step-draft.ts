import { isAuthorized } from "../reading/authors.js";
import { kindAt } from "./code-repo.js";
import { type Bookkeeping, type Effect, LANES } from "./effects.js";
import type { Tip } from "./facts.js";
import type { Happening } from "./inputs.js";
import { type Loop, type LoopNode, lastGate, nodeOf } from "./loop.js";
import { type Ref, refOf, threadOf } from "./ref.js";
import { everyoneAuthorized, type Rules } from "./rules.js";
import type { BranchInfo } from "./state/branch.js";
import type { Gate } from "./state/gate.js";
import type { ItemState } from "./state/item.js";
import { copyOf } from "./state/item.js";
import type { NextAction } from "./state/position.js";
import { formatStateFile } from "./state-file.js";
import { pullThread, type Thread } from "./thread.js";

export type Event = { type: string } & Record<string, unknown>;

/** One step in the making: a private copy of the state, and all that the step gives out. */
export class StepDraft {
  readonly state: ItemState;
  readonly ref: Ref;
  readonly events: Event[] = [];
  readonly effects: { key: number; effect: Effect }[] = [];
  /** Keys of effects that must not run, or not run on. */
  readonly cancelled: number[] = [];
  /** Inputs for other items. */
  readonly messages: { to: string; happening: Happening }[] = [];
  /** An answer that was taken, as it stands in the item's thread. */
  said: { id: string; author: string; body: string } | null = null;

  constructor(
    readonly rules: Rules,
    state: ItemState,
    readonly now: string,
  ) {
    this.state = copyOf(state);
    this.ref = refOf(state.ref);
  }

  get loop(): Loop {
    return present(this.state.arming?.loop, "loop");
  }
  get node(): LoopNode {
    return nodeOf(this.loop, this.state.stateFile.currentNode);
  }
  get branchInfo(): BranchInfo {
    return present(this.state.branch.info, "branch");
  }
  get tip(): Tip {
    return present(this.state.branch.tip, "commit");
  }
  get gate(): Gate {
    return present(this.state.gate, "open gate");
  }
  get isLocal(): boolean {
    return this.ref.tracker === "local";
  }
  get byHand(): boolean {
    return this.state.arming?.mode === "by-hand";
  }
  get isRelay(): boolean {
    return this.state.arming?.mode === "relay";
  }
  get isReadOnly(): boolean {
    return this.ref.readOnlyLoop !== null;
  }
  get hasPointer(): boolean {
    return this.state.stateFile.currentNode !== "";
  }
  get atLastGate(): boolean {
    return this.hasPointer && this.node.id === lastGate(this.loop)?.id;
  }
  get atReviewer(): boolean {
    return this.hasPointer && this.node.isReviewer === true;
  }
  get ownThread(): Thread {
    return threadOf(this.ref);
  }
  /** Where the work is discussed. */
  get thread(): Thread {
    const { stateFile, pullRequest } = this.state;
    const isOnPull = stateFile.surface === "pull-request" && pullRequest.current?.state === "open";
    return (isOnPull && this.pullThread) || this.ownThread;
  }
  get pullThread(): Thread | undefined {
    const pull = this.state.pullRequest.current;
    return pull ? pullThread(this.state.ref, pull.number) : undefined;
  }

  /** Whether this login, on the service that the thread is on, may command and answer. */
  isAuthorized(login: string | null, thread: Thread): boolean {
    return isAuthorized(login, kindAt(this.state, thread), everyoneAuthorized(this.rules));
  }

  emit(type: string, details: Record<string, unknown> = {}): void {
    this.events.push({ ...details, type });
  }

  go(next: NextAction): void {
    this.state.position.next = next;
    this.state.position.since = this.now;
  }

  /** Queues an effect that the walk does not wait for. */
  send(effect: Effect): number {
    const key = ++this.state.effects.lastKey;
    this.effects.push({ key, effect });
    return key;
  }

  /** Queues an effect, and holds the walk until its result. */
  await(effect: Effect): void {
    this.state.effects.awaiting = {
      key: this.send(effect),
      type: effect.type,
      queued: false,
      started: false,
      delay: null,
    };
  }

  say(body: string, thread = this.thread): void {
    this.send({ type: "post", thread, body });
  }

  /** Gives up what is awaited. Whatever an ended turn left in the checkout is saved next. */
  abandon(): void {
    const { awaiting, due } = this.state.effects;
    if (!awaiting || awaiting.type === "save" || awaiting.type === "release") return;
    // Output may have half happened, and only running it to its end finds that out.
    if (LANES[awaiting.type] === "work") this.cancelled.push(awaiting.key);
    this.state.effects.awaiting = null;
    this.state.agent.inPrompt = 0;
    if (awaiting.type === "turn") due.save = true;
  }

  /** What the next commit must hold of ours. */
  bookkeeping(): Bookkeeping {
    this.state.branch.entriesInCheckout = this.state.branch.pendingLogEntries.length;
    return {
      stateFile: this.isRelay ? null : formatStateFile(this.state.stateFile),
      logEntries: [...this.state.branch.pendingLogEntries],
    };
  }

  /** Moves to a commit that holds the bookkeeping which was last written to the checkout. */
  adopt(tip: Tip): void {
    this.state.branch.tip = tip;
    this.state.branch.pendingLogEntries.splice(0, this.state.branch.entriesInCheckout);
    this.state.branch.entriesInCheckout = 0;
  }
}

function present<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`The item has no ${what}`);
  return value;
}
