import { LANES } from "../effects.js";
import type { ResultOf } from "../inputs.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { keepCheckout } from "./external-changes.js";
import { asked } from "./gate-open.js";
import { escalate } from "./holds.js";

function logFailure(draft: StepDraft, key: number, { effect, error }: ResultOf<"delayed" | "failed">): void {
  const { confirmationKey } = draft.state.posted;
  const projects = confirmationKey !== null && key > confirmationKey && (effect === "push" || effect === "record");
  if (effect === "place") draft.emit("graph.link_failed", { error });
  if (key === confirmationKey || projects) draft.emit("graph.frozen_publish_failed", { error });
}

/** An effect failed, and will be tried again. */
export function delayed(draft: StepDraft, key: number, result: ResultOf<"delayed">): void {
  logFailure(draft, key, result);
  if (LANES[result.effect] === "output") draft.state.effects.outage = result.error;
}

/** An effect failed for good. */
export function gaveUp(draft: StepDraft, key: number, result: ResultOf<"failed">, awaited: boolean): void {
  const { effect, error } = result;
  logFailure(draft, key, result);
  draft.emit("effect.failed", { effect, error });
  // Asked again, a read-only loop must not take these findings for told.
  if (effect === "review")
    for (const finding of draft.state.reviews.flatMap((it) => it.findings)) delete finding.postedAs;
  if (effect === "push") draft.state.branch.refusal = error;
  if (!awaited && ["push", "pull", "review", "commit-status"].includes(effect))
    draft.say(notices.failed(effect, error));
}

/** The effect that the walk waited for failed for good. A gate opens without its request; the rest needs a person. */
export function stuck(draft: StepDraft, { effect, error }: ResultOf<"failed">): void {
  const { state } = draft;
  if (effect === "post") return asked(draft, null, draft.now);
  if (effect === "read-checklist") {
    draft.gate.checklist = { body: null, editedAt: null };
    return;
  }
  if (effect === "save") keepCheckout(draft);
  if (draft.byHand && state.position.next === "judge" && draft.node.actor === "agent") draft.go("claim");
  if (state.life !== "live" || state.hold) return draft.say(notices.failed(effect, error));
  state.branch.mayHaveMoved ||= effect === "sync";
  state.agent.inPrompt = 0;
  escalate(draft, notices.couldNot(effect), [error]);
}
