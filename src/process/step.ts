import { messageOf } from "../errors.js";
import type { Input } from "./inputs.js";
import { formatRef } from "./ref.js";
import type { Rules } from "./rules.js";
import type { ItemState } from "./state/item.js";
import { StepDraft } from "./step-draft.js";
import { withoutHiddenText } from "./walking/arming.js";
import { refreshCommitStatus } from "./walking/commit-status.js";
import { countStrangers } from "./walking/discussion.js";
import { drive } from "./walking/drive.js";
import { escalate } from "./walking/holds.js";
import { hearAnswer } from "./walking/on-answer.js";
import { hearComment, hearReview } from "./walking/on-comment.js";
import { advance, allowPaths, claim, declareSkips, force, startByHand } from "./walking/on-order.js";
import { checksFailed, conflicted, pullChanged, ticketChanged } from "./walking/on-pull-request.js";
import { takeResult } from "./walking/on-result.js";
import { hearTrigger } from "./walking/on-trigger.js";
import { whyEscalated } from "./words/causes.js";
import { statusComment } from "./words/status-comment.js";

export type Step = Pick<StepDraft, "state" | "events" | "effects" | "cancelled" | "messages" | "said">;

/** The one function that decides. It has no clock, file, network or random source, and leaves `state` as it was. */
export function step(rules: Rules, state: ItemState, input: Input): Step {
  let draft = new StepDraft(rules, state, input.at);
  try {
    take(draft, input);
    drive(draft);
    tellOuterLoop(draft, state);
    refreshStatusComment(draft);
    refreshCommitStatus(draft);
  } catch (error) {
    // An input that cannot be handled would otherwise hold up every later one, for ever and in silence.
    draft = new StepDraft(rules, state, input.at);
    const key = input.type === "result" && input.key;
    if (key === state.effects.awaiting?.key) draft.state.effects.awaiting = null;
    if (key === state.posted.statusComment.key) draft.state.posted.statusComment.key = null;
    draft.abandon();
    draft.emit("step.failed", { input: input.type, error: messageOf(error) });
    escalate(draft, whyEscalated.ownFault, [messageOf(error)]);
  }
  const { events, effects, cancelled, messages, said } = draft;
  return { state: draft.state, events, effects, cancelled, messages, said };
}

function take(draft: StepDraft, input: Input): void {
  const { state } = draft;
  switch (input.type) {
    case "result":
      return takeResult(draft, input.key, input.result);
    case "comment":
      if (input.ticket) state.ticket ??= withoutHiddenText(input.ticket);
      return hearComment(draft, input);
    case "trigger":
      return hearTrigger(draft, input);
    case "review":
      return hearReview(draft, input.review);
    case "pull":
      return pullChanged(draft, input.pull);
    case "checks":
      state.pullRequest.failingOnBase = { head: input.head, names: input.failingOnBase ?? [] };
      return checksFailed(draft, input.head, input.failed);
    case "conflict":
      return conflicted(draft, input.head, input.base);
    case "ticket":
      return ticketChanged(draft, input.open);
    case "stranger":
      return countStrangers(draft, [input.id]);
    case "duplicate":
      draft.send({ type: "sweep", thread: input.thread });
      return;
    case "inner-loop":
      state.position.unfinishedInnerLoops = state.position.unfinishedInnerLoops.filter((pull) => pull !== input.pull);
      if (!input.finished) state.position.unfinishedInnerLoops.push(input.pull);
      draft.emit("graph.inner_loop", { pull: input.pull, finished: input.finished });
      return;
    case "filed":
      state.ticket ??= input.ticket;
      return draft.emit("ticket.filed");
    case "start":
      return startByHand(draft, input);
    case "claim":
      return claim(draft, input.node);
    case "advance":
      return advance(draft);
    case "answer":
      return hearAnswer(draft, input);
    case "skip":
      return declareSkips(draft, input);
    case "allow":
      return allowPaths(draft, input);
    case "force":
      return force(draft, input);
  }
}

function tellOuterLoop(draft: StepDraft, before: ItemState): void {
  const { repo, number, pull } = draft.ref;
  const isFinished = ({ life, hold }: ItemState) => life !== "live" || hold?.kind === "stopped";
  const finished = isFinished(draft.state);
  if (pull && finished !== isFinished(before)) {
    draft.messages.push({ to: formatRef(repo, number), happening: { type: "inner-loop", pull, finished } });
  }
}

/** One edit is under way at a time, so a burst of changes is one more edit. */
function refreshStatusComment(draft: StepDraft): void {
  const comment = draft.state.posted.statusComment;
  if (draft.isLocal || draft.isReadOnly || !draft.state.arming || comment.key !== null) return;
  const body = statusComment(draft);
  if (body === comment.text) return;
  comment.text = body;
  comment.key = draft.send({ type: "status", thread: draft.ownThread, id: comment.id, body });
}
