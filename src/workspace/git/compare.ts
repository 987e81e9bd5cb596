import type { Blend, ChangedFile } from "../../process/evidence/facts.js";
import type { Mirror } from "./mirror.js";
import type { Objects } from "./objects.js";
import { diff, edit, withFiles } from "./trees.js";

const STATUS: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** How two commits differ, with renames found. */
export async function compare(mirror: Mirror, from: string, to: string): Promise<ChangedFile[]> {
  const args = ["diff-tree", "-r", "-z", "-M", "-l5000", "--raw", "--numstat", "--end-of-options", from, to];
  // Git gives a raw entry for every file, and then the counts of every file, in the same order.
  const parts = (await mirror.git.run(args)).split("\0").reverse();
  const next = () => parts.pop() ?? "";
  const files: ChangedFile[] = [];
  while (parts.at(-1)?.startsWith(":")) {
    const status = STATUS[next().split(" ").at(-1)?.charAt(0) ?? ""] ?? "modified";
    const old = status === "renamed" ? { from: next() } : {};
    files.push({ ...old, path: next(), status, added: null, removed: null });
  }
  for (const file of files) {
    const [added, removed] = next().split("\t");
    if (file.from) parts.splice(-2);
    if (added !== "-") Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
}

/** A commit that is never pushed. It is the same for the same blend. */
export async function blend(objects: Objects, commit: string, other: string, { paths, texts }: Blend): Promise<string> {
  const wanted = new Set(paths);
  const taken = (await diff(objects, commit, other)).filter(({ path }) => wanted.has(path));
  return objects.privateCommit(await withFiles(objects, await edit(objects, commit, taken), texts), [commit]);
}
