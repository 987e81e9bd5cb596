import { addressees } from "../../reading/addressees.js";
import { isOwn } from "../../reading/markers.js";
import { ownText, ownWords } from "../../reading/own-words.js";
import { readAdhocReply } from "../../reading/verdicts.js";
import type { InlineComment, Review } from "../facts.js";
import { adhocAnswerIn, approvalIn, isBareApproval } from "../hooks/answers.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { numberOf } from "../thread.js";
import { paragraphs } from "../words/markdown.js";
import { inlineText } from "../words/people.js";

/** What a comment or review is, before it matters where the item stands. */

/** What people call the agent, whatever its account is named. */
const OUR_NAMES = ["the-loop", "bot", "agent", "claude", "codex", "gemini", "opencode"];

export const holdsVerdict = (reply: Reply): boolean =>
  approvalIn(reply) !== "undecided" || adhocAnswerIn(reply) === "done";

/** A yes, with nothing in it for the agent. */
export const isOnlyYes = (reply: Reply): boolean =>
  isBareApproval(reply) || (!reply.verdict && adhocAnswerIn(reply) === "done");

/** It is only thanks or praise, if it could stand beside "done". */
export const isSmallTalk = ({ text, whole, inline }: Pick<Reply, "text" | "whole" | "inline">): boolean =>
  (whole === text || inline !== undefined) &&
  ownText(text) !== "" &&
  !ownWords(text).hasCode &&
  !ownWords(text).hasQuote &&
  !/\b(?:yes|yep|yeah|ok(?:ay)?|sure|please)\b/i.test(text) &&
  readAdhocReply(`Done.\n\n${text}`).reading === "done";

/** Praise may be meant as a yes, and is asked about. Thanks alone is not. */
export const isThanks = (reply: Reply): boolean =>
  isSmallTalk(reply) && /^\W*(?:many )?(?:thanks?|thx|ty|cheers)\b[^,.!;\n]{0,30}\W*$/i.test(ownText(reply.text));

export function isForOthers(draft: StepDraft, reply: Reply): boolean {
  const { ticket, discussion } = draft.state;
  const named = addressees(reply.text);
  // On two services we have two logins, and know only the one that posted last.
  const ours = ticket?.repo ? undefined : discussion.ourLogin?.toLowerCase().replace(/\[bot\]$/, "");
  // Until our own login is known, any name but an authorized person's may be it.
  const isOther = (name: string) =>
    !OUR_NAMES.includes(name) && (ours ? name !== ours : draft.isAuthorized(name, reply.thread));
  const isOneText = !reply.inline || reply.inline.threads.length + Number(reply.inline.hasBody) === 1;
  return reply.source !== "operator" && isOneText && named.length > 0 && named.every(isOther) && !holdsVerdict(reply);
}

/** "Done" or "looks good" in a thread closes that thread, unless it answers someone's question or proposal. */
export function closesThread({ body, inline }: Review): boolean {
  const last = inline[0]?.earlier?.at(-1);
  const isOurAnswer = last && isOwn(last.body) && !last.body.includes("?");
  return (
    Boolean(!body.trim() && inline.length === 1 && isOurAnswer) &&
    readAdhocReply(inline[0]?.body ?? "").reading === "done"
  );
}

/** We never request changes, so a review that does is a person's, even if they pasted our marker into it. */
export const isOurReview = ({ state, body }: Review): boolean => state !== "changes-requested" && isOwn(body);

/** It is only a yes, on lines where nothing else was said, and so may be meant for the gate. */
export const isYesOnNewLines = ({ inline }: Review, { verdict, text }: Reply): boolean =>
  verdict === "undecided" && inline.every(({ earlier }) => !earlier?.length) && readAdhocReply(text).reading === "done";

/** The review as a reply, with a number for each of its inline threads. */
export function replyOfReview(draft: StepDraft, review: Review, inline: InlineComment[]): Reply {
  const { id, thread, author, at, edited = false, state } = review;
  const body = review.body.trim() && review.body;
  const isHeard = (login: string | null) => draft.isAuthorized(login, thread);
  const numbers = inline.map(({ discussion }) =>
    discussion ? numberOfThread(draft, numberOf(thread), discussion) : null,
  );
  const threads = numbers.filter((number) => number !== null);
  const whole = paragraphs(body, ...inline.map((comment, at) => inlineText(comment, numbers[at] ?? null, isHeard)));
  const reply: Reply = {
    id,
    source: "review",
    thread,
    by: `@${author}`,
    at,
    edited,
    commit: review.commit ?? "",
    text: paragraphs(body, ...inline.map((comment) => comment.body)),
    whole: whole || `(a review with no text: ${state})`,
    ...(threads.length > 0 && { inline: { threads, hasBody: body !== "" } }),
  };
  if (state === "approved" || state === "changes-requested") return { ...reply, verdict: state };
  // A yes within a thread is about that thread, and approves nothing else. A stranger can delete what it answered.
  const hadStrangers = draft.state.pullRequest.ignoredReviewers.length > 0;
  const mayBeWithinThreads = !body && (hadStrangers || inline.every(({ earlier }) => earlier?.length));
  return mayBeWithinThreads && approvalIn(reply) !== "changes-requested" ? { ...reply, verdict: "undecided" } : reply;
}

function numberOfThread({ state }: StepDraft, pull: number, discussion: string): number {
  const { inlineThreads } = state.discussion;
  const known = inlineThreads.findIndex((thread) => thread.pull === pull && thread.discussion === discussion);
  return known + 1 || inlineThreads.push({ pull, discussion });
}
