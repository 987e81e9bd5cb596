import type { ResultOf } from "../inputs.js";
import { newTests } from "../state/tests.js";
import { STATE_FILE } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";
import { whySentBack } from "../words/causes.js";
import { history } from "../words/history.js";
import { notices } from "../words/notices.js";
import { keepsStatus, movedAfterApproval } from "./commit-status.js";
import { askAgain } from "./holds.js";
import { sendBack } from "./pointer.js";
import { workChanged } from "./work-changed.js";

/** Work that no turn reported: pushed to the branch by someone else, or left in the checkout. */

export function synced(draft: StepDraft, result: ResultOf<"synced">): void {
  const { state } = draft;
  state.branch.pushed = result.remote;
  if (result.remote === result.tip.commit) state.branch.pushedInstead = null;
  if (result.baseCommit) draft.branchInfo.baseCommit = result.baseCommit;
  if (result.conflict && result.remote) {
    state.branch.toMerge = { commit: result.remote, isBase: false };
    if (state.gate) sendBack(draft, whySentBack.branchConflicts);
  } else if (result.tip.commit !== draft.tip.commit) {
    state.branch.tip = result.tip;
    // By hand, committing the files that were shown changes the commit and nothing else.
    if (draft.byHand && result.changed.length === 0) return;
    draft.emit("branch.moved", { commit: result.tip.commit });
    moved(draft, result.changed, result.besidesBase);
    if (state.life === "complete" && keepsStatus(draft)) movedAfterApproval(draft, result.isCleanMerge === true);
  }
  if (result.leftOut) redo(draft, result.leftOut);
  if (!result.conflictingBase) return;
  state.branch.toMerge = { commit: result.conflictingBase, isBase: true };
  if (state.gate) sendBack(draft, whySentBack.baseConflicts);
}

/** The person's version of these files stands, and the agent sees whether its own changes to them are still wanted. */
function redo(draft: StepDraft, { from, to, paths }: NonNullable<ResultOf<"synced">["leftOut"]>): void {
  const { state } = draft;
  const lost = paths.filter((path) => !path.endsWith(`/${STATE_FILE}`));
  if (lost.length === 0 || state.life !== "live") return;
  if (state.gate) sendBack(draft, whySentBack.rewritten);
  else if (draft.isRelay) draft.go("turn");
  state.agent.pending.push({ kind: "findings", messages: lost.map((path) => history.rewritten(path, from, to)) });
}

/** A person changed the work, so an open gate no longer shows it. */
function moved(draft: StepDraft, paths: string[], besidesBase?: string[]): void {
  const { state } = draft;
  const hadWork = state.branch.hasWork;
  workChanged(draft, paths, besidesBase);
  if (state.gate?.kind === "selection" || state.gate?.kind === "goal") state.branch.hasWork = hadWork;
  else if (state.gate && state.life === "live") {
    state.gate.again ||= state.gate.request !== null;
    askAgain(draft, "retest");
  }
}

/** Work that could not be saved is not deleted. */
export function keepCheckout(draft: StepDraft): void {
  if (!draft.state.effects.due.release) return;
  draft.state.effects.due.release = false;
  draft.state.branch.checkoutReleased = false;
  draft.say(notices.checkoutKept(draft));
}

export function saved(draft: StepDraft, result: ResultOf<"saved">): void {
  const { state } = draft;
  if (result.config && JSON.stringify(result.config.commands) !== JSON.stringify(draft.branchInfo.config.commands)) {
    state.tests = newTests();
  }
  // The spec folder and the labels stay as they were when the branch was prepared.
  if (result.config) {
    const { ignoreChecks, signOff, status } = result.config.workflow;
    const workflow = { ...draft.branchInfo.config.workflow, ignoreChecks, signOff, status };
    draft.branchInfo.config = { ...result.config, workflow };
  }
  if (result.branch && draft.branchInfo.byHand) draft.branchInfo.branch = result.branch;
  if (result.unresolved) keepCheckout(draft);
  if (result.captured) state.branch.captured = result.captured;
  if (result.changed.length === 0) {
    if (draft.byHand) state.branch.tip = result.tip;
    return;
  }
  // No gate will look at it, so it stays off the branch that was approved.
  if (state.life === "complete" && !draft.byHand) return draft.say(notices.leftOver(result.tip.commit));
  if (draft.byHand) state.branch.tip = result.tip;
  else draft.adopt(result.tip);
  draft.emit("work.saved", { commit: result.tip.commit });
  state.effects.due.push = true;
  if (state.position.next === "answer" && state.life === "live") {
    workChanged(draft, result.changed);
    sendBack(draft, whySentBack.changedWhileAnswering);
  } else moved(draft, result.changed);
}
