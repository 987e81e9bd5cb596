import { notify, restorePhaseLabel, runEntryChain } from "../hooks/entry.js";
import type { Failure } from "../hooks/hook.js";
import { END, findNode, lastGate } from "../loop.js";
import type { Hold } from "../state/item.js";
import type { StepDraft } from "../step-draft.js";
import { whyHeld } from "../words/causes.js";
import { escalation } from "../words/notices.js";
import { enterNode, park } from "./pointer.js";

export function hold(draft: StepDraft, kind: Hold["kind"], why: string): void {
  draft.state.hold = { kind, why, since: draft.now };
  draft.state.effects.due.commit = true;
  if (draft.hasPointer) park(draft, kind);
}

/** Hands the item to a person. The pointer stays where it is. */
export function escalate(
  draft: StepDraft,
  why: string,
  details: string[] = [],
  { output, onBaseToo }: Partial<Failure> = {},
): void {
  const { state } = draft;
  const node = state.stateFile.currentNode;
  if (draft.byHand && state.position.next === "judge" && draft.node.actor === "agent") draft.go("claim");
  hold(draft, "escalated", [why, ...details].join(" ").slice(0, 500));
  if (onBaseToo && state.hold?.kind === "escalated") state.hold.waivesTests = true;
  draft.emit("graph.escalated", { node, reason: why, details });
  draft.say(escalation(draft, why, details, output));
  const escalated = draft.hasPointer && findNode(draft.loop, END.escalated);
  if (escalated) runEntryChain(draft, escalated);
  else notify(draft, "conflict-escalated");
}

export function pause(draft: StepDraft, by: string): void {
  const { awaiting } = draft.state.effects;
  if (awaiting?.type === "turn" && !awaiting.started) draft.abandon();
  hold(draft, "paused", whyHeld.paused(by));
}

export function stop(draft: StepDraft, why: string): void {
  const type = draft.state.effects.awaiting?.type;
  if (type === "turn" || type === "run") draft.abandon();
  hold(draft, "stopped", why);
}

/** The commit that was blocked is judged again, with no turn in between. */
function waiveTests(draft: StepDraft): void {
  const { state } = draft;
  state.tests.waived = true;
  if (state.position.next !== "turn") return;
  state.agent.pending = state.agent.pending.filter((message) => message.kind !== "findings");
  draft.go("judge");
}

export function resume(draft: StepDraft): void {
  const { state } = draft;
  if (state.hold?.kind === "escalated") {
    if (state.hold.waivesTests) waiveTests(draft);
    else if (!state.tests.last?.ok) state.tests.last = null;
    Object.assign(state.position.visit, { blocks: 0, faults: 0, repeat: null, checks: null });
    state.pullRequest.failedChecks.fixes = 0;
  }
  state.hold = null;
  state.agent.retry = null;
  if (state.pullRequest.current?.state === "closed" && !draft.branchInfo.isOthersPull) replaceClosedPull(draft);
  if (state.life !== "live" || state.position.next === "prepare") return;
  // While it was held, a person may have worked in its checkout, moved its branch or mended its config.
  state.effects.due.save ||= state.effects.awaiting?.type !== "turn";
  state.branch.mayHaveMoved = true;
  state.stateFile.parked = null;
  if (state.branch.checkoutReleased && draft.hasPointer) restorePhaseLabel(draft);
  state.branch.checkoutReleased = false;

  if (state.gate?.request) state.stateFile.parked = { node: draft.node.id, reason: state.gate.kind, since: draft.now };
}

/** Goes back to the point at which a pull request is opened, if the walk was past it. */
function replaceClosedPull(draft: StepDraft): void {
  const { state } = draft;
  state.pullRequest.current = null;
  const gate = state.life === "complete" && lastGate(draft.loop);
  if (gate) enterNode(draft, gate);
  else if (draft.isRelay && state.position.next === "question") draft.go("push");
  else if (state.gate?.request && (draft.atLastGate || state.stateFile.surface === "pull-request"))
    askAgain(draft, "commit");
}

/** Repeats the gate's request. What was written before the new one decides nothing. */
export function askAgain(draft: StepDraft, from: "retest" | "commit"): void {
  if (draft.state.effects.awaiting?.type === "post") draft.abandon();
  draft.gate.request = null;
  draft.go(from);
}

/** Ends the item's use of its checkout, once any work in it is saved. */
export function release(draft: StepDraft): void {
  const { state } = draft;
  if (!state.branch.info || state.branch.checkoutReleased) return;
  state.branch.checkoutReleased = true;
  Object.assign(state.effects.due, { save: !draft.byHand, push: true, release: true });
  const cleanup = draft.hasPointer && findNode(draft.loop, END.cleanup);
  if (cleanup) runEntryChain(draft, cleanup);
}
