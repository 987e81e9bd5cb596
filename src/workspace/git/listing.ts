import { setImmediate } from "node:timers/promises";
import { failure, tail } from "./git.js";
import type { Mirror } from "./mirror.js";
import { type Change, toText } from "./trees.js";

/** A file, a link or a submodule. */
export type Listed = Pick<Change, "path" | "bytes"> & { mode: string; oid: string };

/** Visits all that a tree holds, at any depth. It goes a piece at a time, so a huge tree holds up nothing else. */
export async function visitTree(mirror: Mirror, tree: string, visit: (entry: Listed) => void): Promise<void> {
  const args = ["ls-tree", "-r", "-z", "--end-of-options", tree];
  const child = mirror.git.start(args);
  const exited = new Promise<number | null>((resolve) => child.on("close", resolve).on("error", () => resolve(null)));
  const said = tail(child.stderr, 4000);
  let unfinished = "";
  for await (const text of child.stdout.setEncoding("latin1")) {
    const lines = (unfinished + text).split("\0");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const tab = line.indexOf("\t");
      const bytes = line.slice(tab + 1);
      const path = /[\x80-\xff]/.test(bytes) ? toText(bytes) : bytes;
      visit({ mode: line.slice(0, 6), oid: line.slice(tab - 40, tab), path, bytes });
    }
    await setImmediate();
  }
  const code = await exited;
  if (code !== 0) throw failure(args, { code, out: "", said: await said });
}
