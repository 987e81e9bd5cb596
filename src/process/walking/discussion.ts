import type { LeftOut } from "../facts.js";
import { MOST_STRANGERS } from "../state/discussion.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";

export function countStrangers({ state: { discussion } }: StepDraft, ids: string[]): void {
  discussion.byStrangers = [...new Set([...discussion.byStrangers, ...ids])].slice(0, MOST_STRANGERS);
}

/** Says, once, what the agent does not get of what people wrote. */
export function tellLeftOut(draft: StepDraft, all: LeftOut[]): void {
  const told = draft.state.discussion.leftOut;
  const untold = all.filter(({ what }) => !told.includes(what));
  if (untold.length === 0) return;
  told.push(...untold.map(({ what }) => what));
  draft.say(notices.leftOut(untold));
}
