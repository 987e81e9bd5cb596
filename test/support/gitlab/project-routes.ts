import { randomBytes } from "node:crypto";
import { logins } from "../forge/harness.js";
import { Answer, found, needDeveloper, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { emit } from "./webhooks.js";

const ONE = "/projects/:project";

function commitAt(world, project, ref) {
  try {
    const [id, ...parents] = world.git(project, "rev-list", "--parents", "-1", ref, "--").split(" ");
    return shapes.commit(world, project, id, parents);
  } catch {
    refuse(404, "404 Commit Not Found");
  }
}

/** With a `trace` it is a pipeline's job, and without one an outside service's status. */
export function addStatus(world, project, status) {
  project.statuses.push({ id: world.nextId(), ...status });
  emit(world, project, "pipeline");
  return project.statuses.at(-1);
}

const jobOf = ({ project, params }) =>
  found(project.statuses.find(({ id, trace }) => trace && id === Number(params.job)));
const loginWith = (id) => found(logins[Number(id) - 1]);

/** A group's members are those of the groups above it too. */
const membersOf = (world, path) => [
  ...new Set([...world.groups].flatMap(([name, members]) => (`${path}/`.startsWith(`${name}/`) ? members : []))),
];

export const projectRoutes = [
  route("GET", "/user", ({ world, login }) => shapes.user(world, login)),
  route("GET", "/users", ({ world, query }) =>
    logins.filter((login) => login === query.username.toLowerCase()).map((login) => shapes.user(world, login)),
  ),
  route("GET", "/personal_access_tokens/self", ({ scopes }) => ({ scopes })),

  route("GET", "/groups/:group/members/all", ({ world, params, page }) => {
    found(world.groups.get(params.group));
    return page(membersOf(world, params.group)).map((login) => shapes.member(world, login, 30));
  }),

  route("GET", ONE, ({ world, project }) => shapes.project(world, project)),

  route("PUT", ONE, ({ world, project, body }) => {
    if (body.path) {
      project.formerNames.push(project.name);
      project.name = project.name.replace(/[^/]+$/, body.path);
    }
    project.defaultBranch = body.default_branch ?? project.defaultBranch;
    project.hasIssues = body.issues_access_level ? body.issues_access_level !== "disabled" : project.hasIssues;
    world.git(project, "symbolic-ref", "HEAD", `refs/heads/${project.defaultBranch}`);
    return shapes.project(world, project);
  }),

  route("POST", `${ONE}/fork`, ({ world, login, project }) =>
    shapes.project(
      world,
      world.addProject(`${login}/${project.name.split("/").at(-1)}`, project.defaultBranch, project),
    ),
  ),

  route("POST", `${ONE}/hooks`, ({ project, body }) => ({ id: project.hooks.push(body) })),

  route("GET", `${ONE}/labels`, ({ project }) => [...project.labels].map((name) => ({ name }))),

  route("GET", `${ONE}/members/all/:user`, ({ world, project, params }) =>
    shapes.member(world, loginWith(params.user), world.role(loginWith(params.user), project)),
  ),

  route("GET", `${ONE}/repository/commits`, ({ world, project }) => {
    const head = project.branches.get(project.defaultBranch);
    return head ? [shapes.commit(world, project, head, [])] : [];
  }),

  route("GET", `${ONE}/repository/commits/:ref`, ({ world, project, params }) => commitAt(world, project, params.ref)),

  route("GET", `${ONE}/repository/files/:path/raw`, ({ world, project, params, query }) => {
    try {
      return new Answer(200, world.git(project, "show", `${query.ref}:${params.path}`));
    } catch {
      refuse(404, "404 File Not Found");
    }
  }),

  // It takes no branch's name.
  route("GET", `${ONE}/repository/commits/:sha/statuses`, ({ project, params, page }) =>
    page(project.statuses.filter(({ sha }) => sha === params.sha)).map(shapes.status),
  ),

  route("POST", `${ONE}/statuses/:sha`, (call) => {
    const { world, project, params, body } = call;
    needDeveloper(call);
    const last = project.statuses.findLast(({ sha, name }) => sha === params.sha && name === body.name);
    if (last?.state === "pending" && body.state === "pending")
      refuse(400, "Cannot transition status via :enqueue from :pending");
    return shapes.status(addStatus(world, project, { ...body, sha: params.sha }));
  }),

  route("GET", `${ONE}/jobs/:job`, (call) => shapes.job(call.world, call.project, jobOf(call))),
  route("GET", `${ONE}/jobs/:job/trace`, (call) => new Answer(200, jobOf(call).trace)),

  route("POST", `${ONE}/uploads`, async ({ project, body: { file } }) => {
    const path = `${randomBytes(16).toString("hex")}/${file.name}`;
    project.uploads.set(path, Buffer.from(await file.arrayBuffer()));
    return { url: `/uploads/${path}`, full_path: `/-/project/${project.id}/uploads/${path}` };
  }),

  route("GET", `${ONE}/uploads/:secret/:name`, ({ project, params: { secret, name } }) => {
    const headers = { "content-disposition": `attachment; filename="${name}"` };
    return new Answer(200, found(project.uploads.get(`${secret}/${name}`)), headers);
  }),
];
