import type { Loop } from "../../process/loop.js";

/** The loop with only those of its `on.repos` that are `visible`, or null if that leaves none. Undefined is all of them. */
export function loopAsSeen(loop: Loop, visible: string[] | undefined): Loop | null {
  if (!visible || !loop.on.repos) return loop;
  const repos = loop.on.repos.filter((repo) => visible.some((one) => one.toLowerCase() === repo.toLowerCase()));
  return repos.length > 0 ? { ...loop, on: { ...loop.on, repos } } : null;
}
