import { commitInto, gitBackend } from "../forge/bare-repository.js";
import { Answer, refuse } from "./route.js";
import { changed, emit } from "./webhooks.js";

const openFrom = (world, from) =>
  world.projects.flatMap((each) => each.merge_requests.filter((it) => it.state === "opened" && it.from === from));

/** Takes the branch's commit as the merge request's newest version. */
export function addVersion(world, it) {
  const { project, from, iid, branch } = it;
  world.git(project, "fetch", from.dir, `+refs/heads/${branch}:refs/merge-requests/${iid}/head`);
  const [head, start] = [from.branches.get(branch), project.branches.get(it.base)];
  const base = world.git(project, "merge-base", start, head);
  it.versions.push({ id: world.nextId(), head, start, base, at: world.stamp() });
}

/** Catches up with the branches on disk. */
function pushed(world, from) {
  const lines = world.git(from, "for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads");
  from.branches = new Map(lines.split("\n").map((line) => line.split(" ")));
  emit(world, from, "push");
  for (const it of openFrom(world, from)) {
    const head = from.branches.get(it.branch);
    if (!head || head === it.versions.at(-1).head) continue;
    addVersion(world, it);
    changed(world, it);
  }
}

export function merge(world, it, login) {
  const { project, base } = it;
  const [onto, head] = [project.branches.get(base), it.versions.at(-1).head];
  let tree;
  try {
    tree = world.git(project, "merge-tree", "--write-tree", onto, head);
  } catch {
    refuse(422, "Branch cannot be merged");
  }
  const who = ["-c", `user.name=${login}`, "-c", `user.email=${login}@example.com`];
  const commit = world.git(project, ...who, "commit-tree", tree, "-p", onto, "-p", head, "-m", it.title);
  world.git(project, "update-ref", `refs/heads/${base}`, commit);
  Object.assign(it, { state: "merged", mergeUser: login });
  changed(world, it);
  for (const [, iid] of (it.description ?? "").matchAll(/\b(?:clos|fix|resolv|implement)\w*:? +#(\d+)/gi)) {
    const issue = project.issues[Number(iid) - 1];
    if (issue) changed(world, Object.assign(issue, { state: "closed" }));
  }
  pushed(world, project);
}

const mayPush = (world, login, from) =>
  world.role(login, from) >= 30 ||
  openFrom(world, from).some((it) => it.allowsCollaboration && world.role(login, it.project) >= 30);

/** Every project is private. */
export async function serveGit(world, call, name, rest) {
  const { login, url } = call;
  if (!login) return new Answer(401, "HTTP Basic: Access denied.", { "www-authenticate": 'Basic realm="GitLab"' });
  const project = world.projectNamed(name) ?? world.projects.find((each) => each.formerNames.includes(name));
  if (!project) return new Answer(404, "The project you were looking for could not be found.");
  if (url.href.endsWith("git-receive-pack") && !mayPush(world, login, project))
    return new Answer(403, "You are not allowed to push code to this project.");
  const settings = ["-c", "receive.hideRefs=refs/merge-requests", "-c", "uploadpack.allowAnySHA1InWant=true"];
  const { status, body, headers } = await gitBackend(call, project.dir, rest, settings, world.space.env);
  if (rest === "/git-receive-pack") pushed(world, project);
  return new Answer(status, body, headers);
}

/** The people in a test commit straight into the stand-in's repositories. Gives the commit. */
export function pushAs(world, login, project, { branch, files, from, message }) {
  if (!mayPush(world, login, project)) throw new Error(`${login} may not push to ${project.name}.`);
  const parent = project.branches.get(branch) ?? project.branches.get(from);
  commitInto(project.dir, world.space.env, { login, branch, files, message, parent });
  pushed(world, project);
  return project.branches.get(branch);
}
