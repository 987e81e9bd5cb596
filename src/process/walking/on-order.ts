import { defaultLoop, resolveOuterLoop } from "../catalog.js";
import { restorePhaseLabel } from "../hooks/entry.js";
import type { Order } from "../inputs.js";
import { findNode, path, position } from "../loop.js";
import { resolveSkips, runs } from "../skips.js";
import { currentNodeOf } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import { notices, whyNot } from "../words/notices.js";
import { arm, canArm } from "./arming.js";
import { close, enterNode, markSkipped, nodeRecord } from "./pointer.js";

type Of<T extends Order["type"]> = Extract<Order, { type: T }>;

export function refuse(
  draft: StepDraft,
  result: "already-past" | "not-current" | "not-started" | "refused" | "misuse" | "stale",
  message: string,
): void {
  draft.emit("graph.refused", { result, message });
}

/** Refuses an order that was meant for another node. */
function hasMoved(draft: StepDraft, seenAt: string | undefined): boolean {
  const now = currentNodeOf(draft.state);
  const moved = seenAt !== undefined && seenAt !== now;
  if (moved) refuse(draft, "stale", whyNot.movedOn(seenAt, now));
  return moved;
}

export function startByHand(draft: StepDraft, { by, dir, loop: asked, ticket }: Of<"start">): void {
  if (!draft.rules.graphEnabled) return refuse(draft, "refused", whyNot.graphDisabled);
  const { loops } = draft.rules;
  const { arming } = draft.state;
  const { loop, warning } = draft.ref.pull
    ? { loop: defaultLoop(loops, true), warning: null }
    : resolveOuterLoop(loops, asked);
  if (warning) draft.emit("graph.warning", { message: warning });
  if (loop.workspace === "read-only") return refuse(draft, "refused", whyNot.readOnlyByHand(loop));
  if (canArm(draft, loop)) arm(draft, { mode: "by-hand", by, at: draft.now, loop, words: "", dir }, ticket);
  else if (arming?.mode !== "by-hand" || arming.dir !== dir) refuse(draft, "refused", whyNot.alreadyArmed(draft));
}

export function claim(draft: StepDraft, id: string | null): void {
  const { state } = draft;
  if (!draft.hasPointer) return refuse(draft, "not-started", whyNot.notPlaced);
  const { node } = draft;
  if (id !== null && id !== node.id) {
    const left = findNode(draft.loop, id) && position(draft.loop, id) < position(draft.loop, node.id);
    return refuse(draft, left ? "already-past" : "not-current", whyNot.notCurrent(id, node.id));
  }
  if (node.terminal) return refuse(draft, "already-past", whyNot.status(draft));
  if (node.actor !== "agent")
    return refuse(draft, "refused", node.gate ? whyNot.humanGate(node.id) : whyNot.status(draft));
  if (!draft.byHand) return refuse(draft, "refused", whyNot.notByHand);
  if (state.life !== "live" || (state.hold && state.hold.kind !== "escalated"))
    return refuse(draft, "refused", whyNot.status(draft));
  if (state.position.next === "judge") return;
  if (state.tests.last && !state.tests.last.ok && !state.tests.waived) state.tests.last = null;
  state.position.visit.checks = null;
  state.agent.hasRun = true;
  state.effects.due.save = true;
  draft.go("judge");
}

/** Its replies were read as they came, so all that is left is to say when there is no gate to read. */
export function advance(draft: StepDraft): void {
  if (!draft.hasPointer && draft.state.life === "unarmed") {
    draft.emit("graph.skipped", { reason: "no-spec-dir" });
    refuse(draft, "not-started", whyNot.notPlaced);
  }
}

export function declareSkips(draft: StepDraft, { tokens, by, reason, seenAt }: Of<"skip">): void {
  const { state } = draft;
  if (hasMoved(draft, seenAt)) return;
  const loop = state.arming?.loop ?? defaultLoop(draft.rules.loops, draft.ref.pull !== null);
  const { declared, rejected } = resolveSkips(loop, tokens, state.stateFile);
  if (rejected.length > 0) draft.emit("graph.skips_rejected", { rejected, by });
  if (declared.size === 0) return;
  for (const [id, token] of declared) state.stateFile.skips[id] ??= { via: "cli", token, by, reason, at: draft.now };
  const nodes = [...declared.keys()];
  draft.emit("graph.skips_declared", { nodes, via: "cli", by, reason });
  draft.say(notices.skipsDeclared(nodes, by, reason), draft.ownThread);
  state.effects.due.commit ||= draft.hasPointer;
}

export function allowPaths(draft: StepDraft, { paths, by, reason }: Of<"allow">): void {
  const { allowed } = draft.state.branch;
  const added = paths.filter((path) => !allowed.some((known) => known.path === path));
  if (added.length === 0) return;
  allowed.push(...added.map((path) => ({ path, by, reason })));
  draft.emit("graph.paths_allowed", { paths: added, by, reason });
  draft.say(notices.pathsAllowed(added, by, reason), draft.ownThread);
}

export function force(draft: StepDraft, { to, by, reason, seenAt }: Of<"force">): void {
  const { state } = draft;
  if (hasMoved(draft, seenAt)) return;
  if (!draft.hasPointer) return refuse(draft, "not-started", whyNot.notPlaced);
  if (state.life === "closed" || state.pullRequest.current?.state === "merged")
    return refuse(draft, "refused", whyNot.status(draft));
  const { loop, node: from } = draft;
  const target = path(loop).find(({ id }) => id === to);
  if (!target) return refuse(draft, "misuse", whyNot.noSuchNode(to, loop));

  draft.abandon();
  // Saving also ends an agent that was kept for a next turn.
  state.effects.due.save ||= !draft.byHand && from.actor === "agent" && state.agent.hasRun;
  const passed = loop.nodes.slice(position(loop, from.id), position(loop, to));
  close(draft, passed.length > 0 ? "forced" : "");
  for (const node of passed) {
    if (!runs(state.stateFile, node)) markSkipped(draft, node);
    else
      Object.assign(nodeRecord(draft, node.id), {
        outcome: "forced",
        forced: true,
        exitedAt: draft.now,
        note: undefined,
      });
  }
  // The named node runs, whatever was declared about it.
  delete state.stateFile.skips[to];
  if (target.optIn) state.stateFile.optIns[to] ??= { via: "cli", token: to, by, reason, at: draft.now };
  state.stateFile.forced.push({ from: from.id, to, by, reason, at: draft.now });
  draft.emit("graph.forced", { from: from.id, to, by, reason });
  draft.say(notices.forced(from.id, to, by, reason), draft.ownThread);
  if (state.hold?.kind === "escalated") state.hold = null;
  state.effects.due.commit ||= state.hold !== null;
  enterNode(draft, target);
  restorePhaseLabel(draft);
  if (target.terminal) publishForcedWork(draft);
}

/** No gate will push the work or open its pull request now. */
function publishForcedWork(draft: StepDraft): void {
  const { branch, pullRequest, effects } = draft.state;
  if (!branch.hasWork || draft.isLocal || draft.byHand) return;
  draft.say(notices.forcedToEnd(draft.branchInfo.branch), draft.ownThread);
  effects.due.push = true;
  if (draft.branchInfo.isOthersPull) return;
  if (pullRequest.current?.state === "closed") pullRequest.current = null;
  effects.due.pull = true;
}
