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
} from "../views.js";

/**
 * All that can be asked of the-loop. The CLI, the API, MCP and the SDK are faces on this.
 * `workItem` is a ref (an inner loop's ends in `/pr-<n>`). Failures are `LoopError`s.
 */
export interface Operations {
  /** The ref meant by a ref, a ticket's URL or, inside the repository at `dir`, `issue-12`, `#12` or `12`. */
  resolve(request: { item: string; dir?: string; pr?: number }): Promise<{ ref: string }>;
  /** `search` looks in refs and titles. `limit` is 100 unless given. */
  list(request?: {
    status?: Item["status"];
    repo?: string;
    search?: string;
    offset?: number;
    limit?: number;
  }): Promise<ItemPage>;
  show(request: { workItem: string }): Promise<ItemDetail>;
  /** Files a local ticket in the git repository at the absolute path `dir`. Its text arms nothing. */
  create(request: { dir: string; title: string; body?: string }): Promise<{ ref: string; workItem: string }>;
  /** Speaks as the operator, and returns once that was read. `agent` picks the agent when the comment arms the item.
   * With `commit`, it answers a gate only while that is the commit under review. With `loop`, it arms that loop
   * whatever it says. `ref` is the item that read it: a read-only loop has an item of its own. */
  comment(request: {
    workItem: string;
    body: string;
    agent?: string;
    commit?: string;
    loop?: string;
  }): Promise<{ id: string; ref: string }>;
  transcript(request: { workItem: string; after?: number }): Promise<Transcript>;
  artifacts(request: { workItem: string }): Promise<Artifacts>;
  /** Oldest first, at most `limit` (1,000 unless given), after the event with id `after`. */
  events(request?: { workItem?: string; after?: number; limit?: number }): Promise<JournalEvent[]>;
  /** Events after id `after` (from now if left out), as they happen. It reads no further ahead than its reader. */
  follow(request?: { workItem?: string; after?: number }, signal?: AbortSignal): AsyncIterable<JournalEvent>;
  health(): Promise<Health>;

  /** The loops that can be armed now. */
  loops(): Promise<LoopEntry[]>;
  graph(request?: { loop?: string }): Promise<Graph>;
  context(request: { workItem: string }): Promise<{ context: string }>;
  /** `the-loop check`, on the item's record and its latest commit. */
  check(request: { workItem: string; recompute?: boolean }): Promise<CheckReport>;
  skip(request: { workItem: string; nodes: string[]; reason: string; actor?: string }): Promise<Skips>;
  /** Lets this item's agent change these protected files. Gives all that it may now change. */
  allow(request: { workItem: string; paths: string[]; reason: string; actor?: string }): Promise<{ allowed: string[] }>;
  force(request: { workItem: string; toNode: string; reason: string; actor?: string }): Promise<Move>;
  /** Places the item to be driven by hand, in the checkout at the absolute path `dir`. */
  start(request: { workItem: string; dir: string; loop?: string }): Promise<Move>;
  /** Claims a node of an item that is driven by hand, and returns once it was judged. */
  complete(request: { workItem: string; node?: string }): Promise<Move>;
  /** Reads the item's gate now. */
  advance(request: { workItem: string }): Promise<Move>;
}
