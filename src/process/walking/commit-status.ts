import { isPassed, lastGate } from "../loop.js";
import type { StepDraft } from "../step-draft.js";
import { statusDescriptions } from "../words/reviews.js";
import { approachLastGate } from "./pointer.js";

/** With `workflow.status`, a commit status on our own pull request's head is pending until the last gate is approved. */

export function keepsStatus({ state }: StepDraft): boolean {
  const { info } = state.branch;
  return Boolean(info?.config.workflow.status && !info.isOthersPull && state.pullRequest.current?.state === "open");
}

function standing(draft: StepDraft, head: string): keyof typeof statusDescriptions {
  if (draft.isRelay) return "noProcess";
  const { life, stateFile, branch } = draft.state;
  const gate = lastGate(draft.loop);
  const isApproved = gate && isPassed(draft.loop, gate, stateFile.nodes[gate.id]?.outcome ?? "");
  return life === "complete" && isApproved && head === branch.tip?.commit ? "approved" : "waiting";
}

export function refreshCommitStatus(draft: StepDraft): void {
  const { pullRequest, posted } = draft.state;
  const commit = pullRequest.current?.head;
  if (!commit || !keepsStatus(draft)) return;
  const now = standing(draft, commit);
  if (posted.commitStatus === `${commit} ${now}`) return;
  posted.commitStatus = `${commit} ${now}`;
  const state = now === "waiting" ? "pending" : "success";
  draft.send({ type: "commit-status", commit, state, description: statusDescriptions[now] });
}

/** Someone pushed to the branch after it was approved. The approval covers a clean merge of the base, and nothing else. */
export function movedAfterApproval(draft: StepDraft, isCleanMerge: boolean): void {
  const gate = lastGate(draft.loop);
  if (!gate) return;
  if (isCleanMerge) {
    draft.state.position.leftAt[gate.id] = draft.tip.commit;
    return;
  }
  draft.emit("graph.reopened", { cause: "push" });
  approachLastGate(draft, gate);
  if (draft.state.gate) draft.state.gate.again = true;
}
