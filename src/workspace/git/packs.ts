import { buffer } from "node:stream/consumers";
import { failure, outcomeOf } from "./git.js";
import type { Mirror } from "./mirror.js";

/** Whether the mirror has the commit with all its history and files. */
export async function hasWhole(mirror: Mirror, commit: string): Promise<boolean> {
  if (!mirror.exists()) return false;
  const args = ["rev-list", "--objects", "--quiet", "--stdin", "--not", "--all"];
  return (await mirror.git.attempt(args, { input: `${commit}\n` })).code === 0;
}

/** The objects of `tips` that `known` do not hold. */
export function pack(mirror: Mirror, tips: string[], known: string[]): Promise<Buffer> {
  const input = [...tips, ...known.map((commit) => `^${commit}`), ""].join("\n");
  return buffer(mirror.git.stream(["pack-objects", "--revs", "--quiet", "--stdout"], { input }));
}

export async function unpack(mirror: Mirror, parts: AsyncIterable<Buffer>): Promise<void> {
  const args = ["unpack-objects", "-q"];
  const child = mirror.git.start(args);
  // Git ends at the pack's last byte, without waiting for the end of its input, which a pipeline takes for a failure.
  async function feed() {
    for await (const part of parts) await new Promise((written) => child.stdin.write(part, written));
  }
  const [outcome] = await Promise.all([outcomeOf(child), feed().finally(() => child.stdin.end())]);
  if (outcome.code !== 0) throw failure(args, outcome);
}
