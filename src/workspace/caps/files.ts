import { statfsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { outputOf } from "../disk.js";

/** Files come and go while they are counted, so what was printed counts whatever the exit code. */
const printed = async (program: string, args: string[]) => (await outputOf(program, args)).out;

export function freeBytes(folder: string): number {
  try {
    const { bavail, bsize } = statfsSync(folder);
    return bavail * bsize;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

export async function bytesOnDisk(folders: string[]): Promise<number> {
  const [, kilobytes = 0] = /(\d+)\s+\S+\n$/.exec(await printed("du", ["-skc", ...folders])) ?? [];
  return Number(kilobytes) * 1024;
}

/** What the files that changed since `time` take on disk, and those of 1 MB or more, largest first. */
export async function writtenSince(folders: string[], time: number) {
  const large = ["-size", "+1023k", "-printf", "%k %p\\0"];
  const changed = ["-type", "f", "-newerct", `@${time / 1000}`];
  const found = await printed("find", [...folders, ...changed, "(", ...large, "-o", "-printf", "%k \\0", ")"]);
  const files = [...found.matchAll(/(\d+) ([^\0]*)\0/g)].map(([, kilobytes, path = ""]) => ({
    path,
    bytes: Number(kilobytes) * 1024,
  }));
  return {
    bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
    large: files.filter(({ path }) => path).sort((a, b) => b.bytes - a.bytes),
  };
}

/** Frees most of what was written since `time`, and keeps small files, such as sources. Nothing may still run there. */
export async function deleteLargest(folders: string[], time: number): Promise<string[]> {
  const { bytes, large } = await writtenSince(folders, time);
  const deleted: string[] = [];
  let left = bytes;
  for (const file of large) {
    if (left < bytes / 10) break;
    await rm(file.path, { force: true }).then(
      () => deleted.push(file.path),
      () => {},
    );
    left -= file.bytes;
  }
  return deleted;
}
