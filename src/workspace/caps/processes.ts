import { readdirSync, readFileSync, statfsSync } from "node:fs";

/** A process may end at any moment, and then uses nothing. */
function unlessGone<T>(look: () => T, gone: T): T {
  try {
    return look();
  } catch {
    return gone;
  }
}

const procFile = (path: string) => unlessGone(() => readFileSync(`/proc/${path}`, "latin1"), "");

/** The process and its descendants, parents first. It stops looking once it has more than `most`. */
export function processTree(root: number, most: number): string[] {
  const found = [String(root)];
  for (const pid of found) {
    if (found.length > most) break;
    for (const thread of unlessGone(() => readdirSync(`/proc/${pid}/task`), [])) {
      for (const child of procFile(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []) found.push(child);
    }
  }
  return found;
}

const bytesIn = (text: string, fields: RegExp) =>
  [...text.matchAll(fields)].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) * 1024, 0);

/** Whether the processes hold more memory than `bytes`, apart from files that the kernel can drop. */
export function holdMoreThan(pids: string[], bytes: number): boolean {
  const resident = (pid: string) => bytesIn(procFile(`${pid}/status`), /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm);
  // This counts a page that several of them share only once, but is slow to read.
  const share = (pid: string) =>
    bytesIn(procFile(`${pid}/smaps_rollup`), /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)/gm) || resident(pid);
  return [resident, share].every((measure) => pids.reduce((sum, pid) => sum + measure(pid), 0) > bytes);
}

/** What is written to the file systems of `size` bytes that this process sees. One of another size is the machine's. */
export const tmpfsUsed = (pid: string, size: number): number =>
  ["", "tmp", "dev/shm"]
    .map((folder) => unlessGone(() => statfsSync(`/proc/${pid}/root/${folder}`), null))
    .reduce((sum, fs) => sum + (fs && fs.blocks * fs.bsize === size ? size - fs.bfree * fs.bsize : 0), 0);
