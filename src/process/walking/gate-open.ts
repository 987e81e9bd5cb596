import type { Pull } from "../facts.js";
import { isBareApproval } from "../hooks/answers.js";
import { notify } from "../hooks/entry.js";
import type { ResultOf } from "../inputs.js";
import { everyApprover, stillNeeded } from "../quorum.js";
import type { Shown } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { findings } from "../words/findings.js";
import { notices } from "../words/notices.js";
import { quorumWords } from "../words/quorum.js";
import { request } from "../words/requests.js";
import { nodeToRecheck, testsApply } from "./conditions.js";
import { inspect, runTests, sendBackFailure, testsOf } from "./exit-checks.js";
import { saved } from "./external-changes.js";
import { checksSoFar, checksToRepeat, notePassed } from "./final-checks.js";
import { escalate } from "./holds.js";
import { approachLastGate, close, park } from "./pointer.js";
import { commitBookkeeping, openPull, pushEffect } from "./publish.js";
import { awaitsApprovers } from "./quorum.js";
import { squash } from "./refused-push.js";

/** A gate opens by these actions, in this order, so that its request names a commit that people can see. */

/** Before the last request, and at any gate after someone else changed the work. */
export function retest(draft: StepDraft): void {
  const { state, gate, atLastGate } = draft;
  if (atLastGate && nodeToRecheck(draft)) return leaveToRecheck(draft);
  const hasChecks = atLastGate && checksSoFar(draft).length > 0;
  if ((testsApply(draft) || hasChecks) && !state.position.visit.inspection) return inspect(draft);
  const tests = testsApply(draft) ? testsOf(draft) : null;
  if (tests?.result === "unknown") return runTests(draft);
  if (tests?.result === "failed" && atLastGate) {
    if (gate.again) state.pullRequest.reopenedBy = "tests";
    return sendBackFailure(draft, tests);
  }
  const commands = hasChecks && checksToRepeat(draft);
  if (commands) return repeatChecks(draft, commands);
  delete state.position.failures[draft.node.id];
  draft.go("commit");
}

function repeatChecks(draft: StepDraft, commands: string[]): void {
  const { visit } = draft.state.position;
  const run = visit.checks;
  if (!run) return draft.await({ type: "run", purpose: "checks", commit: draft.tip.commit, commands });
  if (!run.ok) {
    if (draft.gate.again) draft.state.pullRequest.reopenedBy = "check";
    return sendBackFailure(draft, { messages: [findings.checkFailed(run.command)], output: run.output });
  }
  notePassed(draft, commands);
  visit.checks = null;
  retest(draft);
}

/** A yes that came with the push was for code which a step has yet to judge. */
function leaveToRecheck(draft: StepDraft): void {
  const { gate, node } = draft;
  const yes = gate.replies.findLast(isBareApproval);
  if (yes) draft.say(notices.sayAgain("other-commit"), yes.thread);
  gate.replies = gate.replies.filter((reply) => !isBareApproval(reply));
  close(draft, "");
  approachLastGate(draft, node);
}

export function commitForGate(draft: StepDraft): void {
  draft.state.stateFile.parked = { node: draft.node.id, reason: draft.gate.kind, since: draft.now };
  commitBookkeeping(draft, { files: draft.gate.files, inFull: draft.gate.inFull });
}

/** The config that a first item adds to a repository is our own work. */
const hasCode = ({ changes }: Shown, dir: string): boolean =>
  changes.some(({ path }) => !path.startsWith(`${dir}/`) && !path.startsWith(".the-loop/"));

/** Bookkeeping was committed. A gate that is opening goes on to push it; otherwise the push is all that is left to do. */
export function recorded(draft: StepDraft, result: ResultOf<"recorded">): void {
  const { state } = draft;
  draft.adopt(result.tip);
  if (result.changed.length > 0) saved(draft, { ...result, type: "saved", config: null });
  else if (state.position.next === "commit" && state.gate && result.shown) {
    const { onlyFilledIn = [] } = result.shown;
    state.approvals.changedSince = state.approvals.changedSince.filter((name) => !onlyFilledIn.includes(name));
    state.gate.shown = result.shown;
    if (draft.atLastGate) state.evidence.hasCode = state.branch.hasWork && hasCode(result.shown, draft.branchInfo.dir);
    return draft.go("push");
  }
  state.effects.due.push = true;
}

export function pushGate(draft: StepDraft): void {
  const effect = pushEffect(draft);
  if (!effect) draft.go("pull");
  else if (draft.state.branch.mustSquash) squash(draft);
  else draft.await(effect);
}

export function pullGate(draft: StepDraft): void {
  const { hasWork } = draft.state.branch;
  const { stateFile } = draft.state;
  const pull = draft.state.pullRequest.current;
  const possible = hasWork && !draft.isLocal && !draft.byHand && !draft.branchInfo.isOthersPull;
  const wanted = draft.atLastGate || ((draft.isRelay || stateFile.surface === "pull-request") && !pull);
  if (possible && wanted) draft.await(openPull(draft, !draft.atLastGate && !draft.isRelay));
  else draft.go("ask");
}

export function pullReady(draft: StepDraft, { draft: isDraft }: Pull): void {
  const { state } = draft;
  if (state.pullRequest.current) state.pullRequest.current.draft = isDraft;
  if (draft.atLastGate) state.pullRequest.briefing ??= state.agent.report;
  draft.go("ask");
}

export function ask(draft: StepDraft): void {
  if (draft.isRelay) {
    const { report, isReportPosted, pending } = draft.state.agent;
    if (!isReportPosted) draft.say(notices.answer(report ?? ""));
    return draft.go(pending.some((item) => item.kind === "remark" && !item.quiet) ? "turn" : "question");
  }
  if (awaitsApprovers(draft)) return;
  const {
    gate: { approvers },
    node,
  } = draft;
  if (approvers && stillNeeded(node, approvers, everyApprover(approvers)))
    return escalate(draft, quorumWords.tooFew(node), quorumWords.whyTooFew(node, approvers));
  if (isAwaitedOnPull(draft)) draft.say(notices.readyAgain(draft), draft.pullThread);
  draft.gate.request = { commit: draft.tip.commit, since: draft.now, posted: null };
  draft.await({ type: "post", thread: draft.thread, body: request(draft) });
}

/** The rework began on the pull request, and the request goes to the ticket. */
function isAwaitedOnPull(draft: StepDraft): boolean {
  const { current, isTalkedOn, reopenedBy } = draft.state.pullRequest;
  const isElsewhere = draft.thread !== draft.pullThread && !draft.branchInfo.isOthersPull;
  return draft.atLastGate && current?.state === "open" && isElsewhere && Boolean(isTalkedOn || reopenedBy);
}

/** `id` is null if the request could not be posted: the operator can still answer. */
export function asked(draft: StepDraft, id: string | null, at: string): void {
  const { gate } = draft;
  if (gate.request) gate.request.posted = { id, at };
  gate.shown = null;
  draft.state.pullRequest.reopenedBy = null;
  if (gate.notify) notify(draft, gate.notify);
  if (!draft.state.hold) park(draft, gate.kind);
  draft.go("listen");
}
