import { z } from "zod";
import type { Activity, Cursor } from "../../engine/ports/feed.js";
import { timeOf, tolerate } from "../http/failures.js";
import { pageTags } from "../http/paging.js";
import type { Dialect } from "./dialect.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";

/** `seen` names what was already reported from `since` on, so the overlap is read again but not reported again. */
const listPosition = z.object({ since: z.number(), tags: pageTags, seen: z.array(z.string()) });
const base = z.object({ etag: z.string().nullable(), branch: z.string(), commit: z.string() }).nullable();
const position = z.object({ comments: listPosition, issues: listPosition, base });
type ListPosition = z.infer<typeof listPosition>;
type Base = z.infer<typeof base>;

interface PolledList<T> {
  path: string;
  schema: z.ZodType<T[]>;
  query: Record<string, string>;
  key(entry: T): string;
}

const commentList: PolledList<replies.CommentReply> = {
  path: "/issues/comments",
  schema: z.array(replies.comment),
  query: {},
  key: (comment) => String(comment.id),
};

const issueList: PolledList<z.infer<typeof replies.issue>> = {
  path: "/issues",
  schema: z.array(replies.issue),
  query: { state: "all" },
  // Times have whole seconds, so a second change within one shows only in the rest.
  key: ({ number, updated_at, state, comments, labels, assignees }) =>
    [number, updated_at, state, comments, ...labels, ...assignees].join(" "),
};

export async function poll(
  repo: Repository,
  dialect: Dialect,
  cursor: Cursor | null,
  startedAt?: number,
): Promise<Activity> {
  const last = cursor && position.parse(cursor);
  const from = last ?? (await start(repo, dialect, startedAt));
  const comments = await readList(repo, dialect, commentList, from.comments);
  const issues = await readList(repo, dialect, issueList, reportingAgain(from.issues, comments.fresh));
  const base = await readBase(repo, dialect, from.base);
  const next = { comments: comments.next, issues: issues.next, base };
  if (!last && !startedAt) return { comments: [], changed: [], base: null, movedTo: repo.movedTo, cursor: next };

  // A first poll reaches back by the lag too, and what it finds there is history.
  const newsSince = ({ since }: ListPosition) => (last ? since : Date.parse(replies.stamp(since + dialect.lag)));
  const moved = last && base && (base.commit !== last.base?.commit || base.branch !== last.base.branch);
  // An edit brings an old comment back into the list.
  const written = comments.fresh
    .filter((comment) => Date.parse(comment.created_at) >= newsSince(from.comments))
    .sort((a, b) => a.created_at.localeCompare(b.created_at) || a.id - b.id);
  return {
    comments: await dialect.toComments(written),
    changed: issues.fresh
      .filter((issue) => last || Date.parse(issue.updated_at) >= newsSince(from.issues))
      .sort((a, b) => a.updated_at.localeCompare(b.updated_at) || a.number - b.number)
      .map((issue) => ({
        number: issue.number,
        isPull: Boolean(issue.pull_request),
        open: issue.state === "open",
        at: issue.updated_at,
        openedAt: issue.created_at,
        labels: issue.labels,
        assignees: issue.assignees,
        since: new Date(replies.stamp(newsSince(from.issues))).toISOString(),
      })),
    base: moved ? { branch: base.branch, commit: base.commit } : null,
    movedTo: repo.movedTo,
    cursor: next,
  };
}

/**
 * A comment written between the two lists of one poll shows in the second, and is itself read only by the next poll.
 * That poll must list its thread again, since the entry is what says that the thread is a pull request.
 */
function reportingAgain(issues: ListPosition, comments: replies.CommentReply[]): ListPosition {
  if (comments.length === 0) return issues;
  const threads = new Set(comments.map((comment) => String(replies.toComment(comment).thread)));
  return { ...issues, tags: [], seen: issues.seen.filter((key) => !threads.has(key.slice(0, key.indexOf(" ")))) };
}

/** By the forge's clock, since ours may be ahead of it. */
async function start(repo: Repository, dialect: Dialect, startedAt?: number): Promise<z.infer<typeof position>> {
  const now = timeOf(await repo.http.send("GET", repo.path()));
  const first = { since: (startedAt ? startedAt + repo.http.skew : now) - dialect.lag, tags: [], seen: [] };
  return { comments: first, issues: first, base: null };
}

async function readList<T extends { id: number; updated_at: string }>(
  repo: Repository,
  { lag }: Dialect,
  polled: PolledList<T>,
  last: ListPosition,
): Promise<{ fresh: T[]; next: ListPosition }> {
  // Newest first, so that any change shows in the first page's ETag.
  const query = { ...polled.query, sort: "updated", direction: "desc", since: replies.stamp(last.since) };
  const list = repo.list(polled.path, polled.schema, query);
  const listing = await list.ifChanged(last.tags);
  if (list.redirected) await repo.details();
  if (!listing) return { fresh: [], next: last };

  const { entries, at } = listing;
  const updated = (entry: T) => Date.parse(entry.updated_at);
  const tags = listing.tags.slice(0, 1).filter((tag) => tag.etag);
  const newest = entries.reduce((latest, entry) => Math.max(latest, updated(entry)), 0);
  // With an ETag to keep, `since` follows the data. With none it follows the clock, until the list is empty.
  const reached = tags.length > 0 || entries.length === 0 ? Math.min(newest, at) : at;
  const since = Math.max(last.since, reached - lag);
  const seen = new Set(last.seen);
  return {
    fresh: entries.filter((entry) => !seen.has(polled.key(entry))),
    next: { since, tags, seen: entries.filter((entry) => updated(entry) >= since).map(polled.key) },
  };
}

/** The commit list is the default branch's, whichever that is today. An empty repository answers 409. */
async function readBase(repo: Repository, dialect: Dialect, last: Base): Promise<Base> {
  const path = repo.path(`/commits?${dialect.newestCommit}`);
  const reply = await repo.http.send("GET", path, { etag: last?.etag }).catch(tolerate(403, 404, 409));
  if (!reply || reply.status === 304) return last;
  const commit = repo.http.parse(reply, z.array(z.object({ sha: z.string() })))[0]?.sha;
  if (!commit) return last;
  const branch = commit === last?.commit ? last.branch : (await repo.details()).default_branch;
  return { etag: reply.headers.get("etag"), branch, commit };
}
