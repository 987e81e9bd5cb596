import { fetchHead, pushed } from "./git.js";
import { checkBody, inState, update } from "./issue-routes.js";
import { found, needWrite, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { changed, emit } from "./webhooks.js";

const invalid = (message) => refuse(422, "Validation Failed", { resource: "PullRequest", code: "custom", message });
const labelOf = ({ pull }) => `${pull.from.name.split("/")[0]}:${pull.branch}`;
const reviewStates = { APPROVE: "APPROVED", REQUEST_CHANGES: "CHANGES_REQUESTED", COMMENT: "COMMENTED" };

function open({ world, repo, login, body }) {
  const [owner, branch] = body.head.includes(":") ? body.head.split(":") : [repo.name.split("/")[0], body.head];
  const from = world.repos.find((each) => [each, each.parent].includes(repo) && each.name.startsWith(`${owner}/`));
  const head = from?.branches.get(branch) ?? refuse(422, "Validation Failed", { field: "head", code: "invalid" });
  const baseCommit =
    repo.branches.get(body.base) ?? refuse(422, "Validation Failed", { field: "base", code: "invalid" });
  checkBody(body.body);
  if ([...body.title].length > 256) invalid("title is too long (maximum is 256 characters)");
  if (body.draft && !world.drafts) invalid("Draft pull requests are not supported in this repository.");
  if (head === baseCommit) invalid(`No commits between ${body.base} and ${branch}`);
  const twin = (other) => other.pull?.base === body.base && labelOf(other) === `${owner}:${branch}`;
  if (inState(repo.issues).some(twin)) invalid(`A pull request already exists for ${owner}:${branch}.`);

  const pull = { id: world.nextId(), from, branch, head, base: body.base, baseCommit, draft: body.draft ?? false };
  const issue = world.addIssue(repo, login, body, { ...pull, editable: false, mergedAt: null, reviews: [] });
  fetchHead(world, repo, issue);
  changed(world, repo, issue, "opened");
  return shapes.pull(world, repo, issue);
}

export function merge(call) {
  const { world, repo, issue, login } = call;
  const { pull } = issue;
  needWrite(call);
  if (!issue.open || pull.draft) refuse(405, "Pull Request is not mergeable");
  const base = repo.branches.get(pull.base);
  let tree;
  try {
    tree = world.git(repo, "merge-tree", "--write-tree", base, pull.head);
  } catch {
    refuse(405, "Pull Request has merge conflicts");
  }
  const sha = world.git(
    repo,
    "commit-tree",
    tree,
    "-p",
    base,
    "-p",
    pull.head,
    "-m",
    `Merge pull request #${issue.number}`,
  );
  world.git(repo, "update-ref", `refs/heads/${pull.base}`, sha);
  Object.assign(pull, { mergedAt: world.stamp(), mergedBy: login });
  changed(world, repo, Object.assign(issue, { open: false }), "closed");
  pushed(world, repo);

  const closes = pull.base === repo.defaultBranch ? (issue.body ?? "") : "";
  for (const [, number] of closes.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)/gi)) {
    const ticket = repo.issues[number - 1];
    if (ticket?.open) changed(world, repo, Object.assign(ticket, { open: false }), "closed");
  }
  return { sha, merged: true };
}

function reviewed({ world, repo, issue }, review, action) {
  const shape = shapes.review(world, review);
  if (!review.submittedAt) return shape;
  const pull_request = shapes.pull(world, repo, world.touch(issue));
  emit(world, repo, "pull_request_review", { action, review: shape, pull_request });
  return shape;
}

/** The diff from the start of its hunk down to the comment's line. */
function hunkOf({ world, repo, issue: { pull } }, { path, line, side }) {
  const [skipped, start] = side === "LEFT" ? ["+", /^@@ -(\d+)/] : ["-", /^@@ \S+ \+(\d+)/];
  for (const hunk of world
    .git(repo, "diff", `${pull.base}...${pull.head}`, "--", path)
    .split(/^(?=@@)/m)
    .slice(1)) {
    const rows = hunk.split("\n");
    let at = Number(start.exec(hunk)[1]);
    const last = rows.findIndex((row, index) => index > 0 && !row.startsWith(skipped) && at++ === line);
    if (last > 0) return rows.slice(0, last + 1).join("\n");
  }
  return "";
}

