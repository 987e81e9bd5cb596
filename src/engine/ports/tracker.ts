import type { Comment, FailedCheck, Pull, Review, Ticket } from "../../process/facts.js";
import type { Changed, TriggerSource } from "./triggers.js";
import type { Remote } from "./workspace.js";

/**
 * Where one repository's tickets and comments live.
 * A call that may work later throws `Outage`, and one that will not throws `LoopError`. No write is retried in here.
 */
export interface Tracker {
  ticket(number: number): Promise<Ticket>;
  /** The branch that new work is based on. */
  defaultBranch(): Promise<string>;
  /** Asked for before each use of git, so that the credential in it is fresh. */
  remote(): Promise<Remote>;
  /** Null if it was deleted. */
  comment(id: string): Promise<Comment | null>;
  /** Every comment on the thread, oldest first. */
  comments(thread: number): Promise<Comment[]>;
  /** The ticket of this repository that a link, or a name such as `#12`, points to. It need not exist. */
  ticketAt(link: string): number | null;
  /** The upload at a link. Null, with no request made, if the link is to anything but an upload on its own hosts. */
  attachment(link: string, maxBytes: number): Promise<{ name: string; bytes: Uint8Array } | null>;
  /** Every comment on the thread by the account that we post as, oldest first. */
  postedByUs(thread: number): Promise<Comment[]>;
  post(thread: number, body: string): Promise<Comment>;
  /** False if the comment is gone. */
  edit(id: string, body: string): Promise<boolean>;
  /** Does nothing if the comment is gone. */
  remove(id: string): Promise<void>;
  acknowledge(id: string): Promise<void>;
  /** Leaves the ticket with `label`, created on first use, and with none of the rest of `ours`. Other labels stay. */
  setLabel(number: number, label: string | null, ours: string[]): Promise<void>;
  /** The local tracker has none. */
  forge: Forge | null;
}

/** Plain JSON that only its forge reads. It is stored in the same transaction as what was read with it. */
export type Cursor = Record<string, unknown>;

export interface Activity {
  /** New comments on tickets and pull requests, in the forge's order. They may overlap with the last poll's. */
  comments: Comment[];
  changed: Changed[];
  /** The default branch and its commit, when that differs from the last poll's. */
  base: { branch: string; commit: string } | null;
  /** The repository's `owner/name`, when it is no longer the configured one. */
  movedTo: string | null;
  cursor: Cursor;
}

export interface PullActivity {
  /** Each part is null when it is unchanged since the cursor. */
  pull: Pull | null;
  /** All submitted reviews, oldest first. */
  reviews: Review[] | null;
  /** The checks that have failed on `head`. */
  checks: { head: string; failed: FailedCheck[] } | null;
  cursor: Cursor;
}

/** A review that neither approves nor requests changes. Each comment is on a line of the new file that the diff shows. */
export interface NewReview {
  commit: string;
  body: string;
  comments: { path: string; line: number; body: string }[];
}

/** The name of our own commit status, which is never read as a check. */
export const STATUS_NAME = "the-loop";

export interface Forge {
  /** At most three requests when nothing happened. With no cursor it starts from now and reports nothing. */
  poll(cursor: Cursor | null): Promise<Activity>;
  triggers: TriggerSource;
  pull(number: number): Promise<Pull>;
  watchPull(number: number, cursor: Cursor | null): Promise<PullActivity>;
  /** All submitted reviews, oldest first. */
  reviews(number: number): Promise<Review[]>;
  /** Answers in the inline thread that `InlineComment.discussion` names. */
  reply(number: number, discussion: string, body: string): Promise<void>;
  postReview(number: number, review: NewReview): Promise<void>;
  /** Sets the commit status named `STATUS_NAME`. */
  setStatus(commit: string, status: { state: "pending" | "success"; description: string }): Promise<void>;
  /** Whether the credential may do that. */
  maySetStatus(): Promise<boolean>;
  /** Whether the commit has that status, in any state. */
  hasStatus(commit: string): Promise<boolean>;
  openPulls(): Promise<Pull[]>;
  /** A file of the default branch, read with no clone. Null if there is none. */
  file(path: string): Promise<string | null>;
  /** Switches auto-merge off. False if it was not on. */
  stopAutoMerge(number: number): Promise<boolean>;
  /** Those of the named checks that fail on a branch or commit. */
  failingOn(ref: string, names: string[]): Promise<string[]>;
  /** Safe to repeat: an open pull request from `branch` is returned as it is. Where drafts are refused it is an ordinary one. */
  openPull(pull: { branch: string; base: string; title: string; body: string; draft: boolean }): Promise<Pull>;
  /** Sets the title and body, and marks a draft ready. */
  finishPull(number: number, text: { title: string; body: string }): Promise<void>;
  /** A page that shows `path` at `commit`. */
  fileUrl(commit: string, path: string): string;
  /** Who we post as, and what the credential lacks, each lack with its fix. For `init` and `doctor`. */
  access(): Promise<{ login: string; lacks: string[] }>;
  /** As the forge last told us; null if it does not. */
  quota(): { remaining: number; limit: number; resetAt: string } | null;
}
