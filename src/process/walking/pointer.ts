import { notify, restorePhaseLabel, runEntryChain } from "../hooks/entry.js";
import { backEdge, edgeTo, type LoopNode, lastGate, nodeOf } from "../loop.js";
import { declaredSkip } from "../skips.js";
import { remarkOf } from "../state/agent.js";
import type { Visit } from "../state/position.js";
import { newVisit } from "../state/position.js";
import { emptyNode, type NodeRecord } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";
import { findings } from "../words/findings.js";
import { notices } from "../words/notices.js";
import { applies, nodeToRecheck } from "./conditions.js";

export function nodeRecord(draft: StepDraft, id: string): NodeRecord {
  const { nodes } = draft.state.stateFile;
  nodes[id] ??= emptyNode();
  return nodes[id];
}

function follow(draft: StepDraft, from: string, outcome: string): LoopNode {
  return nodeOf(draft.loop, edgeTo(draft.loop, from, outcome) ?? `an edge from ${from} on ${outcome}`);
}

/** Where the pointer heads when the current node lets the work go on. */
function successor(draft: StepDraft, outcome: string): LoopNode {
  const gate = draft.state.position.visit.isRecheck && lastGate(draft.loop);
  return gate || follow(draft, draft.node.id, outcome === "skip" ? "pass" : outcome);
}

/** The first node that runs after the current one passes. */
export function nextToRun(draft: StepDraft): LoopNode {
  let node = successor(draft, "pass");
  while (!applies(draft, node)) node = follow(draft, node.id, "skipped");
  return node;
}

export function markSkipped(draft: StepDraft, node: LoopNode): void {
  const declaration = declaredSkip(draft.state.stateFile, node);
  const note = node.when && !declaration ? findings.untouched(node.when) : undefined;
  const { now } = draft;
  Object.assign(nodeRecord(draft, node.id), { outcome: "skipped", enteredAt: now, exitedAt: now, forced: false, note });
  draft.emit("graph.node_skipped", { node: node.id, ...(declaration ?? { reason: note ?? "not opted in" }) });
}

/** Moves the pointer to `target`, or past it to the first node that runs. */
export function enter(draft: StepDraft, target: LoopNode): void {
  let node = target;
  for (; !applies(draft, node); node = follow(draft, node.id, "skipped")) markSkipped(draft, node);
  if (node === lastGate(draft.loop)) approachLastGate(draft, node);
  else enterNode(draft, node);
}

/** The last request must speak of the final code, so whatever was judged of earlier code is judged again first. */
export function approachLastGate(draft: StepDraft, gate: LoopNode): void {
  const { position, branch, agent } = draft.state;
  const back = backEdge(draft.loop, gate.id);
  const needsAgent = branch.toMerge || agent.pending.some(({ kind }) => kind === "check");
  if (back && needsAgent && !draft.byHand) return returnTo(draft, back.to);

  const { inspection } = position.visit;
  const recheck = nodeToRecheck(draft);
  enterNode(draft, recheck ?? gate);
  if (recheck) {
    position.visit.isRecheck = true;
    position.rechecks[recheck.id] = (position.rechecks[recheck.id] ?? 0) + 1;
  } else {
    position.visit.inspection = inspection;
    draft.go("retest");
  }
}

/** Moves the pointer to this very node. */
export function enterNode(draft: StepDraft, node: LoopNode): void {
  const { state } = draft;
  const { stateFile } = state;
  const from = stateFile.currentNode;
  if (from) draft.emit("graph.advanced", { from, to: node.id, node: node.id, outcome: stateFile.nodes[from]?.outcome });
  else draft.emit("graph.started", { loop: draft.loop.name, node: node.id });

  const attempts = nodeRecord(draft, node.id).attempts + 1;
  stateFile.nodes[node.id] = { ...emptyNode(), attempts, enteredAt: draft.now };
  stateFile.currentNode = node.id;
  stateFile.parked = null;
  state.position.visit = newVisit(state.branch.tip);
  state.gate = null;
  state.agent.retry = null;
  state.branch.checkoutReleased = false;
  state.life = node.terminal ? "complete" : "live";
  draft.go(node.run ? "judge" : node.panel ? "turn" : "rest");
  runEntryChain(draft, node);
  if (!node.terminal) return;
  state.effects.due.commit = true;
  // An open pull request may still bring work back, so its item keeps the checkout and the conversation.
  const mayComeBack = state.pullRequest.current?.state === "open" && !draft.branchInfo.isOthersPull;
  // So does a read-only loop that can be asked again.
  state.effects.due.release ||= !(draft.isReadOnly ? draft.loop.on.keyword : mayComeBack);
}

/** Work that goes back is done at that node, whatever its skip or its `when` says. */
export function returnTo(draft: StepDraft, id: string): void {
  const { stateFile } = draft.state;
  const node = nodeOf(draft.loop, id);
  if (declaredSkip(stateFile, node)) {
    delete stateFile.skips[id];
    draft.emit("graph.skip_withdrawn", { node: id });
    draft.say(notices.skipWithdrawn(id));
  }
  enterNode(draft, node);
}

/** Closes the current node's record. Replies that its gate never read go to the agent. */
export function close(draft: StepDraft, outcome: string, note?: string): void {
  const { state } = draft;
  const { id } = draft.node;
  const record = Object.assign(nodeRecord(draft, id), { outcome, exitedAt: draft.now }, note && { note });
  state.spend.secondsByNode[id] =
    (state.spend.secondsByNode[id] ?? 0) + Math.max(0, Date.parse(draft.now) - Date.parse(record.enteredAt)) / 1000;
  state.position.leftAt[id] = draft.tip.commit;
  state.position.outdated = state.position.outdated.filter((node) => node !== id);
  for (const reply of state.gate?.nearlyYes ?? []) state.agent.pending.push({ ...remarkOf(reply), quiet: true });
  state.agent.pending.push(...(state.gate?.replies ?? []).map(remarkOf));
  state.agent.pending = state.agent.pending.filter((message) => message.kind !== "findings");
}

/** Leaves the current node by the edge that its outcome names. */
export function leave(draft: StepDraft, outcome: string, note?: string): void {
  const back = backEdge(draft.loop, draft.node.id);
  const next = outcome === back?.on ? null : successor(draft, outcome);
  close(draft, outcome, note);
  if (next) enter(draft, next);
  else if (back) returnTo(draft, back.to);
}

/** Leaves the current node for the one that the work came back from. A request that was made there still stands. */
export function returnUnchanged(
  draft: StepDraft,
  to: NonNullable<Visit["returnsTo"]>,
  outcome: string,
  note?: string,
): void {
  const { state } = draft;
  close(draft, outcome, note);
  enterNode(draft, nodeOf(draft.loop, to.node));
  restorePhaseLabel(draft);
  state.pullRequest.reopenedBy = null;
  if (!to.gate) return state.gate ? draft.go("ask") : undefined;
  state.gate = to.gate;
  if (to.gate.notify) notify(draft, to.gate.notify);
  park(draft, to.gate.kind);
  draft.go("listen");
}

/** Sends the work back from the current node, if it has a way back. */
export function sendBack(draft: StepDraft, note: string): boolean {
  const edge = backEdge(draft.loop, draft.node.id);
  if (edge) leave(draft, edge.on, note);
  return Boolean(edge);
}

export function park(draft: StepDraft, reason: string): void {
  const node = draft.state.stateFile.currentNode;
  draft.state.stateFile.parked = { node, reason, since: draft.now };
  draft.state.position.rechecks = {};
  draft.emit("graph.parked", { node, reason });
}
