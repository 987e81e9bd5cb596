import { adfProblem } from "./adf.js";
import { search } from "./search.js";
import { ACCOUNTS, emailOf, ISSUE_TYPES, invalid, refusal, statusOf, WORKFLOW, zoned } from "./world.js";

const NO_ISSUE = refusal(404, "Issue does not exist or you do not have permission to see it.");
const NO_COMMENT = refusal(404, "Can not find a comment for the id.");
const NO_PROJECT = refusal(404, "No project could be found with that key.");
const DONE = { status: 204 };
const STRANGERS_LACK = ["EDIT_ISSUES", "TRANSITION_ISSUES"];

function page(query, field, all) {
  const startAt = Number(query.get("startAt") ?? 0);
  const maxResults = Math.min(Number(query.get("maxResults") ?? 50), 100);
  return { body: { startAt, maxResults, total: all.length, [field]: all.slice(startAt, startAt + maxResults) } };
}

const commentShape = ({ id, author, body, created, updated, visibility }) => {
  return { id, author, body, created: zoned(created), updated: zoned(updated), visibility, jsdPublic: true };
};

async function touch(world, issue, author?, items = []) {
  const at = await world.stamp();
  issue.updates.push(at);
  if (items.length > 0) issue.changelog.push({ id: world.nextId(), author, created: zoned(at), items });
  return at;
}

const onProject = (handle) => (call) => (call.world.projects.includes(call.params[0]) ? handle(call) : NO_PROJECT);

const onIssue = (handle) => (call) => {
  const [key] = call.params;
  const issue = call.world.issues.find((each) => [each.key, each.oldKey].includes(key));
  return issue ? handle({ ...call, issue }) : NO_ISSUE;
};

const onComment = (handle) =>
  onIssue((call) => {
    const comment = call.issue.comments.find(({ id }) => id === call.params[1]);
    return comment ? handle({ ...call, comment }) : NO_COMMENT;
  });

const withText = (handle) => (call) => {
  const problem = adfProblem(call.body.body);
  return problem ? invalid("comment", problem) : handle(call);
};

const transitionsOf = ({ status }) =>
  WORKFLOW[status].next.map((name) => ({
    id: `${Object.keys(WORKFLOW).indexOf(name)}1`,
    name: "Move",
    to: statusOf(name),
  }));

