import { lutimes, mkdir, readdir, readFile, readlink, rm, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { copyInto, remove } from "../disk.js";
import type { Change } from "../git/trees.js";
import { real, within } from "../paths.js";
import { isDownloadsOnly } from "../sandbox/caches.js";
import { resultPaths, type SetupResult, type ToRewrite } from "./results.js";

/** The folders that a set-up writes to. */
export interface Folders {
  checkout: string;
  cache: string;
  home: string;
}

type Files = NonNullable<SetupResult["files"]>;

/** Whether a commit's `changes` to the tree that was set up touch what the set-up wrote. */
export function collides({ paths }: Files, changes: Change[]): boolean {
  // A file system may ignore case.
  const written = paths.map((path) => path.toLowerCase());
  return changes
    .map(({ path }) => path.toLowerCase())
    .some((changed) => written.some((path) => within(changed, path) || within(path, changed)));
}

export async function copyCaches(root: string, to: string, isWanted = (_name: string) => true): Promise<void> {
  const { cache } = resultPaths(root);
  const names = (await readdir(cache)).filter(isWanted);
  // An agent may have left a link in the place of one.
  await Promise.all(names.map((name) => remove(join(to, name))));
  await copyInto(
    to,
    names.map((name) => join(cache, name)),
  );
}

/** Copies a result into a checkout that nothing has run in, and that it does not collide with. */
export async function restore(root: string, files: Files, to: Folders, changes: Change[]): Promise<void> {
  const from = resultPaths(root);
  await remove(to.home);
  await mkdir(to.home, { recursive: true });
  await Promise.all([
    copyInto(to.checkout, [`${from.files}/.`]),
    copyInto(to.home, [`${from.home}/.`]),
    copyCaches(root, to.cache, (name) => !isDownloadsOnly(name)),
  ]);

  const moves = files.madeIn.flatMap((folder) =>
    Object.entries(to).map(([part, path]) => [join(folder, part), real(path) ?? path] as const),
  );
  // The longest first, since one name of the folder may end with the other.
  moves.sort(([a], [b]) => b.length - a.length);
  const moved = (text: string) => moves.reduce((rest, [old, path]) => rest.replaceAll(old, () => path), text);
  const inCheckout = (path: string) => join(to.checkout, path);
  const inHome = (path: string) => join(to.home, path);
  const all = (kind: keyof ToRewrite) => [...files.inCheckout[kind].map(inCheckout), ...files.inHome[kind].map(inHome)];
  for (const path of all("texts")) {
    const [text, { mode }] = await Promise.all([readFile(path, "utf8"), stat(path)]);
    // It may be read-only, or a hard link.
    await rm(path);
    await writeFile(path, moved(text), { mode });
  }
  for (const path of all("links")) {
    const target = moved(await readlink(path));
    await rm(path);
    await symlink(target, path);
  }
  // A build tool that compares times must see that these are newer than anything that the set-up built.
  for (const { path, to: entry } of changes)
    if (entry) await lutimes(inCheckout(path), new Date(), new Date()).catch(() => {});
}
