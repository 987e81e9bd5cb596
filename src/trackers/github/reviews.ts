import { z } from "zod";
import type { InlineComment, Review } from "../../process/facts.js";
import type { Dialect } from "../forge/dialect.js";
import type { Reader } from "../forge/readers.js";
import { author } from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { text, time } from "../http/fields.js";
import { lastEdits } from "./edits.js";

const states: Record<string, Review["state"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes-requested",
  COMMENTED: "commented",
  DISMISSED: "dismissed",
};

const review = z.object({
  id: z.number(),
  node_id: text,
  user: author,
  state: z.string(),
  commit_id: text,
  body: text,
  submitted_at: time.nullish(),
});

const inlineComment = z.object({
  id: z.number(),
  node_id: text,
  pull_request_review_id: z.number().nullish(),
  /** The first comment of its thread. */
  in_reply_to_id: z.number().nullish(),
  user: author,
  path: z.string(),
  diff_hunk: text,
  side: text,
  subject_type: text,
  // The lines as they were when it was written, which are those of its hunk.
  original_line: z.number().nullish(),
  original_start_line: z.number().nullish(),
  line: z.number().nullish(),
  body: text,
});
type InlineReply = z.infer<typeof inlineComment>;

const discussionOf = ({ id, in_reply_to_id }: InlineReply) => String(in_reply_to_id ?? id);

function toInline(comment: InlineReply, all: InlineReply[]): InlineComment {
  const discussion = discussionOf(comment);
  const earlier = all.filter((other) => other.id < comment.id && discussionOf(other) === discussion);
  return {
    path: comment.path,
    line: comment.subject_type === "file" ? null : (comment.original_line ?? comment.line ?? null),
    ...(comment.original_start_line && { startLine: comment.original_start_line }),
    side: comment.side === "LEFT" ? "old" : "new",
    hunk: comment.diff_hunk,
    body: comment.body,
    discussion,
    earlier: earlier.map(({ user, body }) => ({ author: user, body })),
  };
}

export const replyOn =
  (repo: Repository): Dialect["reply"] =>
  async (number, discussion, body) => {
    await repo.http.send("POST", repo.path(`/pulls/${number}/comments/${discussion}/replies`), { body: { body } });
  };

export const postReviewOn =
  (repo: Repository): Dialect["postReview"] =>
  async (number, review) => {
    const comments = review.comments.map((comment) => ({ ...comment, side: "RIGHT" }));
    const body = { event: "COMMENT", commit_id: review.commit, body: review.body, comments };
    await repo.http.send("POST", repo.path(`/pulls/${number}/reviews`), { body });
  };

export const reviewsOf =
  (repo: Repository): Reader<number, Review[]> =>
  async (thread, tags) => {
    const listing = await repo.list(`/pulls/${thread}/reviews`, z.array(review)).ifChanged(tags);
    if (!listing) return null;
    // A review gets its id when it is begun, which may be long before it is submitted.
    const submitted = listing.entries
      .flatMap(({ id, node_id, user, commit_id, body, submitted_at: at, ...rest }) => {
        const state = states[rest.state];
        return state && at
          ? [{ id: String(id), node_id, thread, author: user, state, commit: commit_id || null, body, at }]
          : [];
      })
      .sort((a, b) => a.at.localeCompare(b.at) || Number(a.id) - Number(b.id));

    async function whole() {
      if (submitted.length === 0) return [];
      const comments = await repo.list(`/pulls/${thread}/comments`, z.array(inlineComment)).all();
      comments.sort((a, b) => a.id - b.id);
      const reviews = submitted.map(({ node_id, ...each }) => {
        const own = comments.filter((comment) => String(comment.pull_request_review_id) === each.id);
        const inline = own.map((comment) => toInline(comment, comments));
        const nodes = each.state === "commented" ? [node_id, ...own.map((comment) => comment.node_id)] : [];
        return { ...each, inline, nodes };
      });
      // REST shows no edit of a review. Without an answer it counts as edited, as a comment does.
      const edits = await lastEdits(
        repo.http,
        reviews.flatMap(({ nodes }) => nodes),
      );
      const editedSince = (at: string, last?: string | null) => last === undefined || (last !== null && last > at);
      return reviews.map(({ nodes, ...each }) => ({
        ...each,
        edited: nodes.some((node) => editedSince(each.at, edits.get(node))),
      }));
    }
    return { tags: listing.tags, summary: submitted, whole };
  };
