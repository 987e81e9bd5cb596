import { LoopError } from "../../errors.js";
import { compileLoop } from "../../process/compile/compile.js";
import type { Loop } from "../../process/loop.js";
import { readYaml } from "../parse.js";
import type { Problem } from "../problem.js";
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

/** Without one of these, the rest of a loop would be blamed for mistakes that it does not have. */
const RELIED_ON: PropertyKey[] = ["workspace", "repos", "agent", "brief", "produces", "nodes", "edges"];

/** The key of a step, of `on` or of the file that holds a wrong value, if the loop can be judged without it. */
function partToDrop(path: PropertyKey[]): PropertyKey[] | null {
  const part = path.slice(0, path[0] === "steps" ? 3 : path[0] === "on" ? 2 : 1);
  const key = part.at(-1);
  return typeof key === "string" && !RELIED_ON.includes(key) ? part : null;
}

/** `onRead` is told of each brief that the loop names. */
export function readLoop(file: string, read: (file: string) => string, onRead?: (file: string) => void): LoopFile {
  try {
    const yaml = readYaml(read(file), file);
    const { locate } = yaml;
    const version = yaml.get("version");
    if (version !== 1 && version !== 2) {
      const mistakes = locate([
        { path: ["version"], message: "must be 2, for a list of steps, or 1, for nodes and edges, with no quotes" },
      ]);
      return { file, loop: null, mistakes, locate };
    }
    const parsed = version === 2 ? yaml.parse(stepFormSchema, partToDrop) : yaml.parse(explicitFormSchema, partToDrop);
    const compiled = parsed.data && compileLoop(parsed.data, filesOf(file, onRead));
    // A step that lost a misspelt or wrong key would be reported again for lacking it.
    const isNew = ({ path }: Problem) =>
      path.length !== 2 || !parsed.problems.some((known) => known.path[0] === path[0] && known.path[1] === path[1]);
    const mistakes = locate([...parsed.problems, ...(compiled?.problems.filter(isNew) ?? [])]);
    return { file, loop: compiled?.loop ?? null, mistakes, locate };
  } catch (error) {
    if (!(error instanceof LoopError)) throw error;
    return { file, loop: null, mistakes: [error.message], locate: () => [] };
  }
}
