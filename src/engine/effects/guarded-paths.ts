import picomatch from "picomatch";
import { matchesAny } from "../../process/globs.js";
import { STATE_FILE } from "../../process/state-file.js";
import type { EffectContext } from "./context.js";

/** The globs of the files that an agent's change never reaches. */
export async function guardedPaths({ ports, branchInfo, forge, workspace }: EffectContext): Promise<string[]> {
  const { dir, baseCommit } = branchInfo;
  const specs = dir.replace(/[^/]+(\/pr-loops\/pr-\d+)?$/, "").replace(/[^\w/.-]/g, "\\$&");

  async function read(glob: string): Promise<string[]> {
    const { base, isGlob } = picomatch.scan(glob);
    const paths = isGlob ? (await workspace.list(baseCommit, base)).filter(matchesAny([glob])) : [glob];
    return Object.values(await workspace.read(baseCommit, paths)).filter((text) => text !== null);
  }
  const ciFiles = await forge?.ciFiles?.({ isProtected: matchesAny(ports.protectedPaths), read });
  return [...ports.protectedPaths, ...(ciFiles ?? []), `${specs}**/${STATE_FILE}`];
}
