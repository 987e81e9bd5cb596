import type { FailedCheck, Pull, Review, Ticket } from "../../process/facts.js";
import type { Comments } from "./comments.js";
import type { Cursor } from "./feed.js";
import type { Remote } from "./workspace.js";

/** Where one repository's branches live. */
export interface CodeHost {
  /** The branch that new work is based on. */
  defaultBranch(): Promise<string>;
  /** Asked for before each use of git, so that the credential in it is fresh. */
  remote(): Promise<Remote>;
  /** A local repository has none. */
  forge: Forge | null;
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

/** What a code host has beyond git: pull requests, with their comments, reviews and checks. */
export interface Forge {
  comments: Comments;
  /** Its title, text and author, for an item that is armed on it. */
  asTicket(number: number): Promise<Ticket>;
  /** The git ref at which the repository keeps a pull request's head, a fork's too. */
  headRef(number: number): string;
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
  /**
   * Globs of the files that its CI runs besides those at fixed places, such as what a pipeline includes. It makes no
   * request. `read` gives the texts of the base's files that match a glob.
   */
  ciFiles?(base: { isProtected(path: string): boolean; read(glob: string): Promise<string[]> }): Promise<string[]>;
  /** Switches auto-merge off. False if it was not on. */
  stopAutoMerge(number: number): Promise<boolean>;
  /** Those of the named checks that fail on a branch or commit. */
  failingOn(ref: string, names: string[]): Promise<string[]>;
  /** Safe to repeat: an open pull request from `branch` is returned as it is. Where drafts are refused it is an ordinary one. */
  openPull(pull: { branch: string; base: string; title: string; body: string; draft: boolean }): Promise<Pull>;
  /** Sets the title and body, and marks a draft ready. */
  finishPull(number: number, text: { title: string; body: string }): Promise<void>;
  /** Whether this person can read the repository. Without it, nobody who has signed in sees its items. */
  canRead?(login: string): Promise<boolean>;
  /** A page that shows `path` at `commit`. */
  fileUrl(commit: string, path: string): string;
}
