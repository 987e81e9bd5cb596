import { mkdir, readdir, readFile, readlink, rename, stat } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { type Clone, runScript } from "../checkout/clone.js";
import { PRELUDE } from "../checkout/scripts.js";
import { outputOf, remove } from "../disk.js";
import { fields } from "../git/git.js";
import type { Linked } from "../git/linked.js";
import { FILE_LIMIT } from "../git/trees.js";
import { real } from "../paths.js";
import { isDownloadsOnly } from "../sandbox/caches.js";
import { resultPaths, type SetupResult, type ToRewrite } from "./results.js";

/** Prints what was added to the checkout or changed there. It fails after a change that a copy of those would not repeat. */
const LIST_WRITTEN = `${PRELUDE}
[ -d .git ] && [ ! -L .git ] && [ -z "$(find .git/refs .git/objects -type f ! -name alternates)" ] || exit 1
while [ $# -gt 0 ]; do [ -z "$(git -C "./$1" status --porcelain --ignored)" ] || exit 1; shift 2; done
private_git update-index -q --ignore-submodules --refresh >&2 || :
[ -z "$(private_git diff-files --ignore-submodules --name-only --diff-filter=m)" ] || exit 1
private_git diff-files -z --ignore-submodules --name-only
private_git ls-files -z --others --directory
for part in config hooks info; do [ ! -e .git/$part ] || printf '.git/%s\\0' $part; done
`;

async function writtenPaths(clone: Clone, linked: Linked): Promise<string[] | null> {
  const script = runScript(clone, LIST_WRITTEN, linked, {});
  script.stdin.end();
  script.stderr.resume();
  const [listed, code] = await Promise.all([text(script.stdout), script.exited]);
  const paths = fields(listed).map((path) => path.replace(/\/$/, ""));
  // Python tells that these are current by their source's size, and its time to the second.
  return code === 0 && !listed.includes("\uFFFD") ? paths.filter((path) => basename(path) !== "__pycache__") : null;
}

/** The files and links under `folders` that hold `name`. Null if some could not be read. */
async function mentionsOf(name: string, folders: string[]) {
  const [files, links] = await Promise.all([
    // Python corrects the path in a compiled file when it loads it.
    outputOf("grep", ["-rlF", "--null", "--devices=skip", "--exclude=*.pyc", name, ...folders]),
    outputOf("find", [...folders, "-type", "l", "-lname", `*${name}*`, "-print0"]),
  ]);
  return files.code > 1 || links.code > 0 ? null : { texts: fields(files.out), links: fields(links.out) };
}

/** Null unless each mention of the result's folder is a whole path, in a link or a text file under `folder`. */
async function toRewriteIn(folder: string, name: string, paths: string[]): Promise<ToRewrite | null> {
  const found = await mentionsOf(name, [folder]);
  if (!found) return null;
  const isRewritable = (content: string) =>
    !/[\0\uFFFD]/.test(content) && !paths.reduce((rest, path) => rest.replaceAll(path, ""), content).includes(name);
  for (const path of found.texts)
    if ((await stat(path)).size > FILE_LIMIT || !isRewritable(await readFile(path, "utf8"))) return null;
  for (const path of found.links) if (!isRewritable(await readlink(path))) return null;
  const fromFolder = (path: string) => relative(folder, path);
  return { texts: found.texts.map(fromFolder), links: found.links.map(fromFolder) };
}

/** Deletes the caches that name the result's folder, since they work nowhere else. Gives whether there were any. */
async function deleteBoundCaches(root: string): Promise<boolean> {
  const { cache } = resultPaths(root);
  let hasDeleted = false;
  for (const name of (await readdir(cache)).filter((it) => !isDownloadsOnly(it))) {
    const found = await mentionsOf(basename(root), [join(cache, name)]);
    if (found && found.texts.length + found.links.length === 0) continue;
    await remove(join(cache, name));
    hasDeleted = true;
  }
  return hasDeleted;
}

/** After a set-up has run under `root`, keeps what it wrote and deletes the sources. */
export async function keepFiles(root: string, clone: Clone, linked: Linked): Promise<SetupResult["files"]> {
  const { checkout, privateGitDir, files, home } = resultPaths(root);
  const paths = await writtenPaths(clone, linked);
  await mkdir(files);
  for (const path of paths ?? []) {
    await mkdir(dirname(join(files, path)), { recursive: true });
    await rename(join(checkout, path), join(files, path));
  }
  await Promise.all([checkout, privateGitDir].map(remove));

  const madeIn = [...new Set([root, real(root) ?? root])];
  const named = (...parts: string[]) => madeIn.flatMap((folder) => parts.map((part) => join(folder, part)));
  const [inCheckout, inHome, lostCaches] = await Promise.all([
    toRewriteIn(files, basename(root), named("checkout", "cache", "home")),
    // What is kept in the home and names the checkout may be filed under a hash of that path.
    toRewriteIn(home, basename(root), named("cache", "home")),
    deleteBoundCaches(root),
  ]);
  if (paths && inCheckout && inHome && !lostCaches) return { paths, inCheckout, inHome, madeIn };
  await Promise.all([files, home].map(remove));
  return null;
}
