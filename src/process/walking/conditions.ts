import type { Effect } from "../effects.js";
import { hookOf, type LoopNode } from "../loop.js";
import { runs } from "../skips.js";
import type { StepDraft } from "../step-draft.js";

/** Which nodes apply to the code as it now is. */

/** Null if the loop has no `when`, or it is already known which of them the change touches. */
export function matchEffect(draft: StepDraft): Effect | null {
  const conditions = draft.loop.nodes.flatMap(({ id, when }) => (when ? [[id, when] as const] : []));
  if (conditions.length === 0 || draft.state.position.touched) return null;
  const globs = Object.fromEntries(conditions);
  return { type: "match", from: draft.branchInfo.baseCommit, to: draft.tip.commit, globs };
}

/** Nobody skipped it, and the change touches its paths. In doubt, a node runs. */
export function applies({ state }: StepDraft, node: LoopNode): boolean {
  return runs(state.stateFile, node) && (!node.when || (state.position.touched?.includes(node.id) ?? true));
}

/** The first node that must run, or run again, before the last request can speak of the final code. */
export function nodeToRecheck(draft: StepDraft): LoopNode | undefined {
  const { stateFile, position } = draft.state;
  return draft.loop.nodes.find((node) => {
    const own = stateFile.nodes[node.id];
    const isJudged = own?.outcome !== "skipped" && !position.outdated.includes(node.id);
    return (node.run || node.when) && !own?.forced && !isJudged && applies(draft, node);
  });
}

export const testsApply = (draft: StepDraft): boolean =>
  draft.loop.nodes.some((node) => hookOf(node, "verify-tests") && applies(draft, node));
