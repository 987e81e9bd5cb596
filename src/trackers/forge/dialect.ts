import type { Forge } from "../../engine/ports/code-host.js";
import type { Comments } from "../../engine/ports/comments.js";
import type { PolledComment } from "../../engine/ports/feed.js";
import type { TriggerSource } from "../../engine/ports/triggers.js";
import type { FailedCheck, Pull, Review } from "../../process/facts.js";
import type { PageTags } from "./paging.js";
import type { CommentReply, Label, PullReply } from "./replies.js";

export interface PullText {
  title: string;
  body: string;
}

export interface NewPull extends PullText {
  head: string;
  base: string;
  draft: boolean;
}

/** Something read from a forge, whose costly part is fetched only when `summary` differs from the last time. */
export interface Reading<T> {
  tags: PageTags;
  summary: unknown;
  /** Of checks: the names of those that have failed. */
  names?: string[];
  whole(): Promise<T>;
}

export interface ReadCheck extends FailedCheck {
  /** Its log could not be fetched this time. */
  awaitsLog?: boolean;
}

/** Null when every page in `tags` is unchanged. */
export type Reader<Key, T> = (key: Key, tags: PageTags) => Promise<Reading<T> | null>;

/** Where one forge's API differs from another's. */
export interface Dialect
  extends Pick<Comments, "attachment">,
    Pick<Forge, "reply" | "postReview" | "maySetStatus" | "stopAutoMerge" | "canRead"> {
  /** The root of its web pages. */
  site: string;
  /** A pull request's ETag changes with every push to its repository, so its ticket's is asked for first. */
  hasRestlessPulls?: boolean;
  /** How long a write may take to show in a list, in milliseconds. */
  lag: number;
  /** The query that lists only the newest commit. */
  newestCommit: string;
  login(): Promise<string>;
  /** What the credential lacks, beyond what the repository's own details show. */
  lacks(login: string, branch: string, mayPush: boolean): Promise<string[]>;
  fileUrl(commit: string, path: string): string;
  /** With `editedAt` as exact as the forge can make it. */
  toComments(replies: CommentReply[]): Promise<PolledComment[]>;
  ticketEvents: TriggerSource["events"];
  addLabel(number: number, name: string): Promise<void>;
  /** How the path that removes a label names it. */
  labelKey(label: Label): string;
  toPull(reply: PullReply): Pull;
  /** The query that narrows the list of pull requests to a branch, as far as the forge can. */
  pullsFrom(branch: string): Record<string, string>;
  createPull(pull: NewPull): Promise<PullReply>;
  /** Called once the title and body are set. */
  markReady(pull: PullReply): Promise<void>;
  reviews: Reader<number, Review[]>;
  /** Each kind of check that the forge has, read by commit. */
  checks: Reader<string, ReadCheck[]>[];
  /** A check's name without what differs between a branch and a pull request. */
  plainCheckName?(name: string): string;
}
