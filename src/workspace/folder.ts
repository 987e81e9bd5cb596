import { randomUUID } from "node:crypto";
import { cp, lstat, mkdir, readdir, readFile, readlink, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { Folder } from "../engine/ports/workspace.js";
import { LoopError } from "../errors.js";
import { STATE_FILE } from "../process/state-file.js";
import { isLocal, isRepository } from "./git/address.js";
import type { Config, GitOptions } from "./git/git.js";
import type { Mirror } from "./git/mirror.js";
import { fetchRefs } from "./git/remote.js";
import { FILE_LIMIT } from "./git/trees.js";
import { real, within } from "./paths.js";
import { words } from "./words.js";

/** Where a path leads, even through a link to something that is not there. Null for a circle of links. */
async function destination(path: string, links = 0): Promise<string | null> {
  const found = real(path);
  if (found || links > 40) return found;
  const parent = await destination(dirname(path), links);
  if (!parent) return null;
  const place = join(parent, basename(path));
  const isLink = (await lstat(place).catch(() => null))?.isSymbolicLink();
  return isLink ? destination(resolve(parent, await readlink(place)), links + 1) : place;
}

export function openFolder(mirror: Mirror, root: string): Folder {
  const git = mirror.git.in(root);

  async function inside(path: string): Promise<string | null> {
    const top = real(root) ?? root;
    const place = await destination(resolve(top, path));
    return place && within(place, top) && !/(^|\/)\.git(\/|$)/i.test(relative(top, place)) ? place : null;
  }

  async function read(path: string): Promise<string | null> {
    const place = await inside(path);
    const found = place ? await stat(place).catch(() => null) : null;
    if (!place || !found?.isFile()) return null;
    if (found.size > FILE_LIMIT) throw new LoopError("refused", words.tooLarge(path));
    return readFile(place, "utf8");
  }

  /** The gates read these, and the state file, whatever `.gitignore` says. */
  async function addSpecPages(options: GitOptions): Promise<void> {
    const { specs } = mirror.site;
    const names = specs ? await readdir(join(root, specs)).catch(() => []) : [];
    const pages = names.filter((name) => name.endsWith(".md") || name === STATE_FILE).map((name) => `${specs}/${name}`);
    if (pages.length > 0) await git.run(["--literal-pathspecs", "add", "--force", "--", ...pages], options);
  }

  return {
    async isSite() {
      const { url } = await mirror.site.remote();
      if (isLocal(url)) {
        // Every worktree of a repository shares this folder.
        const [ours, theirs] = await Promise.all(
          [git, git.in(url)].map((at) => at.attempt(["rev-parse", "--path-format=absolute", "--git-common-dir"])),
        );
        return ours?.code === 0 && ours.out === theirs?.out;
      }
      const { out } = await git.attempt(["config", "remote.origin.url"]);
      return isRepository(out.trim(), url, mirror.site.repo);
    },
    holds: async (path) => (await inside(path)) !== null,
    read: async (paths) => Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await read(path)]))),
    async write(files) {
      const places = Object.entries(files).map(async ([path, text]) => {
        const place = await inside(path);
        if (!place) throw new LoopError("refused", words.outside(path));
        return { place, text };
      });
      for (const { place, text } of await Promise.all(places)) {
        await mkdir(dirname(place), { recursive: true });
        await writeFile(place, text);
      }
    },
    async snapshot() {
      const found = await git.attempt([
        "rev-parse",
        "--path-format=absolute",
        "--show-toplevel",
        "--git-path",
        "index",
      ]);
      const [top = "", index = ""] = found.out.split("\n");
      const [head] = found.code === 0 ? await fetchRefs(mirror, { url: top }, ["HEAD"]) : [];
      if (!head) throw new LoopError("refused", words.notRepository(root));
      // A copy of the index spares hashing every file, and new objects go straight to the mirror.
      const copy = join(mirror.path, `index-${randomUUID()}`);
      const env = { GIT_INDEX_FILE: copy, GIT_OBJECT_DIRECTORY: join(mirror.path, "objects") };
      const config: Config = [["core.splitIndex", "false"]];
      try {
        await cp(index, copy, { preserveTimestamps: true }).catch(() => {});
        await git.run(["read-tree", "--reset", head], { env, config });
        await git.run(["add", "--all"], { env, config });
        await addSpecPages({ env, config });
        const tree = await git.run(["write-tree"], { env, config });
        return await mirror.withObjects(async (objects) =>
          tree === (await objects.treeOf(head)) ? head : objects.privateCommit(tree, [head]),
        );
      } finally {
        await rm(copy, { force: true });
      }
    },
    branch: async () => (await git.ask(["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "") ?? null,
  };
}
