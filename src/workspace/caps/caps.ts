import { release } from "node:os";

/** What one sandbox may use. Null is no cap. */
export interface Caps {
  memoryMb: number | null;
  diskMb: number | null;
  processes: number | null;
}

export const NO_CAPS: Caps = { memoryMb: null, diskMb: null, processes: null };
export const MB = 2 ** 20;

/** The kernel counts threads too, so its own limit is set well above the cap. It stops a flood between two looks. */
export const mostThreads = (processes: number): number => 4 * processes + 1024;

/** The size of each file system in a sandbox that lives in memory. Null leaves it to the kernel. */
export function tmpfsBytes({ memoryMb, diskMb }: Caps): number | null {
  const set = [memoryMb, diskMb].filter((megabytes) => megabytes !== null);
  return set.length ? Math.min(...set) * MB : null;
}

/** `command`, under the limits that the kernel keeps for a process and its children. */
export function withLimits(command: string[], { diskMb, processes }: Caps): string[] {
  // Before 5.14, or outside a user namespace of the sandbox's own, every process of the operator's would count.
  const countsAlone = process.platform === "linux" && release().localeCompare("5.14", "en", { numeric: true }) >= 0;
  const threads = countsAlone && processes ? mostThreads(processes) : null;
  const limits = [
    diskMb && `ulimit -f ${((diskMb + 1) * MB) / 512}`,
    threads && `read -r _ _ ids </proc/self/uid_map; [ "$ids" != 1 ] || ulimit -u ${threads} || ulimit -p ${threads}`,
  ].filter(Boolean);
  if (limits.length === 0) return command;
  return ["/bin/sh", "-c", `{ ${limits.join("; ")}; } 2>/dev/null; exec "$@"`, "sh", ...command];
}
