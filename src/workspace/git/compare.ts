import type { Blend, ChangedFile } from "../../process/evidence/facts.js";
import { changedFiles } from "./file-diff.js";
import type { Mirror } from "./mirror.js";
import type { Objects } from "./objects.js";
import { diff, edit, withFiles } from "./trees.js";

/** How two commits differ, with renames found. */
export async function compare(mirror: Mirror, from: string, to: string): Promise<ChangedFile[]> {
  const files = await changedFiles(mirror, from, to);
  return files.map(({ oldPath, path, status, added, removed }) => ({
    ...(oldPath && { from: oldPath }),
    path,
    status,
    added,
    removed,
  }));
}

/** A commit that is never pushed. It is the same for the same blend. */
export async function blend(objects: Objects, commit: string, other: string, { paths, texts }: Blend): Promise<string> {
  const wanted = new Set(paths);
  const taken = (await diff(objects, commit, other)).filter(({ path }) => wanted.has(path));
  return objects.privateCommit(await withFiles(objects, await edit(objects, commit, taken), texts), [commit]);
}
