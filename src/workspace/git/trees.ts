import { posix } from "node:path";
import { LoopError } from "../../errors.js";
import { words } from "../words.js";
import { type Entry, MODE, type Objects, type Tree } from "./objects.js";

export const FILE_LIMIT = 5 * 1024 * 1024;
const LINKS_FOLLOWED = 40;

/** A path as a tree holds it, one character for each byte. */
export const toBytes = (path: string): string => Buffer.from(path).toString("latin1");
export const toText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

export interface Change {
  path: string;
  bytes: string;
  from: Entry | null;
  to: Entry | null;
}
export type Edit = Pick<Change, "bytes" | "to">;

export const same = (a: Entry | null, b: Entry | null): boolean => a?.oid === b?.oid && a?.mode === b?.mode;
const folderOf = (entry: Entry | null | undefined) => (entry?.mode === MODE.folder ? entry.oid : null);
export const isFile = (entry: Entry | null): entry is Entry => entry?.mode.startsWith("100") ?? false;
const open = async (objects: Objects, oid: string | null): Promise<Tree> => (oid ? objects.tree(oid) : new Map());
export const segments = (path: string): string[] => path.split("/").filter((name) => name && name !== ".");

/** No link is followed. */
export async function entryAt(objects: Objects, root: string, path: string): Promise<Entry | null> {
  let entry: Entry | null = { mode: MODE.folder, oid: root };
  for (const name of segments(toBytes(path))) entry = (await open(objects, folderOf(entry))).get(name) ?? null;
  return entry;
}

export async function resolve(objects: Objects, root: string, path: string): Promise<string | null> {
  if (path.startsWith("/")) return null;
  const ahead = segments(path);
  const behind: string[] = [];
  let links = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name.toLowerCase() === ".git") return null;
    if (name === "..") {
      if (behind.pop() === undefined) return null;
      continue;
    }
    const entry = await entryAt(objects, root, [...behind, name].join("/"));
    if (entry?.mode !== MODE.link) {
      behind.push(name);
      continue;
    }
    const target = (await objects.blob(entry.oid, 4096))?.toString();
    if (!target || target.startsWith("/") || ++links > LINKS_FOLLOWED) return null;
    ahead.unshift(...segments(target));
  }
  return behind.join("/");
}

export async function follow(objects: Objects, root: string, path: string): Promise<Entry | null> {
  const resolved = await resolve(objects, root, path);
  return resolved === null ? null : entryAt(objects, root, resolved);
}

export async function readText(objects: Objects, root: string, path: string): Promise<string | null> {
  const entry = await follow(objects, root, path);
  if (!isFile(entry)) return null;
  const blob = await objects.blob(entry.oid, FILE_LIMIT);
  if (!blob) throw new LoopError("refused", words.tooLarge(path));
  return blob.toString();
}

/** The files, links and submodules that differ. From null, that is all of them. */
export async function diff(objects: Objects, from: string | null, to: string | null, prefix = ""): Promise<Change[]> {
  if (from === to) return [];
  const [before, after] = await Promise.all([open(objects, from), open(objects, to)]);
  const leaf = (entry: Entry | undefined) => (entry && !folderOf(entry) ? entry : null);
  const found: (Change | Promise<Change[]>)[] = [];
  for (const name of [...new Set([...before.keys(), ...after.keys()])].sort()) {
    const [was, is, bytes] = [before.get(name), after.get(name), prefix + name];
    if (!same(leaf(was), leaf(is))) found.push({ path: toText(bytes), bytes, from: leaf(was), to: leaf(is) });
    if (folderOf(was) !== folderOf(is)) found.push(diff(objects, folderOf(was), folderOf(is), `${bytes}/`));
  }
  return (await Promise.all(found)).flat();
}

async function rewrite(objects: Objects, oid: string | null, edits: Edit[]): Promise<Tree> {
  const tree = new Map(await open(objects, oid));
  const deeper = new Map<string, Edit[]>();
  const placed = new Set<string>();
  for (const { bytes, to } of edits) {
    const [name = "", ...rest] = bytes.split("/");
    if (rest.length) {
      if (!deeper.has(name)) deeper.set(name, []);
      deeper.get(name)?.push({ bytes: rest.join("/"), to });
    } else if (to) {
      tree.set(name, to);
      placed.add(name);
    } else tree.delete(name);
  }
  for (const [name, inner] of deeper) {
    if (placed.has(name)) continue;
    const folder = folderOf(tree.get(name));
    const made = await rewrite(objects, folder, inner);
    if (made.size) tree.set(name, { mode: MODE.folder, oid: objects.writeTree(made) });
    else if (folder) tree.delete(name);
  }
  return tree;
}

/** The tree with these entries set or removed. A folder that is left empty goes too. */
export async function edit(objects: Objects, root: string, edits: Edit[]): Promise<string> {
  return edits.length ? objects.writeTree(await rewrite(objects, root, edits)) : objects.treeOf(root);
}

/** The tree with `folder` as `source` has it, or without it when that is null. */
export async function withFolderOf(
  objects: Objects,
  root: string,
  folder: string,
  source: string | null,
): Promise<string> {
  const to = source ? await entryAt(objects, source, folder) : null;
  return edit(objects, root, [{ bytes: segments(toBytes(folder)).join("/"), to }]);
}

/** The tree with these files in it. A link to a folder is followed, and a link in a file's own place is replaced. */
export async function withFiles(objects: Objects, root: string, files: Record<string, string>): Promise<string> {
  const edits = Object.entries(files).map(async ([given, text]): Promise<Edit> => {
    const folder = await resolve(objects, root, posix.dirname(given));
    const name = posix.basename(given);
    if (folder === null || /^(\.{0,2}|\.git)$/i.test(name) || given.includes("\0")) {
      throw new LoopError("refused", words.outside(given));
    }
    const path = posix.join(folder, name);
    const mode = (await entryAt(objects, root, path))?.mode === MODE.program ? MODE.program : MODE.file;
    return { bytes: toBytes(path), to: { mode, oid: objects.write("blob", Buffer.from(text)) } };
  });
  return edit(objects, root, await Promise.all(edits));
}
