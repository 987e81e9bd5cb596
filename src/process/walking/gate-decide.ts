import { readGoal } from "../../reading/goal.js";
import { isNearlyYes } from "../../reading/verdicts.js";
import { adhocAnswerIn, approvalIn, isBareApproval } from "../hooks/answers.js";
import { runExitChain } from "../hooks/exit.js";
import { backEdge, type GateKind } from "../loop.js";
import { approvedSoFar } from "../quorum.js";
import { requestOf } from "../request.js";
import { remarkOf } from "../state/agent.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { sequenceOf } from "../thread.js";
import type { Verdict } from "../verdicts.js";
import { notices } from "../words/notices.js";
import { quorumWords } from "../words/quorum.js";
import { hookInputOf } from "./exit-checks.js";
import { flawOf } from "./flaws.js";
import { followsPull, hearAfterCompletion } from "./on-pull-request.js";
import { select } from "./phase-selection.js";
import { leave } from "./pointer.js";
import { awaitsApprovers, holdBackApprovals } from "./quorum.js";
import { isOnlyYes, isSmallTalk } from "./remarks.js";
import { allowReturn } from "./unchanged-work.js";

/** Replies are read only after a look at the branch. Those that arrived together are all in by then. */
export function listen(draft: StepDraft): void {
  if (draft.gate.replies.length === 0) return;
  draft.state.branch.mayHaveMoved = true;
  draft.go("decide");
}

/** A comment and a review of the same second have no order, so the one that does not approve is taken as the later. */
function inTrackerOrder(a: Reply, b: Reply): number {
  if (a.at !== b.at) return a.at < b.at ? -1 : 1;
  if (a.source === b.source) return sequenceOf(a.id) - sequenceOf(b.id) || 0;
  const approves = (reply: Reply) =>
    Number(approvalIn(reply).startsWith("approved") || adhocAnswerIn(reply) === "done");
  return approves(b) - approves(a);
}

/** Something that cannot itself decide may have taken back the replies before it. Only the agent hears those now. */
export function passOnQuietly(draft: StepDraft, replies = draft.gate.replies.splice(0)): void {
  for (const reply of replies) draft.state.agent.pending.push({ ...remarkOf(reply), quiet: true });
}

/** It starts no turn at an open gate. With none open, the agent hears it before the next one opens. */
export function keepQuietly({ state }: StepDraft, reply: Reply, more?: { answers: string }): void {
  if (state.life === "live") state.agent.pending.push({ ...remarkOf(reply), quiet: state.gate !== null, ...more });
}

/** A yes that cannot approve is no question either. A reply in an inline thread waits for its answer there. */
const needsNoTurn = (reply: Reply): boolean => !reply.verdict && !reply.inline && isNearlyYes(reply.text);

