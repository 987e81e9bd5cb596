import { filesFor } from "../hooks/artifacts.js";
import { runExitChain } from "../hooks/exit.js";
import type { Failure, HookInput } from "../hooks/hook.js";
import type { ResultOf } from "../inputs.js";
import { backEdge, reviewedNode } from "../loop.js";
import type { Reply } from "../state/gate.js";
import type { Inspection } from "../state/position.js";
import type { StepDraft } from "../step-draft.js";
import { whyEscalated } from "../words/causes.js";
import { findings } from "../words/findings.js";
import { notePassed } from "./final-checks.js";
import { escalate } from "./holds.js";
import { close, leave, nextToRun, nodeRecord, park, returnTo, returnUnchanged, sendBack } from "./pointer.js";
import { openBlockers, postFindings } from "./reviews.js";
import { returnOf } from "./unchanged-work.js";

const FAILURES_IN_A_ROW = 3;
const FAILURES_REMEMBERED = 200;

export function hookInputOf(draft: StepDraft, replies: Reply[] = []): HookInput {
  const { state } = draft;
  return {
    loop: draft.loop,
    node: draft.node,
    stateFile: state.stateFile,
    dir: draft.branchInfo.dir,
    outline(name) {
      const outline = state.position.visit.inspection?.outlines[name] ?? null;
      if (typeof outline === "string") throw new Error(outline);
      return outline;
    },
    tests: testsOf(draft),
    unfinishedInnerLoops: state.position.unfinishedInnerLoops,
    replies,
  };
}

/** A run counts for as long as the files outside the spec folder are the ones that it saw. */
export function testsOf(draft: StepDraft): HookInput["tests"] {
  const { visit } = draft.state.position;
  const { waived } = draft.state.tests;
  const tests = draft.state.tests.last;
  if (!draft.branchInfo.config.commands.test) return { result: "unconfigured" };
  if (!tests || tests.code !== visit.inspection?.code) return { result: "unknown" };
  if (tests.verdict === "passed") return { result: "passed" };
  const onBaseToo = tests.verdict === "unclear";
  if (tests.verdict === "excused" || (onBaseToo && waived)) return { result: "waived" };
  return { result: "failed", messages: findings.testsFailed(tests), output: tests.output, onBaseToo };
}

export function inspect(draft: StepDraft): void {
  const { loop, node, state } = draft;
  const calls = node.actor === "agent" ? node.exit : [];
  const files = calls.flatMap((call) => [
    ...filesFor({ loop, node, stateFile: state.stateFile }, call.with),
    ...(call.with.files ?? []),
  ]);
  const since = calls.some((call) => call.with.adds) ? state.position.visit.from : null;
  draft.await({ type: "inspect", tip: draft.tip, files: [...new Set(files)], since });
}

export function inspected({ state }: StepDraft, inspection: Inspection): void {
  state.position.visit.inspection = inspection;
  if (state.tests.last) state.tests.last.outdated = state.tests.last.code !== inspection.code;
}

export function runTests(draft: StepDraft): void {
  const commands = [draft.branchInfo.config.commands.test ?? ""];
  draft.await({ type: "run", purpose: "tests", commit: draft.tip.commit, commands });
}

export function ran(draft: StepDraft, result: ResultOf<"ran">): void {
  const { position, tests } = draft.state;
  const { purpose, commit, run } = result;
  const runs = result.purpose === "tests" ? result.runs : [{ purpose, commit, command: run.command, ok: run.ok }];
  for (const one of runs) draft.emit("tests.ran", { node: draft.node.id, ...one });
  if (result.purpose === "checks") position.visit.checks = run;
  else {
    for (const { kind, text } of result.evidence.cautions)
      draft.emit("tests.cautioned", { node: draft.node.id, commit, kind, text });
    tests.last = { ...run, ...result.evidence, commit, code: position.visit.inspection?.code ?? "", outdated: false };
    tests.failedEarlier = [...new Set([...tests.failedEarlier, ...result.evidence.failing])].slice(
      -FAILURES_REMEMBERED,
    );
  }
}

/** Judges the commit that a turn left, first asking for whatever the exit chain has yet to see. */
export function judge(draft: StepDraft): void {
  const { state, node } = draft;
  if (node.run) return judgeCommand(draft, node.run);
  if (node.panel && draft.loop.workspace === "read-only") postFindings(draft);
  else if ((node.panel || node.verdict) && sendBackBlockers(draft)) return;
  if (node.panel) return moveOn(draft, "pass");
  if (!state.position.visit.inspection) return inspect(draft);
  const chain = runExitChain(hookInputOf(draft));
  if (chain.needs === "tests") return runTests(draft);
  if (chain.status === "block") return block(draft, chain);
  if (chain.status === "wait") {
    draft.go("inner-loops");
    park(draft, "inner-loops");
    state.effects.due.commit = true;
    return;
  }
  const commands = draft.branchInfo.config.checks[node.id] ?? [];
  const { checks } = state.position.visit;
  if (commands.length > 0 && !checks)
    return draft.await({ type: "run", purpose: "checks", commit: draft.tip.commit, commands });
  if (checks && !checks.ok)
    return block(draft, { messages: [findings.checkFailed(checks.command)], output: checks.output });
  notePassed(draft, commands);

  moveOn(draft, chain.outcome ?? chain.status, chain.caveat);
}

