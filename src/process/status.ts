import { LANES } from "./effects.js";
import { END, findNode, isPassed, type Loop, lastGate, nodeOf, path, position } from "./loop.js";
import { approvedSoFar, everyApprover } from "./quorum.js";
import { refOf } from "./ref.js";
import { declaredSkip, forceOver, onlySkippedNodesWrite, runs } from "./skips.js";
import type { Gate } from "./state/gate.js";
import type { ItemState } from "./state/item.js";
import type { StateFile } from "./state-file.js";
import { findings } from "./words/findings.js";
import { pullMark } from "./words/links.js";
import { neededAt } from "./words/quorum.js";
import { NO_VERDICT } from "./words/reviews.js";
import { activities, asks } from "./words/status.js";

/** How an item stands, as people are shown it. */

export type Status =
  "unarmed" | "pending" | "working" | "waiting" | "paused" | "stopped" | "escalated" | "complete" | "closed";

export const awaitsMerge = ({ life, pullRequest }: ItemState): boolean =>
  life === "complete" && pullRequest.current?.state === "open";

/** Why the awaited effect is held up: by its own failure, or by one ahead of it in the tracker's lane. */
const delayOf = (state: ItemState): string | null => {
  const { awaiting, outage } = state.effects;
  return awaiting && (awaiting.delay ?? (LANES[awaiting.type] === "output" ? outage : null));
};

export function statusOf(state: ItemState): Status {
  const { life, hold } = state;
  const { next } = state.position;
  const { awaiting } = state.effects;
  if (hold) return hold.kind === "budget" ? "paused" : hold.kind;
  // It is not complete before its branch says so.
  if (life === "complete" && (awaiting?.type === "record" || awaiting?.type === "push")) return "working";
  if (life !== "live") return life;
  if (next === "prepare" || next === "start") return "pending";
  const unreachable = Boolean(state.gate && delayOf(state));
  const idle = !awaiting && (next === "listen" || next === "question" || next === "inner-loops");
  return idle || unreachable ? "waiting" : "working";
}

/** The pointer, or `cleanup` once the checkout is released. Null before the item is placed. */
export function currentNodeOf({ stateFile, ref, branch }: ItemState): string | null {
  if (stateFile.currentNode === "") return null;
  const isCleanedUp = branch.checkoutReleased && !refOf(ref).pull && !refOf(ref).readOnlyLoop;
  return isCleanedUp ? END.cleanup : stateFile.currentNode;
}

function summaryOf({ kind, files }: Gate, loop: Loop, stateFile: StateFile): string {
  if (kind !== "approval") return asks[kind];
  // Of the files among which a node chooses, the first stands for them all.
  const isAlternative = (name: string) => loop.nodes.some(({ produces }) => produces.indexOf(name) > 0);
  const written = files.filter((name) => !isAlternative(name) && !onlySkippedNodesWrite({ loop, stateFile }, name));
  return asks.approval(written, lastGate(loop)?.id === stateFile.currentNode);
}

export function askOf(state: ItemState) {
  const { hold, gate, arming } = state;
  const { next, since } = state.position;
  const { report } = state.agent;
  if (hold?.kind === "escalated") return { kind: "escalation", summary: hold.why, since: hold.since } as const;
  if (hold?.kind === "budget") return { kind: "budget", summary: hold.why, since: hold.since } as const;
  if (statusOf(state) !== "waiting") return null;
  if (gate && arming?.loop) {
    const needed = neededAt(nodeOf(arming.loop, state.stateFile.currentNode), gate);
    const summary = summaryOf(gate, arming.loop, state.stateFile) + (needed ? asks.stillNeeded(needed) : "");
    const approvers =
      gate.approvers && everyApprover(gate.approvers).filter((one) => !approvedSoFar(gate).includes(one));
    return { kind: gate.kind, summary, since: gate.request?.since ?? since, ...(needed && { approvers }) };
  }
  if (next !== "question") return null;
  const summary = /QUESTION:[\s*_]*(.+)/.exec(report ?? "")?.[1]?.slice(0, 300) ?? asks.question;
  return { kind: "question", summary, since } as const;
}

export function activityOf(state: ItemState): string | null {
  const { awaiting } = state.effects;
  const { retry } = state.agent;
  const { next } = state.position;
  const { hold } = state;
  const node = state.arming?.loop ? findNode(state.arming.loop, state.stateFile.currentNode) : undefined;
  const delay = delayOf(state);
  if (delay) return activities.retrying(delay);
  if (awaiting?.queued) return activities.queued;
  if (awaiting?.type === "turn" && retry && !awaiting.started) return activities.waitingUntil(retry);
  if (awaiting?.type === "turn") return node?.panel ? activities.panel : activities.turn;
  if (awaiting?.type === "run") return activities.run(node?.run);
  if (hold) return askOf(state) ? null : hold.why;
  if (state.life !== "live") return null;
  if (next === "prepare") return activities.prepare;
  if (next === "claim") return activities.claim;
  return next === "inner-loops" ? findings.innerLoops(state.position.unfinishedInnerLoops, pullMark(state.ref)) : null;
}

export interface NodeProgress {
  node: string;
  state: "passed" | "unchecked" | "current" | "blocked" | "skipped" | "forced" | "pending" | "not-run";
  note: string | null;
}

export function progressOf(loop: Loop, state: ItemState): NodeProgress[] {
  const { stateFile, life } = state;
  const pointer = position(loop, stateFile.currentNode);
  return path(loop).map((node, at): NodeProgress => {
    const own = stateFile.nodes[node.id];
    const as = (shown: NodeProgress["state"], note?: string) => ({ node: node.id, state: shown, note: note || null });
    const declaration = declaredSkip(stateFile, node);
    if (declaration) return as("skipped", findings.skipped(declaration));
    if (!runs(stateFile, node) && (at < pointer || stateFile.decisions["phase-selection"]))
      return as("skipped", findings.notOptedIn);
    if (at > pointer || (at === pointer && life === "closed")) return as(life === "closed" ? "not-run" : "pending");
    if (at === pointer && node.terminal) return as("passed");
    if (at === pointer && state.hold?.kind === "escalated") return as("blocked", state.hold.why);
    if (at === pointer) return own?.lastBlock ? as("blocked", own.lastBlock) : as("current");
    if (own?.forced) return as("forced", findings.forced(forceOver(loop, stateFile, node.id)));
    if (own?.outcome === "skipped") return as("skipped", own.note);
    if (!own || !isPassed(loop, node, own.outcome)) return as("not-run", findings.notRun);
    if (state.reviews.some((review) => review.node === node.id && review.reportWithoutVerdict !== null))
      return as("passed", NO_VERDICT);
    return as(own.outcome === "skip" ? "unchecked" : "passed", own.note);
  });
}
