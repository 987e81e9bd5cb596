import { readGoal } from "../../reading/goal.js";
import { ticketText } from "../../reading/inert.js";
import type { EffectOf } from "../effects.js";
import type { Ticket } from "../facts.js";
import type { ResultOf } from "../inputs.js";
import { hasSpecFolder, nodeOf } from "../loop.js";
import { refOf } from "../ref.js";
import { declaredSkips } from "../skips.js";
import type { Arming } from "../state/arming.js";
import type { ItemState } from "../state/item.js";
import { itemForNewWalk } from "../state/item.js";
import { emptyStateFile } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { countStrangers, tellLeftOut } from "./discussion.js";
import { enter } from "./pointer.js";

export const withoutHiddenText = (ticket: Ticket): Ticket => ({
  ...ticket,
  title: ticketText(ticket.title),
  body: ticketText(ticket.body),
});

/** Whether arming the item in this loop starts a new walk. */
export function canArm(draft: StepDraft, loop: Arming["loop"]): boolean {
  const { life, hold, arming } = draft.state;
  const { hasRun } = draft.state.agent;
  const { awaiting } = draft.state.effects;
  if (life !== "live" || hold?.kind === "stopped" || (hold && draft.isReadOnly)) return true;
  return loop?.name !== arming?.loop?.name && !hasRun && !(awaiting?.type === "turn" && awaiting.started);
}

/** Starts a new walk. */
export function arm(draft: StepDraft, arming: Arming, ticket: Ticket): void {
  draft.abandon();
  const { state } = draft;
  const stateFile = emptyStateFile(state.stateFile.workItem, arming.loop?.name ?? "");
  stateFile.decisions.arming = { at: arming.at, by: arming.by };
  if (draft.hasPointer) {
    const { loop, currentNode } = state.stateFile;
    stateFile.decisions.arming.replaces = { loop, armedAt: state.arming?.at ?? "", currentNode };
  } else if (arming.loop) stateFile.skips = Object.fromEntries(declaredSkips(state.stateFile, arming.loop));
  const { conversations } = state.agent;
  // An item that has a branch stays with that repository, wherever the config now sends its project's tickets.
  const pinned = state.branch.info && state.ticket?.repo && { repo: state.ticket.repo };
  Object.assign(state, itemForNewWalk(state, arming, { ...withoutHiddenText(ticket), ...pinned }, stateFile));
  // Asking a read-only loop again goes on with its conversation.
  if (draft.isReadOnly) state.agent.conversations = conversations;
  draft.go("prepare");
}

export function prepareEffect({ ref, arming, ticket }: ItemState): EffectOf<"place"> {
  const { number, pull } = refOf(ref);
  const loop = arming?.loop;
  // A loop with no documents leaves nothing of its own on a person's branch.
  const record = loop && ticket?.isPull && !hasSpecFolder(loop) ? "aside" : null;
  return {
    type: "place",
    loop: loop ? { workspace: loop.workspace, record: record ?? loop.record, adopts: loop.adopts } : null,
    onPull: pull ?? (ticket?.isPull ? number : null),
  };
}

export function branchPrepared(draft: StepDraft, result: ResultOf<"placed">): void {
  const { state } = draft;
  const { branchInfo, tip, pushed, pull, kept } = result;
  const hasWork = branchInfo.byHand || (kept && state.branch.hasWork);
  state.branch = { ...state.branch, info: branchInfo, tip, pushed, hasWork, mayHaveMoved: kept };
  state.pullRequest.current = pull;
  if (result.earlier) {
    state.discussion.background = result.earlier.background;
    countStrangers(draft, result.earlier.byStrangers);
    tellLeftOut(draft, result.earlier.leftOut);
  }
  for (const warning of result.warnings) {
    draft.emit("graph.warning", { message: warning });
    draft.say(notices.warning(warning));
  }
  draft.go(draft.isRelay ? "turn" : "start");
}

/** Enters the loop's first node. A goal in the arming comment answers a gate that would ask for one. */
export function start(draft: StepDraft): void {
  const { state } = draft;
  enter(draft, nodeOf(draft.loop, draft.loop.start));
  const { by = "", at = "", words = "" } = state.arming ?? {};
  if (state.gate?.kind !== "goal" || !readGoal(words)) return;
  const thread = draft.ownThread;
  state.gate.replies.push({
    id: "arming",
    source: "operator",
    thread,
    by,
    at,
    edited: false,
    text: words,
    whole: words,
  });
  state.gate.request = { commit: draft.tip.commit, since: at, posted: { id: null, at } };
  draft.go("decide");
}

export function notPlaced(draft: StepDraft, { reason, detail }: ResultOf<"not-placed">): void {
  draft.emit("graph.skipped", { reason, detail });
  draft.say(notices.notPlaced(reason, detail));
  Object.assign(draft.state, { life: "unarmed", arming: null, hold: null });
  draft.go("rest");
}
