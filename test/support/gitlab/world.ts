import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { logins, writers } from "../forge/harness.js";

const THROTTLE_MS = 60_000;

/** Everything that the stand-in knows. */
export function createWorld(space) {
  let ids = 1000;
  const world = {
    space,
    site: "",
    /** How far its clock is ahead of ours, in milliseconds. */
    skew: 0,
    now: () => Date.now() + world.skew,
    stamp: () => new Date(world.now()).toISOString(),
    nextId: () => ++ids,
    tokens: new Map(logins.map((login) => [`token-of-${login}`, { login, scopes: ["api"] }])),
    projects: [],
    /** By full path: the logins of a group's direct members. acme/writers inherits alice. */
    groups: new Map<string, string[]>([
      ["acme", ["alice"]],
      ["acme/writers", ["bot", "bob"]],
    ]),
    /** Each quick action that ran, as `bot /merge`. */
    quickActions: [],

    userId: (login) => logins.indexOf(login) + 1,
    projectNamed: (name) => world.projects.find((each) => each.name.toLowerCase() === name.toLowerCase()),
    /** 30 is Developer and 10 Guest. */
    role: (login, project) =>
      project.name.startsWith(`${login}/`) || (!project.parent && writers.includes(login)) ? 30 : 10,
    git: (project, ...args) =>
      execFileSync("git", args, { cwd: project.dir, env: space.env, encoding: "utf8", stdio: "pipe" }).trim(),

    /** What a note does to the issue or merge request that it is on. */
    touch(issuable) {
      if (world.now() - Date.parse(issuable.updatedAt) > THROTTLE_MS) issuable.updatedAt = world.stamp();
    },

    addProject(name, defaultBranch, parent = null) {
      const id = world.nextId();
      const dir = join(space.root, `${id}.git`);
      if (parent) space.git(space.root, "clone", "--bare", parent.dir, dir);
      else space.git(space.root, "init", "--bare", "--template=", `--initial-branch=${defaultBranch}`, dir);
      const lists = { issues: [], merge_requests: [], statuses: [], hooks: [], formerNames: [], labels: new Set() };
      const project = { id, name, dir, defaultBranch, parent, branches: new Map(parent?.branches), ...lists };
      world.projects.push(Object.assign(project, { uploads: new Map(), hasIssues: true }));
      return project;
    },

    /** Issues and merge requests are numbered apart. */
    addIssuable(project, collection, author, title, more = {}) {
      const at = world.stamp();
      const lists = { labels: [], labelEvents: [], assignees: [], notes: [] };
      const made = { id: world.nextId(), iid: project[collection].length + 1, collection, project, author, title };
      project[collection].push({ ...made, state: "opened", createdAt: at, updatedAt: at, ...lists, ...more });
      return project[collection].at(-1);
    },

    addNote(issuable, author, body, more = {}) {
      const [id, at] = [world.nextId(), world.stamp()];
      const discussion = id.toString(16).padStart(40, "d");
      issuable.notes.push({ id, author, body, discussion, createdAt: at, updatedAt: at, awards: [], ...more });
      world.touch(issuable);
      return issuable.notes.at(-1);
    },
  };
  return world;
}