export const pullRoutes = [
  route("get", "/repos/{owner}/{repo}/pulls", ({ world, repo, query, page }) => {
    const pulls = inState(repo.issues, query.state).filter(
      (each) => each.pull && (!query.head || labelOf(each) === query.head),
    );
    return page(pulls.reverse()).map((issue) => shapes.listedPull(world, repo, issue));
  }),
  route("post", "/repos/{owner}/{repo}/pulls", open),
  route("get", "/repos/{owner}/{repo}/pulls/{pull_number}", ({ world, repo, issue }) =>
    shapes.pull(world, repo, issue),
  ),
  route("patch", "/repos/{owner}/{repo}/pulls/{pull_number}", (call) => {
    update(call);
    const { pull } = call.issue;
    pull.editable = !pull.from.isOrganizations && (call.body.maintainer_can_modify ?? pull.editable);
    return shapes.pull(call.world, call.repo, call.issue);
  }),
  route("put", "/repos/{owner}/{repo}/pulls/{pull_number}/merge", merge),

  route("get", "/repos/{owner}/{repo}/pulls/{pull_number}/reviews", ({ world, issue, login, page }) => {
    const visible = issue.pull.reviews.filter((review) => review.submittedAt || review.author === login);
    return page(visible).map((review) => shapes.review(world, review));
  }),
  route("post", "/repos/{owner}/{repo}/pulls/{pull_number}/reviews", (call) => {
    const { world, issue, login, body } = call;
    const verb = { APPROVE: "approve", REQUEST_CHANGES: "request changes on" }[body.event];
    if (verb && login === issue.author) refuse(422, "Unprocessable Entity", `Can not ${verb} your own pull request`);
    if (body.event && body.comments?.some((comment) => !hunkOf(call, comment)))
      refuse(422, "Unprocessable Entity", "Line could not be resolved");
    issue.pull.reviews.push({
      id: world.nextId(),
      author: login,
      state: reviewStates[body.event] ?? "PENDING",
      body: body.body ?? "",
      commit: body.commit_id ?? issue.pull.head,
      submittedAt: body.event && world.stamp(),
      inline: (body.comments ?? []).map((comment) => ({ ...comment, id: world.nextId(), hunk: hunkOf(call, comment) })),
    });
    return reviewed(call, issue.pull.reviews.at(-1), "submitted");
  }),
  route("put", "/repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/dismissals", (call) => {
    const review = found(call.issue.pull.reviews.find(({ id }) => id === Number(call.params.review_id)));
    return reviewed(call, Object.assign(review, { state: "DISMISSED" }), "dismissed");
  }),
  route("get", "/repos/{owner}/{repo}/pulls/{pull_number}/comments", ({ world, issue: { pull }, page }) => {
    const submitted = pull.reviews.filter((review) => review.submittedAt);
    return page(
      submitted.flatMap((review) => review.inline.map((each) => shapes.inlineComment(world, pull, review, each))),
    );
  }),
  // A reply is a review of its own, and only a thread's first comment takes one.
  route("post", "/repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies", (call) => {
    const { world, issue, login, params, body } = call;
    const first = found(
      issue.pull.reviews
        .flatMap(({ inline }) => inline)
        .find(({ id, root }) => !root && id === Number(params.comment_id)),
    );
    checkBody(body.body);
    const reply = { ...first, id: world.nextId(), root: first.id, body: body.body, editedAt: null };
    const review = { id: world.nextId(), author: login, state: "COMMENTED", body: "", commit: issue.pull.head };
    issue.pull.reviews.push({ ...review, submittedAt: world.stamp(), inline: [reply] });
    reviewed(call, issue.pull.reviews.at(-1), "submitted");
    return shapes.inlineComment(world, issue.pull, review, reply);
  }),
  route("patch", "/repos/{owner}/{repo}/pulls/comments/{comment_id}", ({ world, repo, params, body: { body } }) => {
    const comments = repo.issues.flatMap(({ pull }) => pull?.reviews ?? []).flatMap(({ inline }) => inline);
    const comment = found(comments.find(({ id }) => id === Number(params.comment_id)));
    Object.assign(comment, { body, editedAt: world.stamp() });
    return { id: comment.id, body };
  }),
];