/** By method and path under `/rest/api/3`, where `*` stands for one part. */
export const routes = {
  "GET /myself": ({ user }) => ({ body: user }),
  "GET /user": ({ query, user }) => {
    if (user === ACCOUNTS.mallory) return refusal(403, "You do not have the permission to browse users.");
    const body = Object.values(ACCOUNTS).find(({ accountId }) => accountId === query.get("accountId"));
    return body ? { body } : refusal(404, "Specified user does not exist or you do not have required permissions");
  },
  "GET /user/assignable/search": ({ query }) => {
    const begins = (text) => text.toLowerCase().startsWith(query.get("query").toLowerCase());
    const found = Object.entries(ACCOUNTS).filter(([login, { displayName }]) =>
      [emailOf(login), displayName].some(begins),
    );
    return { body: found.map(([, account]) => account) };
  },
  "GET /mypermissions": ({ query, user }) => {
    const has = (key) => [key, { key, havePermission: user !== ACCOUNTS.mallory || !STRANGERS_LACK.includes(key) }];
    return { body: { permissions: Object.fromEntries(query.get("permissions").split(",").map(has)) } };
  },
  "GET /project/*": onProject(({ params: [key] }) => ({ body: { key } })),
  "GET /project/*/statuses": onProject(() => ({
    body: ISSUE_TYPES.map((type) => ({ ...type, statuses: Object.keys(WORKFLOW).map(statusOf) })),
  })),
  "GET /issue/createmeta/*/issuetypes": onProject(({ query }) => page(query, "issueTypes", ISSUE_TYPES)),

  "GET /search": () => refusal(410, "The requested API has been removed. Please migrate to /rest/api/3/search/jql."),
  "POST /search/jql": search,

  "POST /issue": async ({ world, user, body: { fields, properties = [] } }) => {
    const { project, issuetype, summary, description = null, labels = [] } = fields;
    const problem = description && adfProblem(description);
    if (problem) return invalid("description", problem);
    if (issuetype.id !== "10001") return invalid("issuetype", "Specify a valid issue type");
    if (/\n|.{256}/.test(summary)) return invalid("summary", "The summary is invalid.");
    const created = await world.stamp();
    const key = `${project.key}-${world.issues.filter((each) => (each.oldKey ?? each.key).startsWith(`${project.key}-`)).length + 1}`;
    const issue = { id: world.nextId(), key, project: project.key, summary, description, labels, properties };
    const history = { updates: [created], comments: [], changelog: [], attachments: [] };
    world.issues.push({ ...issue, ...history, creator: user, assignee: null, status: "To Do" });
    return { status: 201, body: { id: issue.id, key } };
  },
  "GET /issue/*": onIssue(({ issue, query }) => {
    const { id, key, updates } = issue;
    const times = { created: zoned(updates[0]), updated: zoned(updates.at(-1)) };
    const all = { ...issue, ...times, status: statusOf(issue.status), attachment: issue.attachments };
    const fields = Object.fromEntries(
      query
        .get("fields")
        .split(",")
        .map((name) => [name, all[name]]),
    );
    const asked = issue.properties.filter(({ key }) => key === query.get("properties"));
    return { body: { id, key, fields, properties: Object.fromEntries(asked.map(({ key, value }) => [key, value])) } };
  }),
  "PUT /issue/*": onIssue(async ({ world, user, issue, body: { update } }) => {
    if (update.labels.some(({ add = "" }) => /\s/.test(add)))
      return invalid("labels", "A label cannot contain spaces.");
    const labels = new Set(issue.labels);
    for (const { add, remove } of update.labels) add ? labels.add(add) : labels.delete(remove);
    const [before, after] = [issue.labels.join(" "), [...labels].sort().join(" ")];
    issue.labels = [...labels].sort();
    const item = { field: "labels", from: null, to: null, fromString: before, toString: after };
    if (before !== after) await touch(world, issue, user, [item]);
    return DONE;
  }),
  "PUT /issue/*/assignee": onIssue(async ({ world, user, issue, body: { accountId } }) => {
    const from = issue.assignee?.accountId ?? null;
    issue.assignee = Object.values(ACCOUNTS).find((account) => account.accountId === accountId) ?? null;
    await touch(world, issue, user, [{ field: "assignee", from, to: accountId }]);
    return DONE;
  }),
  "GET /issue/*/changelog": onIssue(({ issue, query }) => page(query, "values", issue.changelog)),
  "GET /issue/*/transitions": onIssue(({ issue }) => ({ body: { transitions: transitionsOf(issue) } })),
  "POST /issue/*/transitions": onIssue(async ({ world, user, issue, body }) => {
    const to = transitionsOf(issue).find(({ id }) => id === body.transition.id)?.to.name;
    if (!to) return refusal(400, "Transition id is not valid for this issue.");
    const item = { field: "status", fromString: issue.status, toString: to };
    issue.status = to;
    await touch(world, issue, user, [item]);
    return DONE;
  }),

  "GET /issue/*/comment": onIssue(({ issue, query }) => {
    const all = issue.comments.map(commentShape);
    return page(query, "comments", query.get("orderBy") === "-created" ? all.reverse() : all);
  }),
  "POST /issue/*/comment": onIssue(
    withText(async ({ world, user, issue, body: { body, properties = [], visibility } }) => {
      const created = await touch(world, issue);
      issue.comments.push({
        id: world.nextId(),
        author: user,
        body,
        properties,
        visibility,
        created,
        updated: created,
      });
      return { status: 201, body: commentShape(issue.comments.at(-1)) };
    }),
  ),
  "GET /issue/*/comment/*": onComment(({ comment }) => ({ body: commentShape(comment) })),
  "PUT /issue/*/comment/*": onComment(
    withText(async ({ world, issue, comment, body: { body, properties = comment.properties } }) => {
      Object.assign(comment, { body, properties, updated: await touch(world, issue) });
      return { body: commentShape(comment) };
    }),
  ),
  "DELETE /issue/*/comment/*": onComment(async ({ world, issue, comment }) => {
    issue.comments.splice(issue.comments.indexOf(comment), 1);
    await touch(world, issue);
    return DONE;
  }),
  "POST /comment/list": ({ world, query, body: { ids } }) => {
    if (ids.length === 0 || ids.length > 1000) return refusal(400, "Between 1 and 1000 ids must be given.");
    const found = world.issues.flatMap(({ comments }) => comments).filter(({ id }) => ids.includes(Number(id)));
    const more = ({ properties }) => query.get("expand") === "properties" && { properties };
    const values = found.slice(0, world.mostById).map((each) => ({ ...commentShape(each), ...more(each) }));
    return { body: { isLast: values.length === found.length, values } };
  },

  "GET /attachment/content/*": ({ world, query, params: [id] }) => {
    if (!world.files.has(id)) return refusal(404, "The attachment does not exist.");
    if (query.get("redirect") === "false") return { body: world.files.get(id) };
    return { status: 303, headers: { location: `http://127.0.0.1:1/file/${id}/binary` } };
  },
};
