import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { itemPaths, mirrorPath } from "../../src/workspace/layout.js";
import { createSandbox } from "../../src/workspace/sandbox.js";
import { createWorkspaces } from "../../src/workspace/workspace.js";
import { scratch, write } from "../support/scratch.js";

export const signal = new AbortController().signal;
const GUARDED = [".github/workflows/**", ".the-loop/**"];

/** A repository, and an item's workspace on it. Each use of `ws` is a new Workspace, as after a restart. */
export function world(files: Record<string, string> = { "a.txt": "one\n" }, options = {}) {
  const { kind = "none", aside, instructions, testMinutes = 1, path, site = {} } = options as Record<string, never>;
  const s = scratch();
  if (path) s.env.PATH = `${path}:${s.env.PATH}`;
  const repo = s.repo(files);
  const sandbox = createSandbox(
    { kind, read: [], passEnv: [], allowedDomains: [] },
    { home: s.home, env: s.env, secretEnv: [] },
  );
  const remote: { url: string; authorization?: string } = { url: repo };
  const open = (item = "local:shop#1") =>
    createWorkspaces({ home: s.home, env: s.env, sandbox, testMinutes })({
      item,
      repo: "local:shop",
      aside,
      ...(site as object),
      instructions,
      remote: async () => remote,
    });
  const paths = itemPaths(s.home, "local:shop#1");
  const mirror = mirrorPath(s.home, "local:shop");
  const head = async (branch = "main") => (await open().fetch([`refs/heads/${branch}`]))[0];
  return {
    ...s,
    repo,
    newRepo: s.repo,
    remote,
    sandbox,
    paths,
    mirror,
    open,
    head,
    get ws() {
      return open();
    },
    begin: async (start = {}) =>
      open().begin(
        { tip: start.tip ?? { commit: await head() }, branch: "the-loop/issue-1", files: {}, setup: null, ...start },
        signal,
      ),
    capture: (guarded = GUARDED) => open().capture("Do the work", guarded),
    edit: (changes) => write(paths.checkout, changes),
    seen: (name) => (existsSync(join(paths.checkout, name)) ? readFileSync(join(paths.checkout, name), "utf8") : null),
    inMirror: (...args) => s.git(mirror, ...args),
    filesOf: (commit) => s.git(mirror, "ls-tree", "-r", "-z", "--name-only", commit).split("\0").filter(Boolean),
  };
}
