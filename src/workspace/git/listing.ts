import { setImmediate } from "node:timers/promises";
import type { Mirror } from "./mirror.js";
import { type Change, toText } from "./trees.js";

/** A file, a link or a submodule. */
export type Listed = Pick<Change, "path" | "bytes"> & { mode: string; oid: string };

/** Visits all that a tree holds, at any depth. It goes a piece at a time, so a huge tree holds up nothing else. */
export async function visitTree(mirror: Mirror, tree: string, visit: (entry: Listed) => void): Promise<void> {
  let unfinished = "";
  for await (const chunk of mirror.git.stream(["ls-tree", "-r", "-z", "--end-of-options", tree])) {
    const lines = (unfinished + chunk.toString("latin1")).split("\0");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const tab = line.indexOf("\t");
      const bytes = line.slice(tab + 1);
      const path = /[\x80-\xff]/.test(bytes) ? toText(bytes) : bytes;
      visit({ mode: line.slice(0, 6), oid: line.slice(tab - 40, tab), path, bytes });
    }
    await setImmediate();
  }
}
