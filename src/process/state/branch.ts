import type { RepoConfig, Tip } from "../facts.js";

/** An addition to the first of `files` that exists in the spec folder. */
export interface LogEntry {
  files: string[];
  section: string;
  text: string;
  /** Whether a missing log is made for it. */
  create: boolean;
}

/** What was settled when the item's branch was prepared. */
export interface BranchInfo {
  branch: string;
  /** The clone URL of the fork that holds the branch. */
  fork: string | null;
  base: string;
  baseCommit: string;
  config: RepoConfig;
  /** The item's spec folder, from the repository's root. */
  dir: string;
  specOffBranch: boolean;
  /** The branch is that of a pull request which someone else opened. */
  isOthersPull: boolean;
  /** The branch is a person's own, driven by hand. */
  byHand: boolean;
}

export interface BranchState {
  /** Null until the branch is prepared, as is `tip`. */
  info: BranchInfo | null;
  tip: Tip | null;
  /** The last of the checkout's work that was taken in. */
  captured: Tip | null;
  /** The last commit that we know the remote branch to have had. */
  pushed: string | null;
  /** Someone may have pushed to the remote branch since we last read it. */
  mayHaveMoved: boolean;
  /** The forge refused a push until the base is merged in. */
  mustCatchUp: boolean;
  /** Why the last push was refused, if it was. */
  refusal: string | null;
  /** The work has changed since that refusal. */
  mustSquash: boolean;
  /** The branch that took the last push, since a person has the item's own checked out. */
  pushedInstead: string | null;
  /** The protected files that the operator has let this item change. */
  allowed: { path: string; by: string; reason: string }[];
  /** A commit that the agent must merge. */
  toMerge: { commit: string; isBase: boolean } | null;
  /** Whether there is anything on the branch besides our bookkeeping. */
  hasWork: boolean;
  /** Entries that no commit holds yet. */
  pendingLogEntries: LogEntry[];
  /** How many of those, from the first, are written in the checkout. */
  entriesInCheckout: number;
  checkoutReleased: boolean;
}

export const newBranch = (): BranchState => ({
  info: null,
  tip: null,
  captured: null,
  pushed: null,
  mayHaveMoved: false,
  mustCatchUp: false,
  refusal: null,
  mustSquash: false,
  pushedInstead: null,
  allowed: [],
  toMerge: null,
  hasWork: false,
  pendingLogEntries: [],
  entriesInCheckout: 0,
  checkoutReleased: false,
});

/** The branch is the item's, so a new walk can go on from it. */
export const branchForNewWalk = (branch: BranchState): BranchState => ({
  ...branch,
  mayHaveMoved: false,
  toMerge: null,
  pendingLogEntries: [],
  entriesInCheckout: 0,
  checkoutReleased: false,
});
