import { hasQuestion } from "../../reading/question.js";
import { splitReport } from "../../reading/report.js";
import { updateDescription } from "../description.js";
import type { Usage } from "../facts.js";
import { notify } from "../hooks/entry.js";
import type { ResultOf, Work } from "../inputs.js";
import { hasSpecFolder } from "../loop.js";
import type { AgentMessage } from "../state/agent.js";
import type { Spent } from "../state/spend.js";
import { STATE_FILE } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";
import { whyEscalated, whySentBack } from "../words/causes.js";
import { findings } from "../words/findings.js";
import { notices } from "../words/notices.js";
import { type Answer, answerInThreads, answerOnPull, sendUnsentAnswers } from "./answers.js";
import { block } from "./exit-checks.js";
import { escalate } from "./holds.js";
import { nextToRun, park, sendBack } from "./pointer.js";
import { reported } from "./read-only.js";
import { recordReview, startPanel } from "./reviews.js";
import { dropConversation, faulted } from "./turn-faults.js";
import { returnOf } from "./unchanged-work.js";
import { workChanged } from "./work-changed.js";

type Turned = ResultOf<"turned">;

const MOST_RECHECKS = 3;

const isForReviewer = (message: AgentMessage) =>
  message.kind === "findings" || (message.kind === "remark" && message.answers !== undefined);

export function startTurn(draft: StepDraft): void {
  const { state, rules } = draft;
  const node = draft.isRelay ? null : draft.node;
  // Two `when` steps may each keep changing the paths of the other.
  if (node && (state.position.rechecks[node.id] ?? 0) > MOST_RECHECKS)
    return escalate(draft, whyEscalated.neverSettles(MOST_RECHECKS));
  const isReviewer = node?.isReviewer === true;
  const own = (state.arming?.mode !== "by-hand" && state.arming?.agent) || rules.agents.default;
  const agent =
    node?.agent ?? rules.agents.stages[node?.stage ?? ""] ?? (isReviewer ? rules.agents.critic : null) ?? own;
  if (node?.panel) return startPanel(draft, agent);
  // A reviewer hears only what is meant for it. The rest keeps until the agent that does the work is back.
  const heard = state.agent.pending.filter((message) => !isReviewer || isForReviewer(message));
  state.agent.pending = [...heard, ...state.agent.pending.filter((message) => !heard.includes(message))];
  state.agent.inPrompt = heard.length;
  draft.await({
    type: "turn",
    node: node?.id ?? "relay",
    agent,
    fresh: node?.session === "fresh",
    tip: draft.tip,
    merge: isReviewer || state.gate ? null : (state.branch.toMerge?.commit ?? null),
    messages: heard,
    bookkeeping: draft.bookkeeping(),
    notBefore: state.agent.retry?.at ?? null,
  });
}

/** A turn costs what it costs even when its result is stale. */
export function bill(draft: StepDraft, result: Turned | ResultOf<"reviewed">): void {
  const { node, usage } = result;
  if (!usage) return;
  // Waiting for the provider must not use up the item's turns.
  const turns = "fault" in result && ["usage-limit", "outage"].includes(result.fault?.kind ?? "") ? 0 : 1;
  if (turns === 0 && !usage.usd && !usage.inputTokens && !usage.outputTokens) return;
  const sum = (a: number | null | undefined, b: number | null) => (b === null ? (a ?? null) : (a ?? 0) + b);
  const add = (spent: Spent | null | undefined, more: Usage): Spent => ({
    turns: (spent?.turns ?? 0) + turns,
    inputTokens: sum(spent?.inputTokens, more.inputTokens),
    outputTokens: sum(spent?.outputTokens, more.outputTokens),
    usd: sum(spent?.usd, more.usd),
    ...(spent && (spent.usdIsPartial || (spent.usd === null) !== (more.usd === null)) && { usdIsPartial: true }),
  });
  draft.state.spend.total = add(draft.state.spend.total, usage);
  draft.state.spend.byNode[node] = add(draft.state.spend.byNode[node], usage);
}

export function turned(draft: StepDraft, result: Turned): void {
  const { state } = draft;
  const { node, agent, usage } = result;
  state.agent.hasRun ||= usage !== null;
  if (result.conversation) state.agent.conversations[agent] = result.conversation;
  if (result.lost) draft.emit("conversation.restarted", { node, agent });
  if ("fault" in result) return turnFailed(draft, result);

  const { work } = result;
  const heard = state.agent.pending.splice(0, state.agent.inPrompt);
  state.agent.inPrompt = 0;
  state.agent.retry = null;
  state.position.visit.faults = 0;
  const refused = takeWork(draft, work, result.merged);
  draft.emit("turn.ended", { node, agent, usage, commit: draft.tip.commit, changed: work.changed.length });
  if (draft.isReadOnly) reported(draft, result.report);
  else takeReport(draft, result, heard, refused);
}

function turnFailed(draft: StepDraft, { node, agent, usage, fault }: Extract<Turned, { fault: unknown }>): void {
  const { state } = draft;
  state.agent.inPrompt = 0;
  draft.emit("turn.failed", { node, agent, usage, fault: fault.kind, message: fault.message });
  if (fault.kind === "tokens") dropConversation(draft, { node, agent });
  faulted(draft, fault);
  state.effects.due.save ||= state.hold !== null && usage !== null;
}

