import { createHash, randomUUID } from "node:crypto";
import { z } from "zod";
import type { Comments } from "../../engine/ports/comments.js";
import type { PolledComment } from "../../engine/ports/feed.js";
import { download, missingUpload } from "../http/download.js";
import { Refusal, tolerate } from "../http/failures.js";
import { splitMarkers } from "../keyed/markers.js";
import { setLabel } from "./labels.js";
import * as replies from "./replies.js";
import type { Team } from "./team.js";
import { uploadSiteOf } from "./urls.js";

const COMMENT = `query Comment($id: String!) { result: comment(id: $id) ${replies.COMMENT} }`;
const COMMENTS = `query Comments($id: String!, $since: DateTimeOrDuration!, $after: String) {
  result: issue(id: $id) {
    comments(filter: { createdAt: { gte: $since } }, first: 100, after: $after) { nodes ${replies.COMMENT} ${replies.PAGE_INFO} }
  }
}`;
const POST = `mutation PostComment($input: CommentCreateInput!) {
  result: commentCreate(input: $input) { comment ${replies.COMMENT} }
}`;
const EDIT = `mutation EditComment($id: String!, $body: String!) {
  result: commentUpdate(id: $id, input: { body: $body }) { success }
}`;
const REMOVE = "mutation RemoveComment($id: String!) { result: commentDelete(id: $id) { success } }";
const REACT = "mutation React($input: ReactionCreateInput!) { result: reactionCreate(input: $input) { success } }";

const UPLOAD = /^(?:\/[\da-f-]{36}){2,}(?:\/[^/]+)?$/;

/** The same text gives the same id. Linear takes only ids in the form of a random UUID. */
const idFrom = (text: string): string =>
  createHash("sha256")
    .update(text)
    .digest("hex")
    .replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");

const toComment = async (team: Team, comment: replies.Comment): Promise<PolledComment> => ({
  id: comment.id,
  thread: comment.issue.number,
  author: team.names.note(comment.user),
  body: await team.read(comment.body, comment.user),
  at: comment.createdAt,
  editedAt: comment.editedAt,
});

/** Oldest first, with the replies to comments among them. `since` is in milliseconds. */
export async function commentsSince(team: Team, number: number, since = 0): Promise<PolledComment[]> {
  const page = z.object({ comments: replies.pageOf(replies.comment) }).transform(({ comments }) => comments);
  const comments: PolledComment[] = [];
  for (const comment of await team.list(COMMENTS, { id: team.keyOf(number), since: new Date(since) }, page)) {
    comments.push(await toComment(team, comment));
  }
  return comments.sort((a, b) => a.at.localeCompare(b.at));
}

export function commentsOn(team: Team): Comments {
  const gone = tolerate(404);

  async function comment(id: string) {
    const found = await team.ask(COMMENT, { id }, replies.comment).catch(gone);
    return found && toComment(team, found);
  }

  return {
    comment,
    comments: (number) => commentsSince(team, number),
    setLabel: (number, label, ours) => setLabel(team, number, label, ours),

    async postedByUs(number) {
      const us = await team.us();
      return (await commentsSince(team, number)).filter(({ author }) => author === us.id);
    },

    async post(number, body) {
      const issueId = team.keyOf(number);
      // The markers hold the key of the effect, so a second attempt has the first one's id and cannot double it.
      const { markers } = splitMarkers(body);
      const id = markers ? idFrom(`${issueId} ${markers}`) : randomUUID();
      try {
        const input = { id, issueId, body: team.written(body) };
        return await toComment(team, (await team.ask(POST, { input }, z.object({ comment: replies.comment }))).comment);
      } catch (error) {
        const landed = error instanceof Refusal && (await comment(id));
        if (!landed) throw error;
        return landed;
      }
    },

    edit: async (id, body) =>
      (await team.ask(EDIT, { id, body: team.written(body) }, replies.success).catch(gone)) !== null,

    async remove(id) {
      await team.ask(REMOVE, { id }, replies.success).catch(gone);
    },

    async acknowledge(commentId) {
      // A second time, its id is refused as taken.
      const input = { id: idFrom(`eyes ${commentId}`), commentId, emoji: "eyes" };
      await team.ask(REACT, { input }, replies.success).catch(tolerate(400, 404));
    },

    async attachment(link, maxBytes) {
      const url = URL.parse(link);
      const { origin } = new URL(uploadSiteOf(team.http.root));
      if (url?.origin !== origin || !UPLOAD.test(url.pathname)) return null;
      // A signature in the link expires, and the key does not.
      return (
        (await download(team.http, new URL(url.pathname, origin), { maxBytes, signedInAt: origin })) ?? missingUpload()
      );
    },
  };
}
