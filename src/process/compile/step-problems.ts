import { END } from "../loop.js";
import { STATE_FILE } from "../state-file.js";
import type { LoopFiles, LoopProblem } from "./problem.js";
import {
  backOf,
  briefOf,
  isAgentStep,
  kindsOf,
  reviewersOf,
  SELECTION,
  STEP_KINDS,
  type Step,
  type StepSource,
} from "./step-form.js";

const RESERVED_IDS = [SELECTION, ...Object.keys(END)];

/** Nothing that a read-only loop writes is kept, and the ticket's gates belong to the branch loop beside it. */
const NOT_READ_ONLY: (keyof Step)[] = ["run", "ask", "produces", "tests", "skippable", "back", "rounds"];

type StepProblem = [key: keyof Step | null, message: string];

export function* stepProblems(source: StepSource, files: LoopFiles): Generator<LoopProblem> {
  const { steps, workspace = "branch" } = source;
  for (const [at, step] of steps.entries()) {
    const earlier = steps.slice(0, at);
    const problems = [...ownProblems(step, files), ...orderProblems(step, earlier, workspace === "branch")];
    if (workspace === "read-only") {
      for (const key of NOT_READ_ONLY.filter((key) => step[key]))
        problems.push([key, "has no place in a read-only loop. Remove it, or use workspace: branch"]);
    } else if (at === steps.length - 1) problems.push(...lastStepProblems(step));
    for (const [key, message] of problems) yield { path: key ? ["steps", at, key] : ["steps", at], message };
  }
  if (workspace === "branch" && source.may)
    yield { path: ["may"], message: "is for read-only loops. Remove it, or add workspace: read-only" };
  if (workspace === "read-only" && source.record === "branch")
    yield { path: ["record"], message: "cannot be branch, since a read-only loop has none. Remove it" };
}

function* ownProblems(step: Step, files: LoopFiles): Generator<StepProblem> {
  const kindKeys = STEP_KINDS.flatMap(({ keys }) => keys);
  const given = kindKeys.filter((key) => step[key] !== undefined);
  const [kind] = kindsOf(step);
  if (!kind || given.length > 1) {
    const has = kind ? `, and has ${given.join(" and ")}` : "";
    yield [null, `"${step.id}" must have exactly one of ${kindKeys.join(", ")}${has}`];
    return;
  }
  const others = new Set(STEP_KINDS.flatMap(({ takes }) => takes).filter((key) => !kind.takes.includes(key)));
  for (const key of [...others].filter((key) => step[key] !== undefined))
    yield [key, `does not go with ${given[0]}, which takes ${kind.takes.join(", ")}. Remove it`];
  if (step.brief && !files.beside(step.brief)?.trim())
    yield ["brief", `names ${step.brief}, which is missing or empty. Write it in the loop's folder`];
  if (step.reviewers && reviewersOf(step).length === 0)
    yield ["reviewers", "must not be empty. Give each reviewer a name and a brief"];
  for (const [name, reviewer] of reviewersOf(step)) {
    if (!reviewer.agent === !reviewer.brief)
      yield ["reviewers", `has ${name}, which must have exactly one of agent, brief`];
    else if (!briefOf(reviewer, files))
      yield ["reviewers", `names ${reviewer.brief}, which is missing or empty. Write it in the loop's folder`];
  }
  if (step.sections && !step.produces) yield ["sections", "needs the file that has them. Add produces"];
  if (step.produces === STATE_FILE) yield ["produces", "is the-loop's own file. Choose another name"];
}

function* orderProblems(step: Step, earlier: Step[], sendsWorkBack: boolean): Generator<StepProblem> {
  if (RESERVED_IDS.includes(step.id)) yield ["id", `"${step.id}" is a node that the-loop adds itself. Choose another`];
  if (earlier.some(({ id }) => id === step.id)) yield ["id", `"${step.id}" is declared twice. Give each step its own`];
  if (sendsWorkBack && kindsOf(step)[0]?.back && !backOf(step, earlier)) {
    const choices = earlier.filter(isAgentStep).map(({ id }) => id);
    const fix = choices.length > 0 ? `Use one of ${choices.join(", ")}` : "Put an agent step before it";
    yield step.back
      ? ["back", `names "${step.back}", which is not an earlier agent step. ${fix}`]
      : [null, `"${step.id}" has no earlier agent step to send work back to. ${fix}`];
  }
  for (const name of step.show?.filter((name) => !earlier.some(({ produces }) => produces === name)) ?? [])
    yield ["show", `names ${name}, which no earlier step produces. Add "produces: ${name}" to the step that writes it`];
}

function* lastStepProblems(step: Step): Generator<StepProblem> {
  const why = "or the branch could be finished with no person";
  if (!step.ask) yield [null, `"${step.id}" is the last step, so it must be an ask, ${why}. Add one after it`];
  for (const key of (["when", "skippable"] as const).filter((key) => step.ask && step[key]))
    yield [key, `cannot be on the last step, ${why}. Remove it`];
}
