import { z } from "zod";
import { tolerate } from "../http/failures.js";
import { time } from "../http/fields.js";
import { type Changes, type Touch, updateOf } from "../keyed/poll.js";
import { commentsSince } from "./comments.js";
import { PAGE_INFO, pageOf } from "./replies.js";
import type { Team } from "./team.js";

/** Linear counts every field that could be returned against the key's allowance, so this asks for few. */
const TOUCHED = `query Touched($issues: IssueFilter!, $comments: CommentFilter!, $afterIssue: String, $afterComment: String) {
  issues(filter: $issues, includeArchived: true, first: 50, after: $afterIssue) { nodes { number updatedAt } ${PAGE_INFO} }
  comments(filter: $comments, first: 50, after: $afterComment) { nodes { id createdAt issue { number } } ${PAGE_INFO} }
}`;

const touched = z.object({
  issues: pageOf(z.object({ number: z.number(), updatedAt: time })),
  comments: pageOf(z.object({ id: z.string(), createdAt: time, issue: z.object({ number: z.number() }) })),
});

/** A comment need not move its issue's `updatedAt`, so one request lists both. */
async function touchesSince(team: Team, since: number): Promise<Touch[]> {
  const recent = { gte: new Date(since) };
  const filters = {
    issues: { team: team.filter, updatedAt: recent },
    comments: { issue: { team: team.filter }, createdAt: recent },
  };
  const touches: Touch[] = [];
  for (let after: Record<string, string | undefined> = {}; ; ) {
    const { issues, comments } = await team.request(TOUCHED, { ...filters, ...after }, touched);
    touches.push(
      ...issues.nodes.map(({ number, updatedAt }) => updateOf(number, updatedAt)),
      ...comments.nodes.map(({ id, createdAt, issue }) => ({ number: issue.number, id, at: createdAt })),
    );
    if (!issues.pageInfo.hasNextPage && !comments.pageInfo.hasNextPage) return touches;
    after = {
      afterIssue: issues.pageInfo.endCursor ?? after.afterIssue,
      afterComment: comments.pageInfo.endCursor ?? after.afterComment,
    };
  }
}

export const changesIn = (team: Team): Changes => ({
  lagMs: 120_000,

  list: (since) => touchesSince(team, since),

  async read(number, since) {
    const gone = tolerate(404, 410);
    const issue = await team.issue(number).catch(gone);
    const comments = issue && (await commentsSince(team, number, since).catch(gone));
    if (!issue || !comments) return null;
    const { open, updatedAt: at, createdAt: openedAt, assignee } = issue;
    const labels = issue.labels.map(({ name }) => name);
    return {
      ticket: { number, isPull: false, open, at, openedAt, labels, assignees: assignee ? [assignee.id] : [] },
      comments,
    };
  },
});