/** Acts on the agent's last message. `heard` was in its prompt, and `refused` says what its commit does not hold. */
function takeReport(
  draft: StepDraft,
  result: Extract<Turned, { work: Work }>,
  heard: AgentMessage[],
  refused: string[],
): void {
  const { state } = draft;
  const { work } = result;
  const parts = splitReport(result.report);
  const report = parts.report || parts.description || "";
  const answer = answerInThreads(draft, { ...parts, report }, heard, work.changed.length > 0);
  if (heard.some((message) => message.kind === "remark" && message.thread === draft.pullThread))
    state.pullRequest.isTalkedOn = true;
  const changedCode = work.changed.some((path) => !path.startsWith(`${draft.branchInfo.dir}/`));
  if (!returnOf(state) && (state.position.next !== "answer" || work.changed.length > 0))
    updateDescription(state, parts, changedCode);
  if (state.position.next === "answer") return answered(draft, answer, refused, work);

  keepReport(draft, report, answer.text === "");
  if (draft.hasPointer && draft.node.verdict) recordReview(draft, result.node, result.findings, report);
  if (draft.isRelay || hasQuestion(report)) {
    if (refused.length > 0) state.agent.pending.push({ kind: "findings", messages: refused });
    return draft.isRelay ? draft.go("push") : askQuestion(draft, answer);
  }
  postAnswer(draft, answer, heard, work);
  if (refused.length > 0) block(draft, { messages: refused });
  else draft.go("judge");
}

function keepReport(draft: StepDraft, report: string, isReportPosted: boolean): void {
  const { agent } = draft.state;
  Object.assign(agent, { report, isReportPosted });
  if (draft.hasPointer && draft.node.when) agent.reportIsFrom = draft.node.id;
  else delete agent.reportIsFrom;
}

function askQuestion(draft: StepDraft, { text, thread }: Answer): void {
  // The question may be among these, and must be seen even if the push is refused.
  sendUnsentAnswers(draft);
  if (text) draft.say(notices.question(text), thread ?? draft.thread);
  notify(draft, "decision-pending");
  draft.go("question");
  park(draft, "question");
  draft.state.effects.due.commit = true;
}

/** Takes the turn's commit, and gives the findings that the agent has earned before any gate looks. */
function takeWork(draft: StepDraft, work: Work, merged: string | null): string[] {
  const { state } = draft;
  if (work.unresolved.length > 0) return work.unresolved.map(findings.unresolved);
  state.branch.captured = work.tip;
  if (work.tip.commit !== draft.tip.commit || work.tip.aside !== draft.tip.aside) {
    draft.adopt(work.tip);
    workChanged(draft, work.changed);
  }
  if (state.branch.toMerge && state.branch.toMerge.commit === merged) {
    if (state.branch.toMerge.isBase) draft.branchInfo.baseCommit = merged;
    state.branch.toMerge = null;
  }
  const isStateFile = ({ path }: { path: string }) => path.endsWith(`/${STATE_FILE}`);
  for (const { path } of work.refused.filter(isStateFile)) {
    state.agent.editedStateFile = true;
    draft.emit("graph.state_file_overwritten", { path });
  }
  const refused = work.refused.filter((file) => !isStateFile(file));
  const lost = refused.flatMap(({ path, why }) => (why === "installed" ? [] : { path, why }));
  const dropped = [...lost, ...(work.ignored ?? []).map((path) => ({ path, why: "ignored" as const }))];
  state.evidence.dropped = [
    ...new Map([...state.evidence.dropped, ...dropped].map((file) => [file.path, file])).values(),
  ];
  return refused.map(({ path, why }) => findings.refused(path, why));
}

/** The next request shows the report anyway, unless it goes elsewhere, other turns come first, or there is to be none. */
function postAnswer(draft: StepDraft, answer: Answer, heard: AgentMessage[], work: Work): void {
  const { state } = draft;
  const origin = returnOf(state);
  const isAboutCheck = origin && heard.some(({ kind }) => kind === "check");
  const thread = answer.thread ?? (isAboutCheck ? draft.pullThread : null);
  if (!thread || (!origin && thread === draft.thread && nextToRun(draft).actor === "human")) return;
  const body = origin?.gate ? notices.answerUnchanged(answer.text, origin.gate) : notices.answer(answer.text);
  if (thread === draft.pullThread) answerOnPull(draft, { type: "post", thread, body }, work.changed.length > 0);
  else draft.say(body, thread);
  state.agent.isReportPosted = true;
}

function answered(draft: StepDraft, { text, thread }: Answer, refused: string[], work: Work): void {
  const changed = work.changed.length > 0;
  const said = [thread && text, ...refused.map((finding) => `(the-loop: ${finding})`)].filter(Boolean).join("\n\n");
  if (said) draft.say(changed ? notices.answerWithChanges(said) : notices.answerAtGate(said), thread ?? draft.thread);
  if (!changed) return draft.go("listen");
  sendBack(draft, whySentBack.changedWhileAnswering);
  if (hasSpecFolder(draft.loop) || draft.state.position.next !== "turn") return;
  // With no documents to bring up to date, the node's work is done.
  keepReport(draft, text, thread !== null);
  draft.go("judge");
}
