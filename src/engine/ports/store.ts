import type { Effect, Lane } from "../../process/effects.js";
import type { TestRun } from "../../process/evidence/facts.js";
import type { Happening, Input } from "../../process/inputs.js";
import type { ItemState } from "../../process/state/item.js";
import type { Step } from "../../process/step.js";
import type { Health, Item, ItemPage, JournalEvent, ThreadComment } from "../views.js";
import type { Cursor } from "./feed.js";

export interface Delivery {
  ref: string;
  /** The sender's own id for it. A second delivery with the same one is dropped. */
  source: string | null;
  happening: Happening;
  /** Its entry in the item's thread. */
  said?: ThreadComment;
  /** A pull request whose comments belong to the item from now on. */
  claims?: { repo: string; pull: number };
}

/** The source of the input by which a loop's `opened` trigger arms an item. */
export const openedSource = (loop: string, ref: string): string => `opened ${loop} ${ref}`;

export interface StepResult extends Step {
  item: Item;
  /** The open pull request to keep an eye on. */
  watches: number | null;
}

/** Among several machines, this one's right to serve a lane. The signal aborts when it is lost. */
export interface Lease {
  signal: AbortSignal;
}

export interface Job {
  ref: string;
  key: number;
  effect: Effect;
  createdAt: string;
  /** How often it was claimed, this time included. Only its latest claim can finish it. */
  attempt: number;
  /** How often it failed for a reason that we do not know. */
  unknownFailures: number;
  lease?: Lease;
}

export type Finish = { deliveries: Delivery[] } & (
  | { outcome: "done"; posted?: ThreadComment & { key: string } }
  | { outcome: "retry"; error: string; at: Date; isUnknown: boolean }
  | { outcome: "failed"; error: string }
);

export interface ItemQuery {
  status?: string;
  repo?: string;
  /** Each of its words must be in the ref or the title. */
  search?: string;
  needsMe?: boolean;
  /** Which of the items that need a person need the caller. Undefined is all of them. */
  needsCaller?: (item: Item) => boolean;
  /** Only the items of these repositories. */
  within?: string[];
  offset: number;
  limit: number;
}

export interface EventQuery {
  ref?: string;
  input?: number;
  types?: string[];
  since?: string;
  within?: string[];
  after: number;
  limit: number;
}

export interface Store {
  /** Stores inputs together with the cursors that have moved past them. Gives each input's id, or null for a repeat. */
  receive(deliveries: Delivery[], cursors?: Record<string, Cursor>): Promise<(number | null)[]>;
  /** Takes the item's next input, and records all that `decide` makes of it in one transaction. Null if there is none. */
  advance(ref: string, decide: (state: ItemState, input: Input) => StepResult): Promise<StepResult | null>;
  /** The first effect of a lane, or the time before which it must not run. Null also if it is another machine's. */
  claim(ref: string, lane: Lane, lease?: Lease): Promise<Job | Date | null>;
  /** What has become of a claim. Only a store that other machines write to has this. */
  claimStatus?(job: Job): Promise<"held" | "cancelled" | "lost">;
  finish(job: Job, finish: Finish): Promise<void>;
  /** The items that have inputs or effects waiting. */
  unfinished(): Promise<string[]>;

  /** `busy` is true while it has an input or an effect that is not stuck behind a failure. */
  item(ref: string): Promise<{ state: ItemState; item: Item; busy: boolean } | null>;
  state(ref: string): Promise<ItemState | null>;
  items(query: ItemQuery): Promise<ItemPage>;
  /** The inputs that it has handled, in the order in which it did. */
  history(ref: string): Promise<Input[]>;
  events(query: EventQuery): Promise<JournalEvent[]>;
  lastEventId(): Promise<number>;
  thread(ref: string): Promise<ThreadComment[]>;
  /** Our own comments that have this id or this key. */
  posted(repo: string, by: { id: string } | { key: string }): Promise<{ id: string }[]>;
  hasReceived(source: string): Promise<boolean>;
  /** The id of the input that came from this source. */
  inputFrom(source: string): Promise<number | null>;
  /** The item that a pull request belongs to. */
  ownerOf(repo: string, pull: number): Promise<string | null>;
  /** The items of the read-only loops that were armed on a ticket or a pull request. */
  readOnlyItems(ticket: string): Promise<string[]>;
  /** The open pull requests of this repository that items follow. */
  watched(repo: string): Promise<{ ref: string; pull: number }[]>;
  cursor(name: string): Promise<Cursor | null>;
  /** What the tests gave on a base commit. It is kept for 30 days. */
  baseResult(key: string): Promise<TestRun | null>;
  keepBaseResult(key: string, run: TestRun): Promise<void>;
  /** Null if no turn since then reported a cost. */
  usdSince(at: string): Promise<number | null>;
  /** How many items this loop's `opened` trigger has armed since then, in all repositories. */
  openedSince(loop: string, at: string): Promise<number>;
  /** What the turns since then have cost, of all the items that it ever armed. */
  openedUsdSince(loop: string, at: string): Promise<number>;
  /** How many items of each repository are armed, and have neither ended nor been stopped. */
  underWay(): Promise<{ repo: string; count: number }[]>;
  /** Each is false unless the effect was given up. Only a notification can be retried: the walk has passed the rest. */
  retryNotification(ref: string, key: number): Promise<boolean>;
  dismissEffect(ref: string, key: number): Promise<boolean>;
  /** `within` narrows the counts of items, and the failures, to these repositories. */
  totals(
    within?: string[],
  ): Promise<Pick<Health, "items" | "oldestWaitSince" | "inbox" | "outbox" | "failing" | "turns">>;
  close(): Promise<void>;
}
