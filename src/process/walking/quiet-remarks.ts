import { remarkOf } from "../state/agent.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";

/** The agent hears these with its next turn, and they cause none. */
export function passOnQuietly({ state }: StepDraft, replies: Reply[]): void {
  for (const reply of replies) state.agent.pending.push({ ...remarkOf(reply), quiet: true });
}

/** It starts no turn at an open gate. With none open, the agent hears it before the next one opens. */
export function keepQuietly({ state }: StepDraft, reply: Reply, more?: { answers: string }): void {
  if (state.life === "live") state.agent.pending.push({ ...remarkOf(reply), quiet: state.gate !== null, ...more });
}