function judgeCommand(draft: StepDraft, command: string): void {
  const { visit, failures } = draft.state.position;
  const run = visit.checks;
  if (!run) return draft.await({ type: "run", purpose: "checks", commit: draft.tip.commit, commands: [command] });
  if (!run.ok) return sendBackFailure(draft, { messages: [findings.commandFailed(run.command)], output: run.output });
  delete failures[draft.node.id];
  moveOn(draft, "pass");
}

/** Leaves a node that has passed, unless a gate is next and the author has yet to hear something. */
function moveOn(draft: StepDraft, outcome: string, note?: string): void {
  const { state, node, loop } = draft;
  const next = nextToRun(draft);
  const unheard =
    state.branch.toMerge ||
    state.agent.pending.some((message) => message.kind === "check" || (message.kind === "remark" && !message.quiet));
  const origin = returnOf(state);
  if (origin) return unheard ? draft.go("turn") : returnUnchanged(draft, origin, outcome, note);
  if (unheard && !draft.byHand && next.actor !== "agent") {
    if (node.actor === "agent" && !node.isReviewer) return draft.go("turn");
    const back = next.actor === "human" && (backEdge(loop, node.id) ?? backEdge(loop, next.id));
    if (back) {
      close(draft, outcome, note);
      return returnTo(draft, back.to);
    }
  }
  if (state.hold?.kind === "escalated") state.hold = null;
  leave(draft, outcome, note);
}

function tellAgent(draft: StepDraft, { messages, output }: Failure): void {
  const { agent } = draft.state;
  const others = agent.pending.filter(({ kind }) => kind !== "findings");
  agent.pending = [...others, { kind: "findings", messages, ...(output && { output }) }];
}

function recordBlock(draft: StepDraft, { messages }: Failure): void {
  nodeRecord(draft, draft.node.id).lastBlock = messages.join("\n");
  draft.emit("graph.blocked", { node: draft.node.id, messages });
}

/** A node that has no agent of its own failed: the work takes its way back, unless it has failed there too often. */
export function sendBackFailure(draft: StepDraft, failure: Failure): void {
  const { failures } = draft.state.position;
  const { id } = draft.node;
  const count = (failures[id] ?? 0) + 1;
  failures[id] = count % FAILURES_IN_A_ROW;
  recordBlock(draft, failure);
  if (count >= FAILURES_IN_A_ROW) return escalate(draft, whyEscalated.failedInARow(count), failure.messages, failure);
  sendBack(draft, failure.messages.join("; "));
  tellAgent(draft, failure);
}

/** False if the review leaves no blocker open. After the last round a person is asked, whose `resume` allows as many again. */
function sendBackBlockers(draft: StepDraft): boolean {
  const { node, loop } = draft;
  const { failures } = draft.state.position;
  const messages = openBlockers(draft);
  const rounds = node.panel?.rounds ?? FAILURES_IN_A_ROW;
  const round = (failures[node.id] ?? 0) + 1;
  failures[node.id] = messages.length === 0 || round > rounds ? 0 : round;
  if (messages.length === 0) return false;

  recordBlock(draft, { messages });
  const author = reviewedNode(loop, node.id);
  if (author && round !== rounds) {
    close(draft, "failed", messages.join("; ").slice(0, 500));
    returnTo(draft, author.id);
    tellAgent(draft, { messages });
  } else {
    draft.go("turn");
    escalate(draft, whyEscalated.blockersRemain(round), messages);
  }
  return true;
}

/** An agent's node failed: its agent tries again. */
export function block(draft: StepDraft, failure: Failure): void {
  const { messages } = failure;
  const { state } = draft;
  const { visit } = state.position;
  const text = messages.join("\n");
  const repeated = visit.repeat === text;
  visit.repeat = text;
  visit.blocks++;
  recordBlock(draft, failure);
  tellAgent(draft, failure);
  draft.go(draft.byHand ? "claim" : "turn");
  state.effects.due.commit ||= draft.byHand;
  if (state.hold) return;
  if (repeated) escalate(draft, whyEscalated.sameFindings, messages, failure);
  else if (visit.blocks >= FAILURES_IN_A_ROW) escalate(draft, whyEscalated.blocked(visit.blocks), messages, failure);
}
