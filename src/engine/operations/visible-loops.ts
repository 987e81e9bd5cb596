import type { Loop } from "../../process/loop.js";
import type { Caller } from "./caller.js";

/** Gives a function that takes out of `on.repos` what the caller cannot read, and drops a loop that is left with none. */
export async function loopsAsSeenBy(caller: Caller): Promise<(loops: Loop[]) => Loop[]> {
  const visible = (await caller.repos())?.map((repo) => repo.toLowerCase());
  return (loops) =>
    loops.flatMap((loop) => {
      const repos = visible && loop.on.repos?.filter((repo) => visible.includes(repo.toLowerCase()));
      if (!repos) return loop;
      return repos.length > 0 ? { ...loop, on: { ...loop.on, repos } } : [];
    });
}
