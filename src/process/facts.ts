import type { Thread } from "./thread.js";

/** What the world outside tells the process. Times are ISO 8601 in UTC, as `Date.toISOString` writes them. */

/** An upload that stands beside a text, which does not link to it. */
export interface Attachment {
  name: string;
  url: string;
}

export interface Ticket {
  title: string;
  body: string;
  author: string | null;
  url: string | null;
  open: boolean;
  isPull: boolean;
  /** The repository that its code goes to, if its tracker holds none. */
  repo?: string;
  attachments?: Attachment[];
}

export interface Comment {
  /** Its adapter's own id. If those are numbers, they put the comments of one second in order. */
  id: string;
  /** The ticket or pull request that it was written on. */
  thread: Thread;
  author: string | null;
  body: string;
  at: string;
  /** When it was last edited; null if it never was. */
  editedAt: string | null;
  attachments?: Attachment[];
}

export interface InlineComment {
  path: string;
  /** The last line that it is about, in the commit that it was written on. Null if it is about the whole file. */
  line: number | null;
  body: string;
  /** The first line, if it is about several. */
  startLine?: number;
  /** `old` is the file as the base has it, which is where a deleted line is. */
  side?: "old" | "new";
  /** The diff down to `line`. */
  hunk?: string;
  /** Names its thread, in a way that only its code host reads. */
  discussion?: string;
  /** The comments before it in that thread, by anyone, oldest first. */
  earlier?: { author: string | null; body: string }[];
}

/** A reply in an inline thread is a `commented` review of its own, with no body. */
export interface Review {
  id: string;
  thread: Thread;
  author: string | null;
  state: "approved" | "changes-requested" | "commented" | "dismissed";
  commit: string | null;
  body: string;
  at: string;
  /** Given by a forge whose `at` is when the review was begun. */
  submittedAt?: string;
  /** Its text was changed after it was submitted. Known only for `commented`, where the text decides. */
  edited?: boolean;
  inline: InlineComment[];
}

export interface Pull {
  number: number;
  url: string;
  state: "open" | "merged" | "closed";
  draft: boolean;
  mergedBy: string | null;
  head: string;
  /** The name of its branch, in the repository or in `fork`. */
  branch: string;
  base: string;
  /** The clone URL of the fork that holds its branch; empty if that fork is gone, null if there is no fork. */
  fork: string | null;
  /** Its author has no way to let maintainers push to that fork. */
  forkIsClosed?: boolean;
}

export interface FailedCheck {
  name: string;
  url: string | null;
  /** The end of its log, or its summary where the log cannot be read. At most 8,000 characters. */
  log: string;
}

/** Where an item's work stands in the mirror. */
export interface Tip {
  commit: string;
  /** A commit that holds the spec folder, when that folder is kept off the branch. */
  aside?: string;
}

/** Why a change of the agent's was left out of the commit. `installed` is a folder of dependencies or build output. */
export type Refusal = "protected" | "submodule" | "lfs" | "large" | "installed" | "secret";

export interface FileChange {
  path: string;
  /** Both are null for a binary file. */
  added: number | null;
  removed: number | null;
}

/** What a reviewer found. */
export interface Finding {
  severity: "blocker" | "minor";
  file: string | null;
  line: number | null;
  text: string;
}

export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  /** Null when the agent does not say. */
  usd: number | null;
}

export interface TurnFault {
  /** What follows from each kind is decided in walking/turn-faults.ts. */
  kind:
    | "error"
    | "refusal"
    | "tokens"
    | "silence"
    | "overrun"
    | "login"
    | "setup"
    | "usage-limit"
    | "outage"
    | "balance"
    | "cap"
    | "budget";
  /** The cause, in words that a person can act on. */
  message: string;
  retryAt?: string;
}

/** A host that a sandbox asked for in vain. */
export interface RefusedHost {
  host: string;
  /** The entry of `sandbox.allowedDomains` that would allow it. */
  entry: string;
}

export interface RunResult {
  ok: boolean;
  /** The command that failed, which may be the set-up, or else the last one. */
  command: string;
  /** The end of its output, at most 6,000 characters, with a last line saying so if it was stopped for taking too long. */
  output: string;
}

/** A program that the agent and the tests need running, such as a database. */
export interface Service {
  name: string;
  run: string;
  /** A command that succeeds once the service can be used. */
  ready: string | null;
}

export interface RepoConfig {
  workflow: {
    specDir: string;
    phaseLabelPrefix: string;
    phases: string[];
    testPaths?: string[];
    proof?: boolean;
    status?: boolean;
    ignoreChecks?: string[];
    record?: "branch" | "aside";
    branch?: string;
    signOff?: boolean;
  };
  commands: {
    setup: string | null;
    test: string | null;
    report?: string;
    setupInputs?: string[];
    services?: Service[];
  };
  checks: Record<string, string[]>;
  instructions: string[];
}

export type NotificationKind =
  "phase-approval-pending" | "pr-review-pending" | "decision-pending" | "conflict-escalated";

/** Something that people wrote or linked, and why the agent does not get it. */
export interface LeftOut {
  what: string;
  why: string;
}
