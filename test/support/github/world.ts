import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { logins, writers } from "../forge/harness.js";

export const appLogin = "the-loop[bot]";

/** Everything that the stand-in knows. */
export function createWorld(space) {
  let ids = 1000;
  const world = {
    space,
    site: "",
    api: "",
    /** Job logs are served from another origin. */
    logHost: "",
    /** How far its clock is ahead of ours, in milliseconds. */
    skew: 0,
    now: () => Date.now() + world.skew,
    /** GitHub's times have no fraction of a second. */
    stamp: (time = world.now()) => new Date(time).toISOString().replace(/\.\d+Z$/, "Z"),
    nextId: () => ++ids,
    /** `order` stands for the fraction of a second that GitHub sorts by and does not show. */
    touch: (thing) => Object.assign(thing, { updatedAt: world.stamp(), order: world.nextId() }),
    tokens: new Map<string, { login: string; expiresAt: number }>(
      logins.map((login) => [`token-of-${login}`, { login, expiresAt: Number.POSITIVE_INFINITY }]),
    ),
    deleted: new Set(),
    uploads: new Map(),
    repos: [],
    app: { id: 4242, publicKey: null, tokenSeconds: 3600 },
    /** Permissions that the daemon's credential does not have, such as "checks" or "workflows". */
    denied: new Set(),
    drafts: true,
    signedCommits: false,
    deliveries: [],

    findRepo: (name) => world.repos.find((repo) => repo.name.toLowerCase() === name.toLowerCase()),
    formerRepo: (name) => world.repos.find((repo) => repo.formerNames.includes(name)),
    mayWrite: (login, repo) =>
      repo.name.startsWith(`${login}/`) || (!repo.parent && [...writers, appLogin].includes(login)),
    git: (repo, ...args) =>
      execFileSync("git", args, { cwd: repo.dir, env: space.env, encoding: "utf8", stdio: "pipe" }).trim(),

    addRepo(name, defaultBranch, parent = null) {
      const id = world.nextId();
      const dir = join(space.root, `${id}.git`);
      if (parent) space.git(space.root, "clone", "--bare", parent.dir, dir);
      else space.git(space.root, "init", "--bare", "--template=", `--initial-branch=${defaultBranch}`, dir);
      const lists = { issues: [], comments: [], labels: [], checkRuns: [], statuses: [], hooks: [], formerNames: [] };
      const repo = { id, name, dir, defaultBranch, parent, branches: new Map(parent?.branches), ...lists };
      world.repos.push(repo);
      return repo;
    },

    addIssue(repo, author, { title, body }, pull = null) {
      const number = repo.issues.length + 1;
      const issue = { id: world.nextId(), number, author, title, body: body || null, open: true, labels: [], pull };
      repo.issues.push(
        world.touch(Object.assign(issue, { comments: 0, assignees: [], events: [], createdAt: world.stamp() })),
      );
      return issue;
    },
  };
  return world;
}

export type World = ReturnType<typeof createWorld>;
