import type { Forge } from "../../engine/ports/code-host.js";
import type { Comments } from "../../engine/ports/comments.js";
import type { PolledComment } from "../../engine/ports/feed.js";
import type { TriggerSource } from "../../engine/ports/triggers.js";
import type { Pull } from "../../process/facts.js";
import type { Readers } from "./readers.js";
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

/** Where two forges differ whose APIs have the same shape: `/repos/owner/name`, with pull requests among the issues. */
export interface Dialect
  extends Readers,
    Pick<Comments, "attachment">,
    Pick<Forge, "reply" | "postReview" | "maySetStatus" | "stopAutoMerge" | "canRead"> {
  /** The root of its web pages. */
  site: string;
  /** A pull request holds its repository's `pushed_at`, so any push changes its ETag. Its ticket's is asked for first. */
  pushChangesEveryPull?: boolean;
  /** How long a write may take to show in a list, in milliseconds. */
  lag: number;
  /** The query that lists only the newest commit. */
  newestCommit: string;
  /** The account that we post as. The forge is asked each time. */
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
  /** A check's name without what differs between a branch and a pull request. */
  plainCheckName?(name: string): string;
}
