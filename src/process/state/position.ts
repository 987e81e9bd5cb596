import type { Outline } from "../../reading/artifact.js";
import type { RunResult, Tip } from "../facts.js";
import type { Gate } from "./gate.js";

/** What the item does next. It outlasts a pause or a stop, so that resuming goes on from there. */
export type NextAction =
  | "prepare"
  | "start"
  // At an agent's or a command's node:
  | "turn"
  | "question"
  | "claim"
  | "judge"
  | "inner-loops"
  // At a gate:
  | "retest"
  | "commit"
  | "push"
  | "pull"
  | "ask"
  | "listen"
  | "decide"
  | "answer"
  // Nothing.
  | "rest";

/** What the exit hooks need to know of a commit. */
export interface Inspection {
  /** By file name. Null is a missing file, and a string says why one could not be read. */
  outlines: Record<string, Outline | string | null>;
  /** The digest of the files outside the spec folder. */
  code: string;
}

/** The pointer's stay at one node. */
export interface Visit {
  /** The tip when the node was entered. */
  from: Tip | null;
  blocks: number;
  faults: number;
  /** The last block's findings, until a file changes. */
  repeat: string | null;
  inspection: Inspection | null;
  /** How the node's own command, or the repository's checks for it, went. */
  checks: RunResult | null;
  /** It was entered again to judge the final code, so the last gate follows it. */
  isRecheck?: boolean;
  /** The node that the work came back from, and its gate as it stood, for as long as the work stays unchanged. */
  returnsTo?: { node: string; gate: Gate | null };
}

/** Where the item is in its walk. The pointer itself is the state file's `currentNode`. */
export interface Position {
  next: NextAction;
  since: string;
  visit: Visit;
  /** By node: the commit when it was last left. */
  leftAt: Record<string, string>;
  /** The `when` nodes whose paths the change touches. Null until that is known of the current code. */
  touched: string[] | null;
  /** The `run` and `when` nodes that were judged on code which has changed since. */
  outdated: string[];
  /** By node: how often in a row it has sent the work back for a failed command. */
  failures: Record<string, number>;
  /** By node: how often it has run again for the final code, since a person was last asked. */
  rechecks: Record<string, number>;
  unfinishedInnerLoops: number[];
}

export const newVisit = (from: Tip | null): Visit => ({
  from,
  blocks: 0,
  faults: 0,
  repeat: null,
  inspection: null,
  checks: null,
});

export const newPosition = (): Position => ({
  next: "rest",
  since: "",
  visit: newVisit(null),
  leftAt: {},
  touched: null,
  outdated: [],
  failures: {},
  rechecks: {},
  unfinishedInnerLoops: [],
});

/** Inner loops belong to their pull requests, and go on whatever the item is armed in. */
export const positionForNewWalk = ({ unfinishedInnerLoops }: Position): Position => ({
  ...newPosition(),
  unfinishedInnerLoops,
});
