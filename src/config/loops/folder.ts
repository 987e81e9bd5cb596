import { LoopError } from "../../errors.js";
import type { Loop } from "../../process/loop.js";
import { readConfigFile } from "../parse.js";
import { loopFilesIn } from "./catalog.js";
import { readLoop } from "./read.js";

/** The loops in a folder, each judged by itself, since CI has no operator's config. */
export function loopsIn(dir: string): Loop[] {
  const read = loopFilesIn(dir).map((file) => readLoop(file, readConfigFile));
  const mistakes = read.flatMap(({ mistakes }) => mistakes);
  if (read.length === 0) mistakes.push(`There is no loop file in ${dir}. Correct --loops.`);
  if (mistakes.length > 0) throw new LoopError("misuse", mistakes.join("\n"));
  return read.flatMap(({ loop }) => loop ?? []);
}
