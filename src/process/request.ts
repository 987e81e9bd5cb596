import type { GateKind } from "./loop.js";
import type { ItemState } from "./state/item.js";
import type { Verdict } from "./verdicts.js";

const OFFERED: Record<GateKind, Verdict[]> = {
  approval: ["approved", "changes-requested"],
  review: ["done", "more-work"],
  selection: ["selected"],
  goal: ["defined"],
};

/**
 * What people are asked, and what they may answer. Any change to the work, on the branch or kept off it, withdraws a
 * gate's request and has it made again, so the time at which it was made tells it from every other.
 */
export function requestOf({
  life,
  hold,
  gate,
  position,
  stateFile,
}: ItemState): { id: string; verdicts: Verdict[] } | null {
  if (life !== "live" || hold?.kind === "stopped") return null;
  const idAt = (since: string) => `${stateFile.currentNode}.${Date.parse(since).toString(36)}`;
  if (gate?.request) return { id: idAt(gate.request.since), verdicts: OFFERED[gate.kind] };
  return position.next === "question" ? { id: idAt(position.since), verdicts: ["answered"] } : null;
}
