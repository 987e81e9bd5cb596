import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, rmdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Caps, MB, mostThreads } from "./caps.js";

export interface Cgroup {
  /** `argv`, after a step that moves it into the group. */
  enter(argv: string[]): string[];
  ranOutOfMemory(): boolean;
  remove(): void;
}

/** The cgroup v2 folder above this process's own, if the machine has handed it to this user, as a systemd login does. */
export function delegatedCgroup(): string | null {
  try {
    const [, own] = /^0::(\/.+)$/m.exec(readFileSync("/proc/self/cgroup", "utf8")) ?? [];
    const parent = dirname(`/sys/fs/cgroup${own}`);
    const controllers = readFileSync(join(parent, "cgroup.subtree_control"), "utf8").trim().split(" ");
    // Root owns every group, whether or not it was handed one.
    const isOurs = process.getuid?.() !== 0 && statSync(parent).uid === process.getuid?.();
    return isOurs && ["memory", "pids"].every((name) => controllers.includes(name)) ? parent : null;
  } catch {
    return null;
  }
}

/** A group under `parent` in which the kernel keeps the caps. Null if it cannot be made: the watchdog keeps them anyway. */
export function createCgroup(parent: string, { memoryMb, processes }: Caps): Cgroup | null {
  if (!memoryMb && !processes) return null;
  const folder = join(parent, `the-loop-${randomUUID()}`);
  const remove = () => {
    try {
      rmdirSync(folder);
    } catch {
      // An empty group holds nothing, and goes with the login.
    }
  };
  try {
    mkdirSync(folder);
    if (memoryMb) writeFileSync(join(folder, "memory.max"), String(memoryMb * MB));
    if (processes) writeFileSync(join(folder, "pids.max"), String(mostThreads(processes)));
  } catch {
    remove();
    return null;
  }
  return {
    enter: (argv) => [
      "/bin/sh",
      "-c",
      '{ echo $$ >"$0"; } 2>/dev/null; exec "$@"',
      join(folder, "cgroup.procs"),
      ...argv,
    ],
    ranOutOfMemory() {
      try {
        return /^oom_kill [1-9]/m.test(readFileSync(join(folder, "memory.events"), "utf8"));
      } catch {
        return false;
      }
    },
    remove,
  };
}
