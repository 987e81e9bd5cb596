import { isPassed } from "../loop.js";
import type { StepDraft } from "../step-draft.js";

/** A repository's `checks` belong to the code that they ran on. */

const keyOf = (commands: string[]) => JSON.stringify(commands);

export function notePassed({ state }: StepDraft, commands: string[]): void {
  const code = state.position.visit.inspection?.code;
  if (code && commands.length > 0) state.evidence.checkedOn[keyOf(commands)] = code;
}

/** The checks of the nodes that were passed, a list for each. */
export function checksSoFar({ loop, state, branchInfo }: StepDraft): string[][] {
  return loop.nodes.flatMap((node) => {
    const commands = Object.hasOwn(branchInfo.config.checks, node.id) ? branchInfo.config.checks[node.id] : [];
    return commands?.length && isPassed(loop, node, state.stateFile.nodes[node.id]?.outcome ?? "") ? [commands] : [];
  });
}

/** The first of those that has not passed on the code as it now is. */
export function checksToRepeat(draft: StepDraft): string[] | undefined {
  const { evidence, position } = draft.state;
  return checksSoFar(draft).find((commands) => evidence.checkedOn[keyOf(commands)] !== position.visit.inspection?.code);
}
