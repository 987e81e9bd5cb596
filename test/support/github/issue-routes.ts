import { found, needWrite, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { changed, emit } from "./webhooks.js";

function arrange(entries, { since = "", sort = "", direction = "" }, usual) {
  const key = sort === "updated" ? "order" : "id";
  const sign = (direction || usual) === "desc" ? -1 : 1;
  return entries
    .filter((entry) => !entry.movedTo && (!since || Date.parse(entry.updatedAt) >= Date.parse(since)))
    .sort((a, b) => sign * (a[key] - b[key]));
}

export const inState = (issues, state = "open") =>
  issues.filter((issue) => state === "all" || issue.open === (state === "open"));

export function checkBody(body) {
  if ([...(body ?? "")].length <= 65_536) return;
  refuse(422, "Validation Failed", {
    code: "unprocessable",
    message: "Body is too long (maximum is 65536 characters)",
  });
}

function record({ world, issue, login }, event, details) {
  issue.events.push({
    id: world.nextId(),
    event,
    actor: shapes.user(world, login),
    created_at: world.stamp(),
    ...details,
  });
}

function assign(call, logins) {
  const { world, issue, login } = call;
  needWrite(call);
  const tell = (event, name) => {
    const assignee = shapes.user(world, name);
    // GitHub names the assignee as the actor.
    record(call, event, { actor: assignee, assignee, assigner: shapes.user(world, login) });
  };
  for (const name of issue.assignees) if (!logins.includes(name)) tell("unassigned", name);
  for (const name of logins) if (!issue.assignees.includes(name)) tell("assigned", name);
  issue.assignees = logins;
}

export function update({ world, repo, issue, login, body }) {
  if (login !== issue.author) needWrite({ world, login, repo });
  checkBody(body.body);
  const open = body.state ? body.state === "open" : issue.open;
  const action = open === issue.open ? "edited" : open ? "reopened" : "closed";
  changed(
    world,
    repo,
    Object.assign(issue, { open, title: body.title ?? issue.title, body: body.body ?? issue.body }),
    action,
  );
}

const commentOf = ({ repo, params }) => found(repo.comments.find(({ id }) => id === Number(params.comment_id)));
const named = (labels, name) => labels.find((label) => label.name.toLowerCase() === name.toLowerCase());

function said({ world, repo }, comment, action) {
  const shape = shapes.comment(world, repo, world.touch(comment));
  emit(world, repo, "issue_comment", {
    action,
    comment: shape,
    issue: shapes.issue(world, repo, world.touch(comment.issue)),
  });
  return shape;
}

function ownComment(call) {
  const comment = commentOf(call);
  if (comment.author !== call.login) needWrite(call);
  return comment;
}

function addLabel({ world, repo }, name) {
  if (name.length > 50) refuse(422, "Validation Failed", { code: "invalid", field: "name" });
  repo.labels.push({ id: world.nextId(), name });
  return repo.labels.at(-1);
}

export const issueRoutes = [
  route("get", "/repos/{owner}/{repo}/issues", ({ world, repo, query, page }) =>
    page(arrange(inState(repo.issues, query.state), query, "desc")).map((issue) => shapes.issue(world, repo, issue)),
  ),
  route("post", "/repos/{owner}/{repo}/issues", ({ world, repo, login, body }) => {
    const issue = world.addIssue(repo, login, body);
    changed(world, repo, issue, "opened");
    return shapes.issue(world, repo, issue);
  }),
  route("get", "/repos/{owner}/{repo}/issues/{issue_number}", ({ world, repo, issue }) =>
    shapes.issue(world, repo, issue),
  ),
  route("patch", "/repos/{owner}/{repo}/issues/{issue_number}", (call) => {
    if (call.body.assignees) assign(call, call.body.assignees);
    update(call);
    return shapes.issue(call.world, call.repo, call.issue);
  }),

  route("get", "/repos/{owner}/{repo}/issues/{issue_number}/events", ({ issue, page }) => page(issue.events)),

  route("get", "/repos/{owner}/{repo}/issues/comments", ({ world, repo, query, page }) =>
    page(arrange(repo.comments, query, "asc")).map((comment) => shapes.comment(world, repo, comment)),
  ),
  route("get", "/repos/{owner}/{repo}/issues/{issue_number}/comments", ({ world, repo, issue, page }) =>
    page(repo.comments.filter((comment) => comment.issue === issue)).map((each) => shapes.comment(world, repo, each)),
  ),
  route("post", "/repos/{owner}/{repo}/issues/{issue_number}/comments", (call) => {
    const { world, repo, issue, login, body } = call;
    checkBody(body.body);
    const comment = {
      id: world.nextId(),
      issue,
      author: login,
      body: body.body,
      reactions: [],
      createdAt: world.stamp(),
    };
    repo.comments.push(comment);
    issue.comments++;
    const shape = said(call, comment, "created");
    // The second may have turned between the two stamps.
    comment.createdAt = shape.updated_at;
    return { ...shape, created_at: comment.createdAt };
  }),
  route("get", "/repos/{owner}/{repo}/issues/comments/{comment_id}", (call) =>
    shapes.comment(call.world, call.repo, commentOf(call)),
  ),
  route("patch", "/repos/{owner}/{repo}/issues/comments/{comment_id}", (call) => {
    checkBody(call.body.body);
    return said(
      call,
      Object.assign(ownComment(call), { body: call.body.body, editedAt: call.world.stamp() }),
      "edited",
    );
  }),
  route("delete", "/repos/{owner}/{repo}/issues/comments/{comment_id}", (call) => {
    const comment = ownComment(call);
    call.repo.comments = call.repo.comments.filter((other) => other !== comment);
    comment.issue.comments--;
    said(call, comment, "deleted");
  }),

  route("get", "/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions", (call) => commentOf(call).reactions),
  route("post", "/repos/{owner}/{repo}/issues/comments/{comment_id}/reactions", (call) => {
    const { reactions } = commentOf(call);
    const { content } = call.body;
    const earlier = reactions.find((reaction) => reaction.content === content && reaction.user.login === call.login);
    if (!earlier) reactions.push({ id: call.world.nextId(), content, user: shapes.user(call.world, call.login) });
    return earlier ?? reactions.at(-1);
  }),

  route("get", "/repos/{owner}/{repo}/labels", ({ repo, page }) => page(repo.labels)),
  route("post", "/repos/{owner}/{repo}/labels", (call) => {
    needWrite(call);
    if (named(call.repo.labels, call.body.name)) refuse(422, "Validation Failed", { code: "already_exists" });
    return addLabel(call, call.body.name);
  }),
  route("get", "/repos/{owner}/{repo}/issues/{issue_number}/labels", ({ issue, page }) => page(issue.labels)),
  route("post", "/repos/{owner}/{repo}/issues/{issue_number}/labels", (call) => {
    const { world, repo, issue, body } = call;
    needWrite(call);
    const added = body.labels.map((name) => named(repo.labels, name) ?? addLabel(call, name));
    for (const label of added)
      if (!issue.labels.includes(label)) record(call, "labeled", { label: { name: label.name } });
    issue.labels = [...new Set([...issue.labels, ...added])];
    changed(world, repo, issue, "labeled");
    return issue.labels;
  }),
  route("delete", "/repos/{owner}/{repo}/issues/{issue_number}/labels/{name}", (call) => {
    const { world, repo, issue, params } = call;
    needWrite(call);
    const label = named(issue.labels, params.name) ?? refuse(404, "Label does not exist");
    issue.labels = issue.labels.filter((other) => other !== label);
    record(call, "unlabeled", { label: { name: label.name } });
    changed(world, repo, issue, "unlabeled");
    return issue.labels;
  }),
];
