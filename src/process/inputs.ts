import type { Effect } from "./effects.js";
import type { Tested } from "./evidence/facts.js";
import type {
  Comment,
  FailedCheck,
  Finding,
  LeftOut,
  Pull,
  Refusal,
  RefusedHost,
  RepoConfig,
  Review,
  RunResult,
  Ticket,
  Tip,
  TurnFault,
  Usage,
} from "./facts.js";
import type { Approvers } from "./quorum.js";
import type { Trigger } from "./state/arming.js";
import type { BranchInfo } from "./state/branch.js";
import type { Background } from "./state/discussion.js";
import type { Shown } from "./state/gate.js";
import type { Inspection } from "./state/position.js";
import type { Thread } from "./thread.js";
import type { Verdict } from "./verdicts.js";

export interface Work {
  tip: Tip;
  changed: string[];
  refused: { path: string; why: Refusal }[];
  /** Files that the agent wrote and git ignores. */
  ignored?: string[];
  unresolved: string[];
}

/** What came of an effect. */
export type Result =
  | {
      type: "placed";
      branchInfo: BranchInfo;
      tip: Tip;
      pushed: string | null;
      pull: Pull | null;
      kept: boolean;
      warnings: string[];
      earlier?: { background: Background; byStrangers: string[]; leftOut: LeftOut[] };
    }
  | { type: "not-placed"; reason: "foreign-checkout" | "spec-dir-outside-checkout"; detail: string }
  | ({
      type: "turned";
      node: string;
      agent: string;
      conversation: string | null;
      lost: boolean;
      usage: Usage | null;
      merged: string | null;
    } & ({ report: string; findings?: Finding[]; work: Work } | { fault: TurnFault }))
  // One turn of one of a panel's reviewers, told while the others work on.
  | {
      type: "reviewed";
      node: string;
      reviewer: string;
      agent: string;
      usage: Usage | null;
      fault?: TurnFault;
      /** Missing if it gave no verdict. */
      findings?: Finding[];
      /** The paths that changed since its last review. */
      changed?: string[];
    }
  | { type: "panel-ended"; fault: TurnFault | null }
  | { type: "inspected"; inspection: Inspection }
  | { type: "approvers"; approvers: Approvers }
  | { type: "matched"; touched: string[] }
  | { type: "ran"; purpose: "checks"; commit: string; run: RunResult }
  | ({ type: "ran"; purpose: "tests"; commit: string } & Tested)
  // `changed` is what a person who drives the item by hand changed since it was last looked at.
  | { type: "recorded"; tip: Tip; shown: Shown | null; changed: string[] }
  | {
      type: "saved";
      tip: Tip;
      changed: string[];
      config: RepoConfig | null;
      /** The branch that a driver by hand has checked out. */
      branch?: string;
      /** What the checkout held, before it was put on top of the tip. */
      captured?: Tip;
      /** The checkout is part-way through a merge, so nothing could be saved. */
      unresolved?: boolean;
    }
  | {
      type: "synced";
      remote: string | null;
      tip: Tip;
      changed: string[];
      conflict: boolean;
      baseCommit?: string;
      conflictingBase?: string;
      /** If a newer base came with it: the paths that a merge of that base does not explain. */
      besidesBase?: string[];
      /** It is our own commit with the base merged in, and nothing else. */
      isCleanMerge?: boolean;
      /** Someone rewrote the branch. What our commits did to these paths conflicted with that, and is not in `tip`. */
      leftOut?: { from: string; to: string; paths: string[] };
    }
  | { type: "squashed"; tip: Tip }
  | { type: "posted"; id: string; at: string; author?: string | null; mayBeDoubledOn?: Thread }
  | { type: "checklist"; body: string | null; editedAt: string | null }
  // `behind`: the forge takes it only once the base is merged in. `instead` took it, since `branch` is checked out.
  | {
      type: "pushed";
      commit: string;
      branch: string;
      outcome: "pushed" | "moved" | "checked-out" | "behind";
      instead?: string;
    }
  | { type: "pull-opened"; pull: Pull }
  | { type: "done" }
  // A turn or a run has to wait for a free slot, or has begun.
  | { type: "queued" }
  | { type: "started" }
  // Found on the way, and to be told.
  | { type: "hosts-refused"; hosts: RefusedHost[] }
  | { type: "left-out"; leftOut: LeftOut[] }
  | { type: "auto-merge-stopped" }
  // It failed, and will be tried again.
  | { type: "delayed"; effect: Effect["type"]; error: string }
  // It was given up.
  | { type: "failed"; effect: Effect["type"]; error: string };

export type ResultOf<T extends Result["type"]> = Extract<Result, { type: T }>;

/** What the tracker shows. */
export type Observation =
  | {
      type: "comment";
      comment: Comment;
      /** The ticket as it stood when a command was read. */
      ticket?: Ticket;
      /** Said through the CLI or the API, and so authorized. A `remark` is neither a command nor a yes, and a `command` is that one whatever it says. */
      operator?: { agent: string | null; commit?: string; command?: string; remark?: boolean; signedIn?: boolean };
    }
  // What was written on the ticket up to `asOf` is its background.
  | { type: "trigger"; trigger: Trigger; loop: string; by: string; asOf: string; ticket: Ticket }
  | { type: "review"; review: Review }
  | { type: "pull"; pull: Pull }
  | { type: "checks"; head: string; failed: FailedCheck[]; failingOnBase?: string[] }
  | { type: "conflict"; head: string; base: string }
  | { type: "ticket"; open: boolean }
  // A comment by someone who is not authorized.
  | { type: "stranger"; id: string }
  | { type: "duplicate"; thread: Thread }
  | { type: "inner-loop"; pull: number; finished: boolean };

export type Triggered = Extract<Observation, { type: "trigger" }>;
export type Said = Extract<Observation, { type: "comment" }>;

/** What the operator asks for. */
export type Order =
  | { type: "filed"; ticket: Ticket }
  | { type: "start"; by: string; dir: string; loop?: string; ticket: Ticket }
  | { type: "claim"; node: string | null }
  | { type: "advance" }
  // `login` is null for the token and the command line.
  | { type: "answer"; id: string; request: string; verdict: Verdict; remarks: string; login: string | null }
  // `seenAt` is the node at which the person saw the item.
  | { type: "skip"; tokens: string[]; by: string; reason: string; seenAt?: string }
  | { type: "allow"; paths: string[]; by: string; reason: string }
  | { type: "force"; to: string; by: string; reason: string; seenAt?: string };

export type Happening = Observation | Order | { type: "result"; key: number; result: Result };

/** `at` is when it was stored: the only time that `step` knows. */
export type Input = Happening & { at: string };
