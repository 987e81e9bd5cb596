import { relative } from "node:path";
import type { Started } from "../sandbox/process-tree.js";
import type { SandboxSpec } from "../sandbox/spec.js";
import { type Caps, MB, tmpfsBytes } from "./caps.js";
import type { Cgroup } from "./cgroup.js";
import { bytesOnDisk, deleteLargest, freeBytes, writtenSince } from "./files.js";
import { holdMoreThan, processTree, tmpfsUsed } from "./processes.js";
import { words } from "./words.js";

const LOOK_EVERY_MS = 200;
/** Counting files may take this share of the time. */
const COUNTING_SHARE = 0.05;
/** The sandbox's own: bubblewrap, and its first process inside. */
const OWN_PROCESSES = 2;
const NEARLY_FULL_BYTES = 256 * MB;

/**
 * Ends a sandbox that goes over a cap, or that fills the disk with or without one. The function that it returns
 * looks once more, and gives the cause in words; null if there is none.
 */
export function watchCaps(started: Started, spec: SandboxSpec, caps: Caps, cgroup: Cgroup | null) {
  const { child } = started;
  const { memoryMb, diskMb, processes } = caps;
  const folders = [...spec.write, spec.home];
  const began = Date.now();
  const freeAtStart = freeBytes(spec.cwd);
  let inMemory = 0;
  let stopped: Promise<string> | undefined;

  async function stop(cause: string, freesDisk: boolean): Promise<string> {
    await started.kill();
    // Left there, they would keep the disk full for other items, or be saved on the branch.
    const deleted = freesDisk ? await deleteLargest(folders, began) : [];
    return deleted.length ? `${cause} ${words.deleted(deleted.map((path) => relative(spec.cwd, path)))}` : cause;
  }

  function lookAtProcesses(): void {
    if (memoryMb && cgroup?.ranOutOfMemory()) stopped ??= stop(words.memory(memoryMb), false);
    const isRunning = child.exitCode === null && child.signalCode === null;
    if (!child.pid || !isRunning || !(memoryMb || diskMb || processes)) return;
    const most = (processes ?? Number.POSITIVE_INFINITY) + OWN_PROCESSES;
    const pids = processTree(child.pid, most);
    const size = tmpfsBytes(caps);
    inMemory = size && pids[1] ? tmpfsUsed(pids[1], size) : 0;
    if (processes && pids.length > most) stopped ??= stop(words.processes(processes), false);
    else if (diskMb && inMemory >= diskMb * MB) stopped ??= stop(words.disk(diskMb), false);
    else if (memoryMb && holdMoreThan(pids, memoryMb * MB - inMemory)) stopped ??= stop(words.memory(memoryMb), false);
  }

  const isNearlyFull = () => freeBytes(spec.cwd) < Math.min(NEARLY_FULL_BYTES, freeAtStart / 20);

  async function lookAtDisk(): Promise<void> {
    if (diskMb && inMemory + (await bytesOnDisk(folders)) > diskMb * MB) stopped ??= stop(words.disk(diskMb), true);
    // Something else may have filled it, so this sandbox is blamed only for having written most of what was free.
    else if (isNearlyFull() && (await writtenSince(folders, began)).bytes > freeAtStart / 2) {
      stopped ??= stop(words.filledDisk, true);
    }
  }

  let countAt = 0;
  const timer = setInterval(async () => {
    if (stopped) return;
    lookAtProcesses();
    const now = Date.now();
    if (now < countAt) return;
    countAt = Number.POSITIVE_INFINITY;
    await lookAtDisk();
    countAt = now + (Date.now() - now) / COUNTING_SHARE;
  }, LOOK_EVERY_MS).unref();
  void started.exited.then(() => {
    clearInterval(timer);
    lookAtProcesses();
    cgroup?.remove();
  });

  return async (): Promise<string | null> => {
    lookAtProcesses();
    if (!stopped) await lookAtDisk();
    return stopped ?? null;
  };
}
