import { readGoal } from "../../reading/goal.js";
import { isNearlyYes } from "../../reading/verdicts.js";
import { adhocAnswerIn, approves, isBareApproval, verdictAt } from "../hooks/answers.js";
import { runExitChain } from "../hooks/exit.js";
import { backEdge } from "../loop.js";
import { approvedSoFar } from "../quorum.js";
import { requestOf } from "../request.js";
import { remarkOf } from "../state/agent.js";
import type { LogEntry } from "../state/branch.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { sequenceOf } from "../thread.js";
import { short } from "../words/markdown.js";
import { notices } from "../words/notices.js";
import { quorumWords } from "../words/quorum.js";
import { holdBackForChangeRequests, tellOfOlderChangeRequests, withdrawChangeRequests } from "./change-requests.js";
import { hookInputOf } from "./exit-checks.js";
import { vet } from "./flaws.js";
import { followsPull, hearAfterCompletion } from "./on-pull-request.js";
import { select } from "./phase-selection.js";
import { leave } from "./pointer.js";
import { passOnQuietly } from "./quiet-remarks.js";
import { awaitsApprovers, holdBackForQuorum } from "./quorum.js";
import { isOnlyYes, isSmallTalk } from "./remarks.js";
import { allowReturn } from "./unchanged-work.js";

/** What the replies that were read together come to. The latest of them decided it. */
interface Decision {
  outcome: string;
  latest: Reply;
  /** The replies that hold something for the agent. */
  remarks: Reply[];
  logEntries: LogEntry[] | undefined;
}

/** Replies are read only after a look at the branch. Those that arrived together are all in by then. */
export function listen(draft: StepDraft): void {
  if (draft.gate.replies.length === 0) return;
  draft.state.branch.mayHaveMoved = true;
  draft.go("decide");
}

export function decide(draft: StepDraft): void {
  const { state, gate } = draft;
  if (awaitsApprovers(draft)) return;
  keepRepliesThatCount(draft);
  const latest = gate.replies.at(-1);
  if (!latest) return draft.go("listen");
  if (gate.kind === "selection" && !select(draft, latest)) return;

  const replies = [...(gate.nearlyYes?.splice(0) ?? []), ...gate.replies.splice(0)];
  const { outcome, logEntries } = runExitChain(hookInputOf(draft, replies));
  for (const reply of replies) recordAnswer(draft, reply);
  if (gate.kind === "goal") return defineGoal(draft, replies, outcome);
  if (!outcome) return stayOpen(draft, replies, latest);

  state.branch.pendingLogEntries.push(...(logEntries ?? []));
  state.pullRequest.failedChecks.fixes = 0;
  const saysMore = (reply: Reply) => outcome === "more-work" || (gate.kind !== "selection" && !isBareApproval(reply));
  const decision = { outcome, latest, remarks: replies.filter(saysMore), logEntries };
  if (outcome === backEdge(draft.loop, draft.node.id)?.on) goBack(draft, decision);
  else if (draft.atLastGate && followsPull(draft) && !draft.branchInfo.isOthersPull) finish(draft, decision);
  else goOn(draft, decision);
}

/** Leaves the gate with the replies that may decide it, oldest first. */
function keepRepliesThatCount(draft: StepDraft): void {
  const { gate } = draft;
  for (const reply of gate.replies.splice(0).sort(inTrackerOrder)) {
    const vetted = vet(draft, reply);
    if (vetted) gate.replies.push(vetted);
    else if (reply.edited) passOnQuietly(draft, gate.replies.splice(0));
  }
  withdrawChangeRequests(draft);
  const heldBack = [...holdBackForQuorum(draft), ...holdBackForChangeRequests(draft)];
  const withRemarks = heldBack.filter((reply) => !isBareApproval(reply));
  passOnQuietly(draft, withRemarks);
}

/** A comment and a review of the same second have no order, so the one that does not approve is taken as the later. */
function inTrackerOrder(a: Reply, b: Reply): number {
  if (a.at !== b.at) return a.at < b.at ? -1 : 1;
  if (a.source === b.source) return sequenceOf(a.id) - sequenceOf(b.id) || 0;
  const saysYes = (reply: Reply) => Number(approves(reply) || adhocAnswerIn(reply) === "done");
  return saysYes(b) - saysYes(a);
}

