import type { Finding, NotificationKind, Tip } from "./facts.js";
import type { Loop, LoopNode } from "./loop.js";
import type { AgentMessage } from "./state/agent.js";
import type { LogEntry } from "./state/branch.js";
import type { Thread } from "./thread.js";

export interface Bookkeeping {
  /** Null with the graph disabled. */
  stateFile: string | null;
  logEntries: LogEntry[];
}

/** One of a panel's reviewers, and the agent that plays it. */
export interface PanelSeat {
  name: string;
  agent: string;
}

/** Turns, tests and git. `place` prepares the branch and `record` commits the bookkeeping: the API shows these names. */
export type WorkEffect =
  | {
      type: "place";
      /** Null with the graph disabled. */
      loop: Pick<Loop, "workspace" | "record" | "adopts"> | null;
      /** The pull request that the item was armed on. */
      onPull: number | null;
    }
  | {
      type: "turn";
      node: string;
      agent: string;
      fresh: boolean;
      tip: Tip;
      merge: string | null;
      messages: AgentMessage[];
      bookkeeping: Bookkeeping;
      notBefore: string | null;
      /** At a panel: the reviewers to ask, each in a turn of its own. */
      seats?: PanelSeat[];
    }
  | { type: "inspect"; tip: Tip; files: string[]; since: Tip | null }
  // Finds the nodes, given with their globs, whose paths differ between two commits.
  | { type: "match"; from: string; to: string; globs: Record<string, string[]> }
  | { type: "run"; purpose: "tests" | "checks"; commit: string; commands: string[] }
  | {
      type: "record";
      tip: Tip;
      bookkeeping: Bookkeeping;
      message: string;
      show: { files: string[]; inFull: boolean } | null;
    }
  | { type: "approvers"; by: NonNullable<LoopNode["by"]> | null; commit: string }
  | { type: "save" }
  | { type: "sync"; mergesBase?: boolean }
  | { type: "squash" }
  | { type: "release" };

/** What people see on the tracker. */
export type OutputEffect =
  | { type: "post"; thread: Thread; body: string }
  | { type: "reply"; pull: number; discussion: string; body: string }
  | { type: "status"; thread: Thread; id: string | null; body: string }
  | {
      type: "review";
      thread: Thread;
      base: string;
      commit: string;
      summary: string;
      findings: (Finding & { by: string })[];
    }
  | { type: "commit-status"; commit: string; state: "pending" | "success"; description: string }
  | { type: "sweep"; thread: Thread }
  | { type: "acknowledge"; id: string }
  /** `phase` is given where the tracker may have a status for it. */
  | { type: "label"; thread: Thread; label: string | null; ours: string[]; phase?: string }
  // Moves the ticket to done, on a tracker that cannot see the merge.
  | { type: "finish-ticket" }
  | { type: "read-checklist"; id: string }
  | { type: "push"; commit: string; branch: string; fork: string | null }
  | {
      type: "pull";
      number: number | null;
      branch: string;
      base: string;
      /** Null keeps the one that it has, which a person may have written. */
      title: string | null;
      /** The title that we gave it before. If it has another now, that stays. */
      lastTitle?: string | null;
      body: string;
      draft: boolean;
    };

export interface NotifyEffect {
  type: "notify";
  destination: string;
  kind: NotificationKind;
  node: string;
}

export type Effect = WorkEffect | OutputEffect | NotifyEffect;

/** An item's effects run in order within a lane, and no lane waits for another. */
export type Lane = "work" | "output" | "notify";

export const LANES: Record<Effect["type"], Lane> = {
  place: "work",
  turn: "work",
  inspect: "work",
  match: "work",
  run: "work",
  record: "work",
  approvers: "work",
  save: "work",
  sync: "work",
  squash: "work",
  release: "work",
  post: "output",
  reply: "output",
  status: "output",
  review: "output",
  "commit-status": "output",
  sweep: "output",
  acknowledge: "output",
  label: "output",
  "finish-ticket": "output",
  "read-checklist": "output",
  push: "output",
  pull: "output",
  notify: "notify",
};

export type EffectOf<T extends Effect["type"]> = Extract<Effect, { type: T }>;
