import type { EffectsInFlight } from "../state/effects-in-flight.js";
import type { NextAction } from "../state/position.js";
import type { StepDraft } from "../step-draft.js";
import { sendUnsentAnswers } from "./answers.js";
import { prepareEffect, start } from "./arming.js";
import { keepsStatus } from "./commit-status.js";
import { matchEffect } from "./conditions.js";
import { judge } from "./exit-checks.js";
import { decide, listen } from "./gate-decide.js";
import { ask, commitForGate, pullGate, pushGate, retest } from "./gate-open.js";
import { followsPull } from "./on-pull-request.js";
import { commitBookkeeping, isSealed, openPull, push, pushEffect } from "./publish.js";
import { startTurn } from "./turns.js";

const idle = (): void => {};

/** Each either asks for an effect, names another action, or has nothing to do until a person does. */
const actions: Record<NextAction, (draft: StepDraft) => void> = {
  prepare: (draft) => draft.await(prepareEffect(draft.state)),
  start,
  turn: startTurn,
  question: idle,
  claim: idle,
  judge,
  "inner-loops": (draft) => draft.state.position.unfinishedInnerLoops.length === 0 && draft.go("judge"),
  retest,
  commit: commitForGate,
  push: pushGate,
  pull: pullGate,
  ask,
  listen,
  decide,
  answer: startTurn,
  rest: idle,
};

/** The actions that must not go on from a branch that someone else may have moved. */
const NEEDS_FRESH_BRANCH: NextAction[] = ["turn", "push", "listen", "decide"];

/** The actions that may move the pointer on, and so must know which `when` nodes run. */
const NEEDS_CONDITIONS: NextAction[] = ["start", "judge", "retest", "decide"];

/** Goes on until the item waits for an effect or for a person. */
export function drive(draft: StepDraft): void {
  const { state } = draft;
  if (state.branch.pushed === state.branch.tip?.commit || !state.branch.hasWork) sendUnsentAnswers(draft);
  for (let isIdle = false; !state.effects.awaiting; ) {
    if (doDueWork(draft)) continue;
    const { next, visit } = state.position;
    // A claim by hand is still judged on an escalated item: its driver is the person whom it was escalated to.
    const claimed = draft.byHand && next === "judge" && state.hold?.kind === "escalated";
    if (state.life === "complete" && state.branch.mayHaveMoved && keepsStatus(draft) && followsPull(draft)) {
      state.branch.mayHaveMoved = false;
      return draft.await({ type: "sync" });
    }
    if (isIdle || state.life !== "live" || (state.hold && !claimed)) return;
    if (state.branch.mayHaveMoved && !draft.isReadOnly && NEEDS_FRESH_BRANCH.includes(next)) {
      const mergesBase = state.branch.mustCatchUp;
      Object.assign(state.branch, { mayHaveMoved: false, mustCatchUp: false });
      return draft.await({ type: "sync", ...(mergesBase && { mergesBase }) });
    }
    const match = NEEDS_CONDITIONS.includes(next) && matchEffect(draft);
    if (match) return draft.await(match);
    actions[next](draft);
    isIdle = state.position.next === next && state.position.visit === visit;
  }
}

/** In the order in which they are done. */
const dueWork: Record<keyof EffectsInFlight["due"], (draft: StepDraft) => void> = {
  save: (draft) => draft.await({ type: "save" }),
  commit: (draft) => draft.hasPointer && !isSealed(draft) && commitBookkeeping(draft),
  push: (draft) => draft.state.position.next === "prepare" || push(draft),
  pull: (draft) => draft.send(openPull(draft, false)),
  release: (draft) => draft.await({ type: "release" }),
};

function doDueWork(draft: StepDraft): boolean {
  const { effects, branch } = draft.state;
  const names = Object.keys(dueWork) as (keyof typeof dueWork)[];
  // A pull request waits until its branch is pushed.
  const name = names.find((name) => effects.due[name] && !(name === "pull" && pushEffect(draft)));
  if (!name) return false;
  effects.due[name] = false;
  if (branch.tip && (!draft.isReadOnly || name === "release")) dueWork[name](draft);
  return true;
}
