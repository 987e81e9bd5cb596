import type * as gitlab from "@gitbeaker/rest";
import type { Shape } from "./route.js";

// Each `satisfies` holds a reply to the types of Gitbeaker. What follows one is in GitLab's API reference alone.

export const user = (world, login) =>
  ({ id: world.userId(login), username: login, name: login }) satisfies Shape<gitlab.SimpleUserSchema>;

export const project = (world, { id, name, defaultBranch, hasIssues }) =>
  ({
    id,
    path_with_namespace: name,
    default_branch: defaultBranch,
    http_url_to_repo: `${world.site}/${name}.git`,
    web_url: `${world.site}/${name}`,
    archived: false,
    issues_enabled: hasIssues,
    merge_requests_enabled: true,
  }) satisfies Shape<gitlab.ProjectSchema>;

const issuable = (world, it) =>
  ({
    id: it.id,
    iid: it.iid,
    project_id: it.project.id,
    title: it.title,
    description: it.description || null,
    author: user(world, it.author),
    assignees: it.assignees.map((login) => user(world, login)),
    state: it.state,
    labels: it.labels,
    user_notes_count: it.notes.filter((note) => !note.system).length,
    created_at: it.createdAt,
    updated_at: it.updatedAt,
    web_url: `${world.site}/${it.project.name}/-/${it.collection}/${it.iid}`,
  }) satisfies Shape<gitlab.IssueSchema> & Shape<gitlab.MergeRequestSchema>;

export const isDraft = ({ title }) => /^(draft:|\[draft\]|\(draft\))/i.test(title);

const mergeRequest = (world, it) => ({
  ...issuable(world, it),
  ...({
    draft: isDraft(it),
    sha: it.versions.at(-1).head,
    source_branch: it.branch,
    target_branch: it.base,
    source_project_id: it.from.id,
    target_project_id: it.project.id,
    merged_by: it.state === "merged" ? user(world, it.mergeUser) : null,
    merge_when_pipeline_succeeds: it.state === "opened" && Boolean(it.mergeUser),
    head_pipeline: it.pipeline ?? null,
    user: { can_merge: true },
    diff_refs: {
      base_sha: it.versions.at(-1).base,
      start_sha: it.versions.at(-1).start,
      head_sha: it.versions.at(-1).head,
    },
  } satisfies Shape<gitlab.ExpandedMergeRequestSchema>),
  merge_user: it.mergeUser ? user(world, it.mergeUser) : null,
});

export const either = (world, it) => (it.collection === "issues" ? issuable : mergeRequest)(world, it);

export const note = (world, it) => ({
  ...({
    id: it.id,
    type: it.position ? "DiffNote" : (it.type ?? null),
    body: it.body,
    author: user(world, it.author),
    created_at: it.createdAt,
    updated_at: it.updatedAt,
    system: it.system ?? false,
    position: it.position,
  } satisfies Shape<gitlab.MergeRequestDiscussionNoteSchema>),
  internal: it.internal ?? false,
  imported: false,
});

export const discussion = (world, id, notes) =>
  ({
    id,
    individual_note: notes.length === 1 && !notes[0].position && !notes[0].type,
    notes: notes.map((each) => note(world, each)),
  }) satisfies Shape<gitlab.DiscussionSchema>;

export const award = (world, { name, login }) =>
  ({ name, user: user(world, login) }) satisfies Shape<gitlab.AwardEmojiSchema>;

export const labelEvent = (world, { id, login, name, action, at }) =>
  ({ id, user: user(world, login), label: { name }, action, created_at: at }) satisfies Shape<gitlab.LabelEventSchema>;

export const version = ({ id, head, base, start, at }) =>
  ({
    id,
    head_commit_sha: head,
    base_commit_sha: base,
    start_commit_sha: start,
    created_at: at,
  }) satisfies Shape<gitlab.MergeRequestDiffVersionsSchema>;

export const diff = (path, text) =>
  ({ old_path: path, new_path: path, diff: text }) satisfies Shape<gitlab.CommitDiffSchema>;

export const commit = (world, { name }, id, parents) =>
  ({ id, parent_ids: parents, web_url: `${world.site}/${name}/-/commit/${id}` }) satisfies Shape<gitlab.CommitSchema>;

export const status = (it) =>
  ({
    id: it.id,
    sha: it.sha,
    name: it.name,
    status: it.state,
    allow_failure: it.mayFail ?? false,
    description: it.description ?? null,
    target_url: it.target_url ?? null,
  }) satisfies Shape<gitlab.CommitStatusSchema>;

export const job = (world, { name }, { id }) =>
  ({ id, web_url: `${world.site}/${name}/-/jobs/${id}` }) satisfies Shape<gitlab.JobSchema>;

export const member = (world, login, level) =>
  ({ ...user(world, login), state: "active", access_level: level }) satisfies Shape<gitlab.MemberSchema>;