export function decide(draft: StepDraft): void {
  const { state, gate } = draft;
  if (awaitsApprovers(draft)) return;
  for (const reply of gate.replies.splice(0).sort(inTrackerOrder)) {
    const vetted = vet(draft, reply);
    gate.replies.push(...vetted);
    if (vetted.length === 0 && reply.edited) passOnQuietly(draft);
  }
  passOnQuietly(
    draft,
    holdBackApprovals(draft).filter((reply) => !isBareApproval(reply)),
  );
  const latest = gate.replies.at(-1);
  if (!latest) return draft.go("listen");
  if (gate.kind === "selection" && !select(draft, latest)) return;

  const replies = [...(gate.nearlyYes?.splice(0) ?? []), ...gate.replies.splice(0)];
  const verdict = runExitChain(hookInputOf(draft, replies));
  for (const reply of replies) recordAnswer(draft, reply);
  if (gate.kind === "goal") return defineGoal(draft, replies, verdict.outcome);

  if (gate.kind === "approval" && !verdict.outcome && replies.every(needsNoTurn)) {
    gate.nearlyYes = replies;
    draft.say(notices.nearlyYes, latest.thread);
    return draft.go("listen");
  }

  const saysMore = (reply: Reply) => gate.kind !== "selection" && !isBareApproval(reply);
  const remarks = verdict.outcome
    ? replies.filter((reply) => saysMore(reply) || verdict.outcome === "more-work")
    : replies;
  const goesBack = verdict.outcome === backEdge(draft.loop, draft.node.id)?.on;
  const finishes =
    verdict.outcome && !goesBack && draft.atLastGate && followsPull(draft) && !draft.branchInfo.isOthersPull;
  // One person's approval does not answer what another has asked.
  const unanswered = finishes
    ? remarks.filter((reply) => reply.by !== latest.by && !isOnlyYes(reply) && !isSmallTalk(reply))
    : [];
  state.agent.pending.push(...remarks.filter((reply) => !unanswered.includes(reply)).map(remarkOf));
  if (!verdict.outcome) {
    if (draft.byHand) draft.say(notices.undecided, latest.thread);
    return draft.go(draft.byHand ? "listen" : "answer");
  }

  state.branch.pendingLogEntries.push(...(verdict.logEntries ?? []));
  state.pullRequest.failedChecks.fixes = 0;
  const origin = { node: draft.node.id, gate };
  if (goesBack) {
    if (draft.atLastGate && state.pullRequest.current && latest.source === "review")
      draft.emit("graph.reopened", { cause: "review" });
  } else {
    for (const name of gate.files) state.approvals.files[name] = { ...draft.tip, logEntries: verdict.logEntries };
    state.approvals.changedSince = state.approvals.changedSince.filter((name) => !gate.files.includes(name));
    // Remarks that come with an approval are for the next turn, and are no reason for an extra one.
    for (const message of state.agent.pending) if (message.kind === "remark") message.quiet = true;
  }
  const by = !goesBack && gate.approvers ? quorumWords.approvedBy(approvedSoFar(gate)) : latest.by;
  if (goesBack) delete gate.request?.approvedBy;
  else if (approvedSoFar(gate).length > 1) draft.say(quorumWords.met(approvedSoFar(gate)), latest.thread);
  leave(draft, verdict.outcome, `${verdict.outcome} by ${by} at ${gate.request?.commit.slice(0, 7)}`);
  if (goesBack && gate.request?.posted) allowReturn(state, origin);
  for (const reply of unanswered) hearAfterCompletion(draft, reply);
  const withRemarks = remarks.findLast((reply) => !isOnlyYes(reply) && !isSmallTalk(reply));
  if (finishes && withRemarks && unanswered.length === 0) draft.say(notices.remarksNotActedOn, withRemarks.thread);
}

/** Null for a reply that decides nothing. */
function verdictOf(kind: GateKind, reply: Reply): Verdict | null {
  if (reply.verdict === "undecided") return null;
  if (kind === "selection") return "selected";
  if (kind === "goal") return readGoal(reply.text) ? "defined" : null;
  if (kind === "review") return adhocAnswerIn(reply);
  const reading = approvalIn(reply);
  return reading === "undecided" ? null : reading === "changes-requested" ? reading : "approved";
}

function recordAnswer(draft: StepDraft, reply: Reply): void {
  const { kind, request } = draft.gate;
  const verdict = verdictOf(kind, reply);
  if (!verdict) return;
  const what = { node: draft.node.id, kind, request: requestOf(draft.state)?.id, commit: request?.commit };
  draft.emit("gate.answered", { answer: reply.id, by: reply.by, verdict, ...what });
}

function defineGoal(draft: StepDraft, replies: Reply[], outcome: string | undefined): void {
  passOnQuietly(
    draft,
    replies.filter(({ id }) => id !== "arming"),
  );
  const reply = replies.findLast(({ text }) => readGoal(text));
  const goal = reply && readGoal(reply.text);
  if (!outcome || !goal) {
    draft.say(notices.noGoal, replies.at(-1)?.thread);
    return draft.go("listen");
  }
  draft.state.stateFile.decisions["goal-definition"] = { at: draft.now, by: reply.by, ...goal };
  leave(draft, outcome, `${outcome} by ${reply.by}`);
}

/** A reply that may not decide is asked for again if it would have moved the work on, and is a remark otherwise. */
function vet(draft: StepDraft, reply: Reply): Reply[] {
  const flaw = flawOf(draft, reply);
  if (!flaw || reply.verdict === "undecided") return [reply];
  if (reply.request)
    draft.emit("gate.answer_refused", { answer: reply.id, by: reply.by, message: notices.staleAnswer });
  const { kind } = draft.gate;
  const reading = kind === "review" ? adhocAnswerIn(reply) : kind === "approval" ? approvalIn(reply) : "answer";
  const isRemark = reading === "more-work" || reading === "undecided";
  if (!isRemark && (reading !== "changes-requested" || flaw === "edited"))
    draft.say(notices.sayAgain(flaw), reply.thread);
  const keep =
    isRemark || reading === "approved-with-comments" || (reading === "changes-requested" && flaw !== "edited");
  return keep ? [{ ...reply, verdict: "undecided" }] : [];
}
