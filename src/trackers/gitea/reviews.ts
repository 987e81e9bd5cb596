import { z } from "zod";
import type { InlineComment, Review } from "../../process/facts.js";
import { isOwn } from "../../reading/markers.js";
import type { Dialect } from "../forge/dialect.js";
import type { Reader } from "../forge/readers.js";
import { author } from "../forge/replies.js";
import type { Repository } from "../forge/repository.js";
import { text, time } from "../http/fields.js";

// The list also holds pending reviews, and requests for one.
const states: Record<string, Review["state"]> = {
  APPROVED: "approved",
  REQUEST_CHANGES: "changes-requested",
  COMMENT: "commented",
};

const review = z.object({
  id: z.number(),
  user: author,
  state: z.string(),
  dismissed: z.boolean().nullish(),
  commit_id: text,
  body: text,
  comments_count: z.number(),
  html_url: text,
  submitted_at: time,
  updated_at: time,
});

/** `position` is the line in the new file and `original_position` in the old; the other of the two is 0. */
const inlineComment = z.object({
  id: z.number(),
  user: author,
  pull_request_review_id: z.number(),
  path: z.string(),
  position: z.number(),
  original_position: z.number(),
  diff_hunk: text,
  body: text,
  created_at: time,
  updated_at: time,
});
type InlineReply = z.infer<typeof inlineComment>;

/** Gitea has no id for a thread. It is the comments on one line, so a new comment there is a reply. */
const discussionOf = ({ path, position, original_position }: InlineReply) =>
  JSON.stringify({ path, new_position: position, old_position: original_position });

const commentedLine = ({ diff_hunk }: InlineReply) => diff_hunk.slice(diff_hunk.lastIndexOf("\n"));

/** What was said in the comment's thread before it, oldest first. */
function earlierThan(comment: InlineReply, all: InlineReply[]): InlineReply[] {
  const discussion = discussionOf(comment);
  const onLine = all.filter((other) => other.id < comment.id && discussionOf(other) === discussion);
  // After a push, one line number can mean other code.
  const isOnSameCode = (other?: InlineReply) =>
    other &&
    (other.pull_request_review_id === comment.pull_request_review_id ||
      commentedLine(other) === commentedLine(comment));
  // Our answer comes after the push that it reports, so it belongs to the old code's thread and to the new code's.
  const thread = onLine.filter(
    (other, at) => isOnSameCode(other) || (isOwn(other.body) && isOnSameCode(onLine[at - 1])),
  );
  const [first] = thread;
  const answered = first && isOwn(first.body) && onLine.findLast(({ id }) => id < first.id);
  return answered ? [...earlierThan(answered, all), answered, ...thread] : thread;
}

function toInline(comment: InlineReply, all: InlineReply[]): InlineComment {
  const discussion = discussionOf(comment);
  const earlier = earlierThan(comment, all);
  const joined = earlier.find((other) => other.pull_request_review_id === comment.pull_request_review_id);
  return {
    path: comment.path,
    line: comment.position || comment.original_position || null,
    side: comment.original_position ? "old" : "new",
    hunk: (joined ?? comment).diff_hunk,
    body: comment.body,
    discussion,
    earlier: earlier.map(({ user, body }) => ({ author: user, body })),
  };
}

/**
 * The page's Reply button adds a comment to the review that began the thread, whoever wrote that. Comments and
 * submissions are numbered together, and a review's link holds its submission's number.
 */
function isLaterReply(comment: InlineReply, { user, html_url, updated_at }: z.infer<typeof review>): boolean {
  const submission = /#issuecomment-(\d+)$/.exec(html_url)?.[1];
  return comment.user !== user || (submission ? comment.id > Number(submission) : comment.created_at > updated_at);
}

/** Gitea dismisses a person's verdict when they give another, but what they asked for in it is still to be heard. */
const isOnlyReplaced = ({ id, user, state }: z.infer<typeof review>, all: z.infer<typeof review>[]): boolean =>
  state === "REQUEST_CHANGES" &&
  all.some((later) => later.id > id && later.user === user && later.state === state && !later.dismissed);

const asReview = (reply: InlineReply, thread: number, all: InlineReply[]): Review => ({
  id: `reply-${reply.id}`,
  thread,
  author: reply.user,
  state: "commented",
  commit: null,
  body: "",
  at: reply.created_at,
  inline: [toInline(reply, all)],
});

export const reviewsOf =
  (repo: Repository): Reader<number, Review[]> =>
  async (thread) => {
    const path = `/pulls/${thread}/reviews`;
    const listed = await repo.list(path, z.array(review)).all();
    const submitted = listed
      .flatMap((each) => {
        const state = states[each.state];
        return state
          ? [{ ...each, state: each.dismissed && !isOnlyReplaced(each, listed) ? ("dismissed" as const) : state }]
          : [];
      })
      .sort((a, b) => a.submitted_at.localeCompare(b.submitted_at) || a.id - b.id);

    async function whole(): Promise<Review[]> {
      const all: InlineReply[] = [];
      for (const { id } of submitted.filter(({ comments_count }) => comments_count > 0)) {
        all.push(...(await repo.http.json("GET", repo.path(`${path}/${id}/comments`), z.array(inlineComment))));
      }
      all.sort((a, b) => a.id - b.id);

      const reviews = submitted.flatMap((each): Review[] => {
        const { id, user, state, commit_id, body, submitted_at: at, updated_at } = each;
        const held = all.filter((comment) => comment.pull_request_review_id === id);
        const own = held.filter((comment) => !isLaterReply(comment, each));
        // `submitted_at` is when the review was begun. Its own text stays as submitted, whatever is edited later.
        const edited = state === "commented" && own.some((comment) => comment.updated_at > updated_at);
        const inline = own.map((comment) => toInline(comment, all));
        const replies = held.filter((comment) => !own.includes(comment));
        return [
          {
            id: String(id),
            thread,
            author: user,
            state,
            commit: commit_id || null,
            body,
            at,
            submittedAt: updated_at,
            edited,
            inline,
          },
          ...replies.map((reply) => asReview(reply, thread, all)),
        ];
      });
      return reviews.sort((a, b) => a.at.localeCompare(b.at));
    }
    return { tags: [], summary: submitted, whole };
  };

export const replyOn =
  (repo: Repository): Dialect["reply"] =>
  async (number, discussion, body) => {
    const comments = [{ ...JSON.parse(discussion), body }];
    await repo.http.send("POST", repo.path(`/pulls/${number}/reviews`), { body: { event: "COMMENT", comments } });
  };

export const postReviewOn =
  (repo: Repository): Dialect["postReview"] =>
  async (number, review) => {
    const comments = review.comments.map(({ path, line, body }) => ({ path, new_position: line, body }));
    const body = { event: "COMMENT", commit_id: review.commit, body: review.body, comments };
    await repo.http.send("POST", repo.path(`/pulls/${number}/reviews`), { body });
  };