function recordAnswer(draft: StepDraft, reply: Reply): void {
  const { kind, request } = draft.gate;
  const verdict = verdictAt(kind, reply);
  if (!verdict) return;
  const what = { node: draft.node.id, kind, request: requestOf(draft.state)?.id, commit: request?.commit };
  draft.emit("gate.answered", { answer: reply.id, by: reply.by, verdict, ...what });
}

/** A yes that cannot approve is no question either. A reply in an inline thread waits for its answer there. */
const needsNoTurn = (reply: Reply): boolean => !reply.verdict && !reply.inline && isNearlyYes(reply.text);

function stayOpen(draft: StepDraft, replies: Reply[], latest: Reply): void {
  if (draft.gate.kind === "approval" && replies.every(needsNoTurn)) {
    draft.gate.nearlyYes = replies;
    draft.say(notices.nearlyYes, latest.thread);
    return draft.go("listen");
  }
  draft.state.agent.pending.push(...replies.map(remarkOf));
  if (draft.byHand) draft.say(notices.undecided, latest.thread);
  draft.go(draft.byHand ? "listen" : "answer");
}

function leaveGate(draft: StepDraft, outcome: string, by: string): void {
  leave(draft, outcome, `${outcome} by ${by} at ${short(draft.gate.request?.commit ?? "")}`);
}

function goBack(draft: StepDraft, { outcome, latest, remarks }: Decision): void {
  const { state, gate, node } = draft;
  // At the ad-hoc review a question goes back too.
  const isRejection = (reply: Reply) => reply === latest && gate.kind === "approval";
  state.agent.pending.push(
    ...remarks.map((reply) => ({ ...remarkOf(reply), ...(isRejection(reply) && { sentBack: true }) })),
  );
  if (draft.atLastGate && state.pullRequest.current && latest.source === "review")
    draft.emit("graph.reopened", { cause: "review" });
  delete gate.request?.approvedBy;
  leaveGate(draft, outcome, latest.by);
  if (gate.request?.posted) allowReturn(state, { node: node.id, gate });
}

function goOn(draft: StepDraft, { outcome, latest, remarks, logEntries }: Decision): void {
  const { gate } = draft;
  const { agent, approvals } = draft.state;
  for (const name of gate.files) approvals.files[name] = { ...draft.tip, logEntries };
  approvals.changedSince = approvals.changedSince.filter((name) => !gate.files.includes(name));
  // Remarks that come with an approval are for the next turn, and are no reason for an extra one.
  agent.pending.push(...remarks.map(remarkOf));
  for (const message of agent.pending) if (message.kind === "remark") message.quiet = true;

  const approved = approvedSoFar(gate);
  if (approved.length > 1) draft.say(quorumWords.met(approved), latest.thread);
  leaveGate(draft, outcome, gate.approvers ? quorumWords.approvedBy(approved) : latest.by);
}

/** The last gate of our own pull request. One person's approval does not answer what another has asked. */
function finish(draft: StepDraft, decision: Decision): void {
  const { latest, remarks } = decision;
  const asks = remarks.filter((reply) => !isOnlyYes(reply) && !isSmallTalk(reply));
  const unanswered = asks.filter(({ by }) => by !== latest.by);
  goOn(draft, { ...decision, remarks: remarks.filter((reply) => !unanswered.includes(reply)) });
  for (const reply of unanswered) hearAfterCompletion(draft, reply);
  if (unanswered.length > 0) return;
  if (asks.length > 0) draft.say(notices.remarksNotActedOn, asks.at(-1)?.thread);
  tellOfOlderChangeRequests(draft);
}

function defineGoal(draft: StepDraft, replies: Reply[], outcome: string | undefined): void {
  const unheard = replies.filter(({ id }) => id !== "arming");
  passOnQuietly(draft, unheard);
  const reply = replies.findLast(({ text }) => readGoal(text));
  const goal = reply && readGoal(reply.text);
  if (!outcome || !goal) {
    draft.say(notices.noGoal, replies.at(-1)?.thread);
    return draft.go("listen");
  }
  draft.state.stateFile.decisions["goal-definition"] = { at: draft.now, by: reply.by, ...goal };
  leave(draft, outcome, `${outcome} by ${reply.by}`);
}
