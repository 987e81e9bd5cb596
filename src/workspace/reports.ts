import type { Dirent } from "node:fs";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { REPORT_LIMIT_MB, type ReportFile } from "../process/evidence/facts.js";

/** The files that match, with no link followed: the folder is an agent's work, and this runs outside the sandbox. */
async function matching(root: string, glob: string): Promise<{ path: string; entry: Dirent }[]> {
  const matches = picomatch(glob, { dot: true });
  const { base } = picomatch.scan(glob);
  const leadsThere = (path: string) => `${base}/`.startsWith(`${path}/`);
  const mayHold = (path: string) =>
    (!base || path.startsWith(`${base}/`)) && !/(^|\/)(\.git|node_modules)$/.test(path) && glob.includes("/");

  async function walk(folder: string): Promise<{ path: string; entry: Dirent }[]> {
    const found = [];
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) found.push(...(matches(path) ? [{ path, entry }] : []));
      else if (leadsThere(path) || mayHold(path)) found.push(...(await walk(path)));
    }
    return found;
  }
  return walk("");
}

/** So that a report which was committed, or written by the set-up, is not taken for the tests' own. */
export async function deleteReports(root: string, glob: string): Promise<void> {
  for (const { path } of await matching(root, glob)) await rm(join(root, path), { force: true });
}

export async function readReports(root: string, glob: string): Promise<ReportFile[]> {
  const files: ReportFile[] = [];
  let room = REPORT_LIMIT_MB * 1024 * 1024;
  for (const { path, entry } of await matching(root, glob)) {
    if (!entry.isFile()) continue;
    const { size } = await stat(join(root, path));
    const fits = size <= room;
    if (fits) room -= size;
    const text = fits ? await readFile(join(root, path), "utf8").catch(() => "") : null;
    // Some runners name a test by its file's whole path, which differs from one copy to the next.
    files.push({ path, text: text?.replaceAll(`${root}/`, "") ?? null });
  }
  return files;
}
