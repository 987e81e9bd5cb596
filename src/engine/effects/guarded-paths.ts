import { STATE_FILE } from "../../process/state-file.js";
import type { EffectContext } from "./context.js";
/** The globs of the files that an agent's change never reaches. */
export function guardedPaths({ ports, branchInfo }: EffectContext): string[] {
  const specs = branchInfo.dir.replace(/[^/]+(\/pr-loops\/pr-\d+)?$/, "").replace(/[^\w/.-]/g, "\\$&");
  return [...ports.protectedPaths, `${specs}**/${STATE_FILE}`];
}
