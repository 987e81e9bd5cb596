import { posix } from "node:path";
import { LoopError } from "../../errors.js";
import { NEVER_ALLOWED } from "../../process/allowed-paths.js";
import { matchesAny } from "../../process/globs.js";
import { words } from "./words.js";

/** As the guard of a commit matches them: letter case aside, and with all that is inside a folder. */
const covers = (globs: string[], path: string): boolean =>
  matchesAny(
    globs.map((glob) => posix.join(glob.toLowerCase(), ".")).flatMap((glob) => [glob, posix.join(glob, "**")]),
  )(path.toLowerCase());

/** The path as a commit spells it. It throws unless that is one protected file which may be allowed. */
export function allowable(given: string, protectedPaths: string[]): string {
  const path = posix.normalize(given);
  if (/^\/|^\.\.?(\/|$)|\/$|[*?\p{Cc}]/u.test(path)) throw new LoopError("misuse", words.notAFile(given));
  if (covers(NEVER_ALLOWED, path)) throw new LoopError("misuse", words.neverAllowed(path));
  if (!covers(protectedPaths, path)) throw new LoopError("misuse", words.notProtected(path));
  return path;
}
