import { z } from "zod";
import type { PolledComment } from "../../engine/ports/feed.js";
import type { Comment, Pull } from "../../process/facts.js";
import { text, time } from "../http/fields.js";

// The replies that the forges with this shape of API share, cut down to the fields that are used.

/** A time as a query takes it, in whole seconds. */
export const stamp = (time: number): string => new Date(time).toISOString().replace(/\.\d+Z$/, "Z");

/** Both forges credit a deleted account's words to "ghost", a name that nobody can register. */
export const author = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => (user && user.login.toLowerCase() !== "ghost" ? user.login : null));

export const account = z.object({ login: z.string() }).transform((user) => user.login);

export const label = z.object({ id: z.number(), name: z.string() });
export type Label = z.infer<typeof label>;

export const repository = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  clone_url: z.string(),
  archived: z.boolean().nullish(),
  has_issues: z.boolean().nullish(),
  permissions: z.object({ push: z.boolean() }).nullish(),
});

/** Uploads that stand beside a text. A forge that has none of these puts a link in the text. */
const assets = z.array(z.object({ name: z.string(), uuid: z.string(), browser_download_url: z.string() })).nullish();

export function attachmentsOf(reply: { body: string; assets?: z.infer<typeof assets> }): Pick<Comment, "attachments"> {
  const unlinked = (reply.assets ?? []).filter(({ uuid }) => !reply.body.includes(uuid));
  const attachments = unlinked.map(({ name, browser_download_url: url }) => ({ name, url }));
  return attachments.length > 0 ? { attachments } : {};
}

const names = (entry: z.ZodType<string>) =>
  z
    .array(entry)
    .nullish()
    .transform((list) => list ?? []);

export const issue = z.object({
  id: z.number(),
  number: z.number(),
  title: z.string(),
  body: text,
  user: author,
  html_url: z.string(),
  state: z.string(),
  pull_request: z.unknown().optional(),
  comments: z.number().optional(),
  labels: names(label.transform(({ name }) => name)),
  assignees: names(account),
  assets,
  created_at: time,
  updated_at: time,
});

export const comment = z
  .object({
    id: z.number(),
    node_id: text,
    user: author,
    body: text,
    created_at: time,
    updated_at: time,
    // A forge may fill in only one of these.
    issue_url: text,
    pull_request_url: text,
    // Set on what was imported from another site, where `user` did not write it.
    original_author: text,
    assets,
  })
  .refine((reply) => /\/\d+$/.test(reply.issue_url || reply.pull_request_url), "The comment names no thread");

export type CommentReply = z.infer<typeof comment>;

export const toComment = (reply: CommentReply): PolledComment => ({
  id: String(reply.id),
  thread: Number((reply.issue_url || reply.pull_request_url).split("/").at(-1)),
  author: reply.original_author ? null : reply.user,
  body: reply.body,
  ...attachmentsOf(reply),
  at: reply.created_at,
  // A server that keeps fractions of a second may stamp a new comment twice.
  editedAt: Date.parse(reply.updated_at) - Date.parse(reply.created_at) >= 1000 ? reply.updated_at : null,
});

const side = z.object({
  ref: z.string(),
  label: text,
  sha: z.string(),
  repo: z.object({ id: z.number(), clone_url: text, owner: z.object({ type: text }).nullish() }).nullish(),
});

export const pull = z.object({
  id: z.number(),
  node_id: text,
  number: z.number(),
  title: z.string(),
  html_url: z.string(),
  state: z.string(),
  draft: z.boolean().nullish(),
  merged_at: text,
  merged_by: author,
  auto_merge: z.unknown().optional(),
  updated_at: time.nullish(),
  head: side,
  base: side,
});
export type PullReply = z.infer<typeof pull>;

export const toPull = ({ head, base, ...reply }: PullReply): Pull => ({
  number: reply.number,
  url: reply.html_url,
  state: reply.state === "open" ? "open" : reply.merged_at ? "merged" : "closed",
  draft: reply.draft ?? false,
  mergedBy: reply.merged_by,
  head: head.sha,
  branch: head.ref,
  base: base.ref,
  fork: head.repo && head.repo.id === base.repo?.id ? null : (head.repo?.clone_url ?? ""),
});
