import { LoopError } from "../../errors.js";
import { compileLoop } from "../../process/compile/compile.js";
import type { Loop } from "../../process/loop.js";
import { type Problem, readYaml } from "../parse.js";
import { filesOf } from "./files.js";
import { explicitFormSchema, stepFormSchema } from "./schema.js";

export interface LoopFile {
  file: string;
  /** Null if the file is too wrong to compile. It may be walked only if there are no mistakes. */
  loop: Loop | null;
  /** Each with its file, its line and the fix. */
  mistakes: string[];
  /** Words more problems in the same way. */
  locate(problems: Problem[]): string[];
}

/** `onRead` is told of each brief that the loop names. */
export function readLoop(file: string, read: (file: string) => string, onRead?: (file: string) => void): LoopFile {
  try {
    const yaml = readYaml(read(file), file);
    const { locate } = yaml;
    const version = yaml.get("version");
    if (version !== 1 && version !== 2) {
      const mistakes = locate([
        { path: ["version"], message: "must be 2, for a list of steps, or 1, for nodes and edges" },
      ]);
      return { file, loop: null, mistakes, locate };
    }
    const parsed = version === 2 ? yaml.parse(stepFormSchema) : yaml.parse(explicitFormSchema);
    const compiled = parsed.data && compileLoop(parsed.data, filesOf(file, onRead));
    // A step that lost a misspelt key would be reported again for lacking it.
    const isNew = ({ path }: Problem) =>
      path.length !== 2 || !parsed.problems.some((known) => known.path[0] === path[0] && known.path[1] === path[1]);
    const mistakes = locate([...parsed.problems, ...(compiled?.problems.filter(isNew) ?? [])]);
    return { file, loop: compiled?.loop ?? null, mistakes, locate };
  } catch (error) {
    if (!(error instanceof LoopError)) throw error;
    return { file, loop: null, mistakes: [error.message], locate: () => [] };
  }
}
