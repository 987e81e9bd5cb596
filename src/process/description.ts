import type { ReportParts } from "../reading/report.js";
import { backEdge, type LoopNode, lastGate, position } from "./loop.js";
import { refOf } from "./ref.js";
import { runs } from "./skips.js";
import type { ItemState } from "./state/item.js";

/** The author's last node before the last gate, which describes the pull request. None if the item opens none. */
export function describingNode({ arming, stateFile, branch, ref }: ItemState): LoopNode | undefined {
  const loop = arming?.mode === "agent" && arming.loop;
  const gate = loop && lastGate(loop);
  if (!gate || branch.info?.isOthersPull || refOf(ref).tracker === "local") return undefined;
  return loop.nodes
    .slice(0, position(loop, gate.id))
    .findLast((node) => node.actor === "agent" && !node.isReviewer && !node.when && runs(stateFile, node));
}

/**
 * Keeps the description true of the work. The agent is asked for a whole new one after each change. If it gives none,
 * the reports of its changes are added to the one that there is.
 */
export function updateDescription(state: ItemState, { description, report }: ReportParts, changedCode: boolean): void {
  const { pullRequest, arming, stateFile } = state;
  const gate = arming?.loop && lastGate(arming.loop);
  const node = describingNode(state)?.id;
  // A node that does none of the work only describes it, so its report is of the whole change.
  const isBriefing =
    gate && arming.loop && node === stateFile.currentNode && node !== backEdge(arming.loop, gate.id)?.to;
  const whole = description ?? (isBriefing && pullRequest.briefing !== null ? report : null);
  if (whole) Object.assign(pullRequest, { briefing: whole, changesSince: [] });
  else if (changedCode && pullRequest.briefing !== null && report) pullRequest.changesSince.push(report);
}
