import type { Loop } from "../loop.js";
import { compileExplicit, type ExplicitSource } from "./explicit-form.js";
import { explicitProblems } from "./explicit-problems.js";
import type { LoopFiles, LoopProblem } from "./problem.js";
import { compileSteps, type StepSource } from "./step-form.js";
import { stepProblems } from "./step-problems.js";

export type LoopSource = ExplicitSource | StepSource;

/** Both forms of a loop file give the same kind of graph. It may be walked only if there are no problems. */
export function compileLoop(source: LoopSource, files: LoopFiles): { loop: Loop; problems: LoopProblem[] } {
  if (source.version === 2) return { loop: compileSteps(source, files), problems: [...stepProblems(source, files)] };
  const loop = compileExplicit(source, files);
  return { loop, problems: [...explicitProblems(source, loop)] };
}
