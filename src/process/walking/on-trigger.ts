import { findLoop } from "../catalog.js";
import type { Triggered } from "../inputs.js";
import type { StepDraft } from "../step-draft.js";
import { whyNot } from "../words/notices.js";
import { triggerChangedNothing } from "../words/triggers.js";
import { arm, canArm } from "./arming.js";

/** Who may set a trigger off was judged when it was read. */
export function hearTrigger(draft: StepDraft, { trigger, loop: name, by, asOf, ticket }: Triggered): void {
  const loop = findLoop(draft.rules.loops, name);
  const tell = (effect: string) => draft.emit("control.trigger", { trigger, loop: name, by, effect });
  // The settings may have changed since then.
  if (!loop?.on[trigger] || !draft.rules.graphEnabled) return tell("not-applicable");
  if (canArm(draft, loop)) {
    tell("armed");
    return arm(draft, { mode: "agent", loop, by, at: asOf, words: "", agent: null, trigger }, ticket);
  }
  tell("not-applicable");
  if (loop.name !== draft.state.arming?.loop?.name)
    draft.say(triggerChangedNothing(trigger, loop, whyNot.alreadyArmed(draft)), draft.ownThread);
}
