import type { Verdict } from "../../process/verdicts.js";
import type { Changes, Checklist, FileDiff } from "../review-view.js";
import type { Stats } from "../stats/view.js";
import type {
  Artifacts,
  CheckReport,
  Graph,
  Health,
  Item,
  ItemDetail,
  ItemPage,
  JournalEvent,
  LoopEntry,
  Move,
  Skips,
  Transcript,
  Viewer,
} from "../views.js";

/** A write that is sent again with the same key is done once, and answers as it did the first time. */
type Keyed<Request> = Request & { idempotencyKey?: string };

/** With `currentNode`, it is refused unless the item still stands there. */
interface Override {
  workItem: string;
  reason: string;
  actor?: string;
  currentNode?: string;
}

/**
 * All that can be asked of the-loop. The CLI, the API, MCP and the SDK are faces on this.
 * `workItem` is a ref (an inner loop's ends in `/pr-<n>`). Failures are `LoopError`s.
 */
export interface Operations {
  /** The ref meant by a ref, a ticket's URL or, inside the repository at `dir`, `issue-12`, `#12` or `12`. */
  resolve(request: { item: string; dir?: string; pr?: number }): Promise<{ ref: string }>;
  /** Each word of `search` is looked for in refs and titles. `limit` is 100 unless given. */
  list(request?: {
    status?: Item["status"];
    repo?: string;
    search?: string;
    needsMe?: boolean;
    offset?: number;
    limit?: number;
  }): Promise<ItemPage>;
  show(request: { workItem: string }): Promise<ItemDetail>;
  /** Files a local ticket in the git repository at the absolute path `dir`. Its text arms nothing. */
  create(request: Keyed<{ dir: string; title: string; body?: string }>): Promise<{ ref: string; workItem: string }>;
  /** Speaks as the caller, and returns once that was read. `agent` picks the agent when the comment arms the item.
   * With `commit`, it answers a gate only while that is the commit under review. With `loop`, it arms that loop
   * whatever it says. `ref` is the item that read it: a read-only loop has an item of its own.
   * A `remark` goes to the agent, and is read as neither a command nor a yes. */
  comment(
    request: Keyed<{
      workItem: string;
      body: string;
      agent?: string;
      commit?: string;
      loop?: string;
      remark?: boolean;
    }>,
  ): Promise<{ id: string; ref: string }>;
  /** Gives one of the item's `verdicts` on its `request`, whatever `remarks` say. Refused if that is no longer open. */
  answer(
    request: Keyed<{ workItem: string; request: string; verdict: Verdict; remarks?: string }>,
  ): Promise<{ id: string }>;
  transcript(request: { workItem: string; after?: number }): Promise<Transcript>;
  /** With `patch: false`, the patch is left empty. */
  artifacts(request: { workItem: string; patch?: boolean }): Promise<Artifacts>;
  /** The files that the item's work changes, or only those that it has changed `since` one of its commits. */
  changes(request: { workItem: string; since?: string }): Promise<Changes>;
  diff(request: { workItem: string; from: string; to: string; path: string; oldPath?: string }): Promise<FileDiff>;
  /** The phases on offer, as they are ticked on the ticket now. */
  checklist(request: { workItem: string }): Promise<Checklist>;
  /** Oldest first, at most `limit` (1,000 unless given), after the event with id `after`. */
  events(request?: { workItem?: string; after?: number; limit?: number }): Promise<JournalEvent[]>;
  /** Events after id `after` (from now if left out), as they happen. It reads no further ahead than its reader. */
  follow(request?: { workItem?: string; after?: number }, signal?: AbortSignal): AsyncIterable<JournalEvent>;
  health(): Promise<Health>;
  /** Who the caller is, and what they may do. */
  viewer(): Promise<Viewer>;
  /** Of the items that were started in the last `days`, 30 unless given. */
  stats(request?: { days?: number; repo?: string }): Promise<Stats>;
  /** Sends a notification that was given up again. `key` is from `health`. */
  retryEffect(request: { workItem: string; key: number }): Promise<{ found: boolean }>;
  /** Takes an effect that was given up off the list. */
  dismissEffect(request: { workItem: string; key: number }): Promise<{ found: boolean }>;

  /** The loops that can be armed now. */
  loops(): Promise<LoopEntry[]>;
  /** With `workItem`, the loop as that item walks it. */
  graph(request?: { loop?: string; workItem?: string }): Promise<Graph>;
  context(request: { workItem: string }): Promise<{ context: string }>;
  /** `the-loop check`, on the item's record and its latest commit. */
  check(request: { workItem: string; recompute?: boolean }): Promise<CheckReport>;
  skip(request: Keyed<Override & { nodes: string[] }>): Promise<Skips>;
  /** Lets this item's agent change these protected files. Gives all that it may now change. */
  allow(
    request: Keyed<{ workItem: string; paths: string[]; reason: string; actor?: string }>,
  ): Promise<{ allowed: string[] }>;
  force(request: Keyed<Override & { toNode: string }>): Promise<Move>;
  /** Places the item to be driven by hand, in the checkout at the absolute path `dir`. */
  start(request: Keyed<{ workItem: string; dir: string; loop?: string }>): Promise<Move>;
  /** Claims a node of an item that is driven by hand, and returns once it was judged. */
  complete(request: Keyed<{ workItem: string; node?: string }>): Promise<Move>;
  /** Reads the item's gate now. */
  advance(request: { workItem: string }): Promise<Move>;
}
