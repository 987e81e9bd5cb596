import type { Changes } from "../../engine/review-view.js";
import { fields } from "./git.js";
import type { Mirror } from "./mirror.js";
import { type Entry, MODE, type Objects } from "./objects.js";
import { entryAt, FILE_LIMIT } from "./trees.js";

type ChangedFile = Changes["files"][number];

const MODES: Record<string, ChangedFile["mode"]> = {
  [MODE.file]: "file",
  [MODE.program]: "executable",
  [MODE.link]: "link",
  [MODE.submodule]: "submodule",
};
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** Every file that differs, with renames found. */
export async function changedFiles(mirror: Mirror, from: string, to: string): Promise<ChangedFile[]> {
  const args = ["diff-tree", "-r", "-z", "-M", "-l5000", "--raw", "--numstat", "--end-of-options", from, to];
  const parts = fields(await mirror.git.run(args)).reverse();
  const files: Omit<ChangedFile, "added" | "removed">[] = [];
  // Git gives each file's modes and names first, and then, in the same order, each file's counts and names.
  while (parts.at(-1)?.startsWith(":")) {
    const [oldMode = "", mode = "", , , letter = ""] = parts.pop()?.slice(1).split(" ") ?? [];
    const status = STATUSES[letter.charAt(0)] ?? "modified";
    const oldPath = (status === "renamed" && parts.pop()) || null;
    files.push({
      path: parts.pop() ?? "",
      oldPath,
      status,
      oldMode: MODES[oldMode] ?? null,
      mode: MODES[mode] ?? null,
    });
  }
  return files.map((file) => {
    const [added = null, removed = null] = (parts.pop() ?? "")
      .split("\t", 2)
      .map((n) => (n === "-" ? null : Number(n)));
    if (file.oldPath) parts.length -= 2;
    return { ...file, added, removed };
  });
}

/** A link's content is its target, and a submodule's is its commit. Null if it is too large to show. */
async function blobOf(objects: Objects, entry: Entry | null): Promise<string | null> {
  if (!entry || entry.mode === MODE.folder) return objects.write("blob", Buffer.alloc(0));
  if (entry.mode === MODE.submodule) return objects.write("blob", Buffer.from(`${entry.oid}\n`));
  return (await objects.blob(entry.oid, FILE_LIMIT)) && entry.oid;
}

/** One file's unified diff, whole, or null if either side is over 5 MB. No attribute of the repository's can hide it. */
export function fileDiff(mirror: Mirror, from: string, to: string, file: { path: string; oldPath?: string }) {
  return mirror.withObjects(async (objects) => {
    const before = await blobOf(objects, await entryAt(objects, from, file.oldPath ?? file.path));
    const after = await blobOf(objects, await entryAt(objects, to, file.path));
    if (!before || !after) return null;
    const plainly = ["--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/", "-U3"];
    const patch = await mirror.git.run(["diff", ...plainly, before, after], {
      config: [["diff.suppressBlankEmpty", "false"]],
    });
    return patch && `${patch}\n`;
  });
}
