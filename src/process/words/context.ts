import { defaultLoop } from "../catalog.js";
import { hasSpecFolder, nodeOf } from "../loop.js";
import { refOf } from "../ref.js";
import type { Rules } from "../rules.js";
import type { ItemState } from "../state/item.js";
import { statusOf } from "../status.js";
import { lines } from "./markdown.js";

/** Where the item stands, in our own words and the loop's fields only. Empty if there is no loop to speak of. */
export function contextBlock(rules: Rules, state: ItemState): string {
  if (state.arming ? state.arming.loop === null : !rules.graphEnabled) return "";
  try {
    return `<the-loop-context>\nThis is the-loop's own state, not ticket text.\n${facts(rules, state)}\n</the-loop-context>`;
  } catch {
    return "";
  }
}

function facts(rules: Rules, state: ItemState): string {
  const { stateFile, arming } = state;
  const branchInfo = state.branch.info;
  const { pull } = refOf(state.ref);
  const loop = arming?.loop ?? defaultLoop(rules.loops, pull !== null);
  const node = nodeOf(loop, stateFile.currentNode || loop.start);
  const head = lines(
    `item: ${stateFile.workItem}`,
    `loop: ${loop.name}`,
    `node: ${node.id}`,
    node.phase && `phase: ${node.phase}`,
  );
  if (!stateFile.currentNode) {
    return lines(
      head,
      "status: pending",
      "NOT ENTERED YET. Do not start a phase, write an artifact, set a label or open a pull request.",
      node.actor === "human" &&
        "This node is a person's gate: do not claim it, answer it for them, or start the work behind it.",
      "Wait for an assignment, and speak up if none comes.",
    );
  }

  const onPull = branchInfo?.isOthersPull || pull || stateFile.surface === "pull-request";
  return lines(
    head,
    `status: ${statusOf(state)}`,
    hasSpecFolder(loop) && `spec folder: ${branchInfo?.dir}`,
    node.command && `resume with: /the-loop:${node.command} ${stateFile.workItem}`,
    arming?.mode === "by-hand" &&
      node.actor === "agent" &&
      !node.terminal &&
      `claim with: the-loop graph complete ${stateFile.workItem} --node ${node.id}${pull ? ` --pr ${pull}` : ""}`,
    node.actor === "human" && "This node is a person's gate: only they answer it.",
    `discussed on: ${onPull ? "this pull request" : "this work item"}`,
    loop.context,
  );
}
