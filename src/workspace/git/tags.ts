import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Mirror } from "./mirror.js";

/** The mirror keeps all its tags in `packed-refs`, so that a checkout gets them by a copy of that file's lines. */

export const ALL_TAGS = "+refs/tags/*:refs/tags/*";

function looseTags({ path }: Mirror): string[] {
  const folder = join(path, "refs", "tags");
  return existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name))
    : [];
}

/** The locks that a git which was killed may have left. */
export function unlockTags(mirror: Mirror): void {
  const packed = ["packed-refs.lock", "packed-refs.new"].map((name) => join(mirror.path, name));
  for (const lock of [...packed, ...looseTags(mirror).filter((path) => path.endsWith(".lock"))])
    rmSync(lock, { force: true });
}

export async function packTags(mirror: Mirror): Promise<void> {
  if (looseTags(mirror).length > 0) await mirror.git.run(["pack-refs"]);
}

/** One line for each tag, as `packed-refs` has it. */
export function tagLines({ path }: Mirror): Buffer {
  const file = join(path, "packed-refs");
  // A tag's name need not be UTF-8.
  const lines = existsSync(file) ? readFileSync(file, "latin1").match(/^\w+ refs\/tags\/.*\n/gm) : null;
  return Buffer.from(lines?.join("") ?? "", "latin1");
}
