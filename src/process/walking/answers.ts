import type { ReportParts } from "../../reading/report.js";
import type { EffectOf } from "../effects.js";
import type { AgentMessage, Remark } from "../state/agent.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";

/** What is left to say once the inline threads have their answers. */
export interface Answer {
  text: string;
  /** Where someone waits for it. Null if nobody does. */
  thread: Remark["thread"] | null;
}

/** Whoever reads "Renamed" on the pull request looks for it there, so an answer that tells of a change waits for the push. */
export function answerOnPull(draft: StepDraft, answer: EffectOf<"reply" | "post">, waitsForPush: boolean): void {
  const { unsentAnswers } = draft.state.discussion;
  if (waitsForPush || unsentAnswers.length > 0) unsentAnswers.push(answer);
  else draft.send(answer);
}

export function sendUnsentAnswers(draft: StepDraft): void {
  for (const answer of draft.state.discussion.unsentAnswers.splice(0)) draft.send(answer);
}

/** Posts each answer to an inline comment in its thread. A report with none is itself the answer, if only one thread waits. */
export function answerInThreads(
  draft: StepDraft,
  { report, replies }: ReportParts,
  heard: AgentMessage[],
  changedFiles: boolean,
): Answer {
  const { inlineThreads } = draft.state.discussion;
  function reply(number: number, text: string): void {
    const thread = inlineThreads[number - 1];
    if (thread)
      answerOnPull(draft, { type: "reply", ...thread, body: notices.reply(text, changedFiles) }, changedFiles);
  }
  const asked = heard.filter((message) => message.kind === "remark").filter(({ quiet }) => !quiet);
  const [only, ...others] = new Set(asked.flatMap(({ inline }) => inline?.threads ?? []));
  if (only && others.length === 0 && replies.size === 0 && asked.every(({ inline }) => inline)) {
    reply(only, report);
    return { text: "", thread: null };
  }
  const astray = [...replies].filter(([number]) => !inlineThreads[number - 1]).map(([, text]) => text);
  for (const [number, text] of replies) reply(number, text);
  const isAnswered = ({ inline }: Remark) =>
    astray.length === 0 && inline && !inline.hasBody && inline.threads.some((number) => replies.has(number));
  const text = [report, ...astray].filter(Boolean).join("\n\n");
  return { text, thread: (text && asked.findLast((remark) => !isAnswered(remark))?.thread) || null };
}
