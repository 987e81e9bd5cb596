import type { components } from "@octokit/openapi-types";
import type { Some } from "./route.js";

type Shape<Name extends keyof components["schemas"]> = Some<components["schemas"][Name]>;

export const user = (world, login): Shape<"simple-user"> =>
  !login || world.deleted.has(login) ? null : { login, type: login.endsWith("[bot]") ? "Bot" : "User" };

export const repository = (world, repo) =>
  ({
    id: repo.id,
    name: repo.name.split("/")[1],
    full_name: repo.name,
    default_branch: repo.defaultBranch,
    html_url: `${world.site}/${repo.name}`,
    clone_url: `${world.site}/${repo.name}.git`,
    owner: { login: repo.name.split("/")[0], type: repo.isOrganizations ? "Organization" : "User" },
    pushed_at: repo.pushedAt,
    archived: false,
    has_issues: true,
  }) satisfies Shape<"full-repository">;

const page = (world, repo, issue) => `${world.site}/${repo.name}/${issue.pull ? "pull" : "issues"}/${issue.number}`;

export const issue = (world, repo, issue): Shape<"issue"> => ({
  id: issue.id,
  number: issue.number,
  title: issue.title,
  body: issue.body,
  user: user(world, issue.author),
  state: issue.open ? "open" : "closed",
  labels: issue.labels,
  assignees: issue.assignees.map((login) => user(world, login)),
  comments: issue.comments,
  html_url: page(world, repo, issue),
  pull_request: issue.pull ? { html_url: page(world, repo, issue), merged_at: issue.pull.mergedAt } : undefined,
  created_at: issue.createdAt,
  updated_at: issue.updatedAt,
});

export const comment = (world, repo, comment): Shape<"issue-comment"> => ({
  id: comment.id,
  node_id: `IC_${comment.id}`,
  body: comment.body,
  user: user(world, comment.author),
  issue_url: `${world.api}/repos/${repo.name}/issues/${comment.issue.number}`,
  html_url: `${page(world, repo, comment.issue)}#issuecomment-${comment.id}`,
  reactions: { total_count: comment.reactions.length },
  created_at: comment.createdAt,
  updated_at: comment.updatedAt,
});

/** As in a list, which leaves out who merged it. */
export const listedPull = (world, repo, { pull, ...issue }) =>
  ({
    id: pull.id,
    node_id: `PR_${pull.id}`,
    number: issue.number,
    title: issue.title,
    body: issue.body,
    user: user(world, issue.author),
    state: issue.open ? ("open" as const) : ("closed" as const),
    draft: pull.draft,
    merged_at: pull.mergedAt,
    html_url: page(world, repo, { pull, ...issue }),
    head: {
      ref: pull.branch,
      label: `${pull.from.name.split("/")[0]}:${pull.branch}`,
      sha: pull.head,
      repo: world.deleted.has(pull.from.name.split("/")[0]) ? null : repository(world, pull.from),
    },
    base: { ref: pull.base, sha: pull.baseCommit, repo: repository(world, repo) },
    updated_at: issue.updatedAt,
  }) satisfies Shape<"pull-request-simple">;

export const pull = (world, repo, issue): Shape<"pull-request"> => ({
  ...listedPull(world, repo, issue),
  merged: Boolean(issue.pull.mergedAt),
  merged_by: user(world, issue.pull.mergedBy),
  maintainer_can_modify: issue.pull.editable,
  auto_merge: issue.pull.autoMergedBy ? { enabled_by: user(world, issue.pull.autoMergedBy) } : null,
});

export const inlineComment = (world, pull, review, comment): Shape<"pull-request-review-comment"> => ({
  id: comment.id,
  node_id: `PRRC_${comment.id}`,
  pull_request_review_id: review.id,
  in_reply_to_id: comment.root,
  user: user(world, review.author),
  path: comment.path,
  body: comment.body,
  diff_hunk: comment.hunk,
  side: comment.side ?? "RIGHT",
  line: review.commit === pull.head ? comment.line : null,
  original_line: comment.line,
  original_start_line: comment.start_line ?? null,
});

export const review = (world, review): Shape<"pull-request-review"> => ({
  id: review.id,
  node_id: `PRR_${review.id}`,
  user: user(world, review.author),
  state: review.state,
  body: review.body,
  commit_id: review.commit,
  submitted_at: review.submittedAt,
});

export const checkRun = (world, repo, run): Shape<"check-run"> => ({
  id: run.id,
  name: run.name,
  head_sha: run.commit,
  status: run.conclusion ? "completed" : "in_progress",
  conclusion: run.conclusion,
  html_url: `${world.site}/${repo.name}/runs/${run.id}`,
  app: { slug: run.app },
  check_suite: { id: run.suite },
  output: { title: null, summary: run.summary, text: null },
});
