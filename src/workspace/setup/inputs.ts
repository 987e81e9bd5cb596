import type { Mirror } from "../git/mirror.js";
import { MODE, type Objects } from "../git/objects.js";
import { type Edit, edit, FILE_LIMIT, toBytes } from "../git/trees.js";
import { buildsOnInstall } from "./install-scripts.js";

const EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

/** The files of a tree that `commands.setupInputs` names. */
export type Inputs = { path: string; mode: string; oid: string }[];

async function listInputs(mirror: Mirror, tree: string, globs: string[]): Promise<Inputs> {
  const pathspecs = globs.map((glob) => `:(top,glob)${glob}`);
  const listed = await mirror.git.run(["diff-tree", "-r", "-z", EMPTY_TREE, tree, "--", ...pathspecs]);
  return [...listed.matchAll(/:\d+ (\d+) \w+ (\w+) A\0([^\0]+)\0/g)].map(([, mode = "", oid = "", path = ""]) => ({
    path,
    mode,
    oid,
  }));
}

/** Null where the files that are named cannot be all that decides the set-up, so that the whole tree must. */
export async function inputsOf(
  mirror: Mirror,
  objects: Objects,
  tree: string,
  { command, globs }: { command: string; globs: string[] },
): Promise<Inputs | null> {
  const inputs = globs.length > 0 ? await listInputs(mirror, tree, globs) : [];
  // A link stays the same when the file that it leads to changes.
  if (inputs.length === 0 || inputs.some(({ mode }) => mode === MODE.link)) return null;
  // The list was right when it was written, but anyone can add a script later.
  const manifests = inputs.filter(({ path }) => /(^|\/)package\.json$/.test(path));
  const texts = await Promise.all(manifests.map(({ oid }) => objects.blob(oid, FILE_LIMIT)));
  return texts.some((text) => buildsOnInstall(text?.toString() ?? "", command)) ? null : inputs;
}

/** The tree of `base`, with `inputs` in place of its own. */
export async function withInputs(
  mirror: Mirror,
  objects: Objects,
  base: string,
  globs: string[],
  inputs: Inputs,
): Promise<string> {
  const edits = new Map<string, Edit["to"]>((await listInputs(mirror, base, globs)).map(({ path }) => [path, null]));
  for (const { path, mode, oid } of inputs) edits.set(path, { mode, oid });
  return edit(
    objects,
    base,
    [...edits].map(([path, to]) => ({ bytes: toBytes(path), to })),
  );
}
