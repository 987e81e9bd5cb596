import type { ChangedFile } from "../evidence/facts.js";
import type { NotificationKind, Tip } from "../facts.js";
import type { GateKind } from "../loop.js";
import type { Approvers } from "../quorum.js";
import type { Thread } from "../thread.js";
import type { LogEntry } from "./branch.js";

/** An authorized person's comment or review. */
export interface Reply {
  id: string;
  source: "comment" | "review" | "operator";
  thread: Thread;
  by: string;
  at: string;
  edited: boolean;
  /** What is read for a verdict. */
  text: string;
  /** What the agent is given: for a review, each inline comment with its code and its thread. */
  whole: string;
  /** The numbers of the inline threads that it writes in, and whether it says anything outside them. */
  inline?: { threads: number[]; hasBody: boolean };
  /** A review's own verdict, which stands whatever its text. `undecided` marks a reply that may decide nothing. */
  verdict?: "approved" | "changes-requested" | "undecided";
  commit?: string;
  /** The id of the request that it answers, if it came as data. */
  request?: string;
}

/** What a request shows. */
export interface Shown {
  changes: ChangedFile[];
  /** How many more files changed than could be kept. */
  moreChanges: number;
  /** Approved artifacts that have only had their boxes ticked, or results or feedback added. */
  onlyFilledIn?: string[];
  files: { path: string; url: string | null; text: string | null }[];
}

/** The gate that is open. */
export interface Gate {
  kind: GateKind;
  files: string[];
  inFull: boolean;
  notify: NotificationKind | null;
  /** The request is a repeat, because the branch moved. */
  again: boolean;
  shown: Shown | null;
  /** `since` is by our clock, and `posted` by the tracker's; it stays null while the tracker cannot be reached. */
  request: {
    commit: string;
    since: string;
    posted: { id: string | null; at: string } | null;
    /** At a gate with `by` or `approvals`: the approvals that count, each with its reply's id. */
    approvedBy?: { account: string; reply: string }[];
  } | null;
  /** At such a gate, as last read. */
  approvers?: Approvers;
  approversAreFresh?: boolean;
  replies: Reply[];
  /** Each is a yes with other words beside it. They are read again with the next reply. */
  nearlyYes?: Reply[];
  /** As read after the latest `execute`. `body` is null if it could not be read. */
  checklist: { body: string | null; editedAt: string | null } | null;
}

export const newGate = (kind: GateKind, files: string[], inFull: boolean): Gate => ({
  kind,
  files,
  inFull,
  notify: null,
  again: false,
  shown: null,
  request: null,
  replies: [],
  checklist: null,
});

/** The artifacts that people approved at earlier gates. */
export interface Approvals {
  /** By file name: the tip that was approved, and the remarks that were then added to the file. */
  files: Record<string, Tip & { logEntries?: LogEntry[] }>;
  changedSince: string[];
}

export const newApprovals = (): Approvals => ({ files: {}, changedSince: [] });
