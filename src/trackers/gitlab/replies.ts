import { z } from "zod";
import { text, time } from "../http/fields.js";
import { asWritten } from "./quick-actions.js";

// GitLab's replies, cut down to the fields that are used.

/** A deleted account's words are credited to "ghost". */
export const author = z
  .object({ username: z.string() })
  .nullish()
  .transform((user) => (user && user.username !== "ghost" ? user.username : null));

export const account = z.object({ id: z.number(), username: z.string() });

export const project = z.object({
  id: z.number(),
  path_with_namespace: z.string(),
  default_branch: text,
  http_url_to_repo: z.string(),
  ci_config_path: text,
  archived: z.boolean().nullish(),
  issues_enabled: z.boolean().nullish(),
  merge_requests_enabled: z.boolean().nullish(),
});

/** What an issue and a merge request have in common. `iid` is the number that people see. */
export const issuable = z.object({
  id: z.number(),
  iid: z.number(),
  title: z.string(),
  description: text.transform(asWritten),
  author,
  web_url: z.string(),
  state: z.string(),
  labels: z.array(z.string()),
  assignees: z.array(account.transform(({ username }) => username)),
  user_notes_count: z.number(),
  created_at: time,
  updated_at: time,
});
export type Issuable = z.infer<typeof issuable>;

/** A merge request is `locked` for the moment in which it is being merged. */
export const isOpen = ({ state }: Issuable): boolean => state === "opened" || state === "locked";

export const mergeRequest = issuable.extend({
  draft: z.boolean(),
  sha: text,
  source_branch: z.string(),
  target_branch: z.string(),
  source_project_id: z.number().nullable(),
  target_project_id: z.number(),
  merge_user: author,
  merged_by: author,
  merge_when_pipeline_succeeds: z.boolean().nullish(),
  // A list leaves it out.
  head_pipeline: z.object({ project_id: z.number(), sha: z.string() }).nullish(),
});
export type MergeRequest = z.infer<typeof mergeRequest>;

const line = z.number().nullish();
const position = z.object({
  head_sha: z.string(),
  old_path: text,
  new_path: text,
  old_line: line,
  new_line: line,
  line_range: z.object({ start: z.object({ old_line: line, new_line: line }) }).nullish(),
});

export const note = z
  .object({
    id: z.number(),
    type: text,
    body: text.transform(asWritten),
    author,
    created_at: time,
    updated_at: time,
    // GitLab's own record of an event, such as an approval. No person can write one.
    system: z.boolean(),
    internal: z.boolean().nullish(),
    imported: z.boolean().nullish(),
    position: position.nullish(),
  })
  // What came from another site was not written here by its author.
  .transform((reply) => ({ ...reply, author: reply.imported ? null : reply.author }));
export type Note = z.infer<typeof note>;

export const discussion = z.object({ id: z.string(), notes: z.array(note) });

/** Each push to a merge request makes a version of its diff. */
export const version = z.object({
  id: z.number(),
  base_commit_sha: text,
  start_commit_sha: text,
  head_commit_sha: text,
  created_at: time,
});
export type Version = z.infer<typeof version>;
