import type { FailedCheck, Pull } from "../facts.js";
import { approvalIn } from "../hooks/answers.js";
import { backEdge, edgeTo, lastGate } from "../loop.js";
import { remarkOf } from "../state/agent.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { pullThread } from "../thread.js";
import { whyEscalated, whyHeld, whySentBack } from "../words/causes.js";
import { short } from "../words/markdown.js";
import { notices } from "../words/notices.js";
import { escalate, release, stop } from "./holds.js";
import { leave, returnTo, sendBack } from "./pointer.js";
import { mergedUnapproved } from "./quorum.js";
import { allowReturn } from "./unchanged-work.js";

const FIXES_IN_A_ROW = 3;

/** Whether what happens on the pull request can bring work back. Someone else's is theirs again once we are done. */
export function followsPull(draft: StepDraft): boolean {
  const { life, hold } = draft.state;
  const { checkoutReleased } = draft.state.branch;
  const pull = draft.state.pullRequest.current;
  if (pull?.state !== "open" || !draft.hasPointer || draft.byHand || checkoutReleased || hold?.kind === "stopped")
    return false;
  return life === "live" || (life === "complete" && !draft.branchInfo.isOthersPull);
}

/** At the last gate or after it, goes back to where the work is done. Earlier, the pointer stays. */
function reopen(draft: StepDraft, cause: "review" | "comment" | "check" | "conflict"): void {
  const { gate, position, branch } = draft.state;
  const complete = draft.state.life === "complete";
  if (!complete && !draft.atLastGate) return;
  draft.abandon();
  draft.emit("graph.reopened", { cause });
  const lastId = lastGate(draft.loop)?.id ?? "";
  const wasShown = complete ? position.leftAt[lastId] === branch.tip?.commit : gate?.request?.posted;
  // A request for changes takes the approval back, also if the agent then makes none.
  const origin = { node: cause === "review" ? lastId : draft.node.id, gate: gate && { ...gate, replies: [] } };
  if (cause === "check" || cause === "conflict") draft.state.pullRequest.reopenedBy = cause;
  const back = backEdge(draft.loop, lastId);
  if (complete && back) returnTo(draft, back.to);
  else sendBack(draft, whySentBack.reopened(cause));
  if (wasShown) allowReturn(draft.state, origin);
  draft.state.branch.mayHaveMoved = true;
}

/** A remark on finished work reopens it. The approval stands unless changes are requested or made. */
export function hearAfterCompletion(draft: StepDraft, reply: Reply): void {
  reopen(draft, !reply.edited && approvalIn(reply) === "changes-requested" ? "review" : "comment");
  draft.state.agent.pending.push(remarkOf(reply));
}

export function checksFailed(draft: StepDraft, head: string, failed: FailedCheck[]): void {
  const { state } = draft;
  if (head !== state.pullRequest.current?.head) return;
  state.pullRequest.missedChecks = state.hold?.kind === "stopped" ? { head, failed } : null;
  if (!followsPull(draft)) return;
  const known = state.pullRequest.failedChecks;
  const isNewHead = known.head !== head;
  const untold = failed.filter(({ name }) => isNewHead || !known.names.includes(name));
  if (untold.length === 0) return;
  const names = untold.map(({ name }) => name);
  state.pullRequest.failedChecks = { head, names: isNewHead ? names : [...known.names, ...names], fixes: known.fixes };
  draft.emit("pull.checks_failed", { head, names });
  const sendsBack = state.life === "complete" || draft.atLastGate;
  reopen(draft, "check");
  state.agent.pending.push(...untold.map((check) => ({ kind: "check", check }) as const));
  if (sendsBack && state.pullRequest.failedChecks.fixes++ >= FIXES_IN_A_ROW) {
    escalate(draft, whyEscalated.checksStillFail(FIXES_IN_A_ROW), names, { output: untold[0]?.log });
  }
}

export function conflicted(draft: StepDraft, head: string, base: string): void {
  const { state } = draft;
  if (
    !followsPull(draft) ||
    head !== state.pullRequest.current?.head ||
    state.branch.toMerge ||
    draft.branchInfo.baseCommit === base
  )
    return;
  draft.emit("pull.conflicted", { base });
  reopen(draft, "conflict");
  state.branch.toMerge = { commit: base, isBase: true };
}

export function pullChanged(draft: StepDraft, pull: Pull): void {
  const { state } = draft;
  const before = state.pullRequest.current;
  if (before?.number !== pull.number || before.state === "merged") return;
  state.pullRequest.current = pull;
  if (state.branch.info) state.branch.info.base = pull.base;
  if (pull.state === "open") state.branch.mayHaveMoved ||= pull.head !== state.branch.pushed;
  if (pull.state === "merged") merged(draft, pull);
  if (pull.state === "closed" && before.state === "open" && (state.life === "live" || state.life === "complete")) {
    draft.emit("pull.closed", { number: pull.number });
    stop(draft, whyHeld.pullClosed);
    draft.say(notices.pullClosed(draft), draft.ownThread);
  }
}

function merged(draft: StepDraft, pull: Pull): void {
  const { state } = draft;
  draft.emit("pull.merged", { number: pull.number, by: pull.mergedBy });
  const shown = state.life === "live" && draft.atLastGate && (state.gate?.request || pull.head === draft.tip.commit);
  const lacksApprovals = mergedUnapproved(draft, pull);
  if (shown && !lacksApprovals && draft.isAuthorized(pull.mergedBy, pullThread(state.ref, pull.number))) {
    draft.abandon();
    const outcome = edgeTo(draft.loop, draft.node.id, "done") ? "done" : "approved";
    leave(draft, outcome, `merged by @${pull.mergedBy} at ${short(pull.head)}`);
  }
  end(draft, "merged");
  // A code host closes a ticket of its own by itself.
  const closesTicket = !draft.ref.pull && state.arming?.loop?.closesTicket !== false;
  if (state.ticket?.repo && closesTicket) draft.send({ type: "finish-ticket" });
}

/** Reopening a ticket starts nothing, and one that was armed while closed goes on. */
export function ticketChanged(draft: StepDraft, open: boolean): void {
  const { ticket } = draft.state;
  if (ticket?.open && !open) end(draft, "closed");
  if (ticket) ticket.open = open;
}

/** A merge or a close ends the item where it is. */
function end(draft: StepDraft, cause: "merged" | "closed"): void {
  const { state } = draft;
  if (state.life === "unarmed") return;
  state.hold = null;
  if (state.life === "live") {
    draft.abandon();
    state.life = "closed";
    state.gate = null;
    state.agent.retry = null;
    state.stateFile.parked = null;
    draft.go("rest");
    draft.emit("graph.closed", { node: state.stateFile.currentNode, cause });
    draft.say(notices.ended(draft, cause), draft.ownThread);
  }
  release(draft);
}
