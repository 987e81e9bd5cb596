import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { lstat, mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LoopError } from "../errors.js";

/** The file is whole or absent, whenever the process dies. */
export function writeWhole(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `tmp_${randomUUID()}`);
  writeFileSync(draft, content);
  renameSync(draft, path);
}

/** Runs one of the system's file tools. On a large folder they are faster than Node, and hold up nothing else. */
export const outputOf = (program: string, args: string[]) =>
  new Promise<{ code: number; out: string; said: string }>((resolve) =>
    execFile(program, args, { env: { PATH: process.env.PATH }, maxBuffer: 2 ** 26 }, (error, out, said) =>
      resolve({ code: typeof error?.code === "number" ? error.code : error ? 127 : 0, out, said }),
    ),
  );

/** Also removes folders that were made read-only, as Go does with its modules. */
export async function remove(path: string): Promise<void> {
  const found = await lstat(path).catch(() => null);
  if (!found) return;
  if (found.isDirectory()) {
    if ((await outputOf("rm", ["-rf", path])).code === 0) return;
    await outputOf("chmod", ["-R", "u+rwX", path]);
  }
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Keeps times, modes and links. Where the file system can, the copies share their blocks until they are written. */
export async function copyInto(folder: string, sources: string[]): Promise<void> {
  await mkdir(folder, { recursive: true });
  if (sources.length === 0) return;
  const { code, said } = await outputOf("cp", ["-af", ...sources, folder]);
  if (code !== 0) throw new LoopError("refused", said.slice(0, 500).trim());
}

const queues = new Map<string, Promise<unknown>>();

/** Runs one job at a time for each path. One process holds a home, so a lock file seen by a job is a dead one's. */
export function exclusively<T>(path: string, job: () => Promise<T>): Promise<T> {
  const result = (queues.get(path) ?? Promise.resolve()).then(job);
  const settled: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(path) === settled && queues.delete(path));
  queues.set(path, settled);
  return result;
}
