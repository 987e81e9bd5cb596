import { readCommand } from "../../reading/commands.js";
import { readGoal } from "../../reading/goal.js";
import { isOwn } from "../../reading/markers.js";
import { isTooLong, ownText } from "../../reading/own-words.js";
import type { Review } from "../facts.js";
import type { Said } from "../inputs.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { withAttachments } from "../words/people.js";
import { noteChangeRequest } from "./change-requests.js";
import { obey } from "./on-command.js";
import { followsPull } from "./on-pull-request.js";
import { hear, note } from "./on-reply.js";
import { keepQuietly, passOnQuietly } from "./quiet-remarks.js";
import {
  closesThread,
  holdsVerdict,
  isForOthers,
  isOurReview,
  isSmallTalk,
  isYesOnNewLines,
  replyOfReview,
} from "./remarks.js";

export function hearComment(draft: StepDraft, said: Said): void {
  const { comment, operator } = said;
  const { id, thread, author, body, at } = comment;
  if (isOwn(body) || !(operator || draft.isAuthorized(author, thread))) return;
  if (isTooLong(body)) return draft.say(notices.tooLong, thread);
  if (operator && !draft.isLocal) draft.say(notices.mirrored(body, operator.signedIn ? author : null), thread);
  const by = operator && !operator.signedIn ? (author ?? "") : `@${author}`;
  const source = operator ? "operator" : "comment";
  const whole = withAttachments(body, comment.attachments);
  const reply: Reply = { id, source, thread, by, at, edited: comment.editedAt !== null, text: body, whole };
  if (operator?.commit) reply.commit = operator.commit;
  // A goal has no verdict to withhold: it is set by the words themselves.
  if (operator?.remark)
    return hear(draft, { ...reply, verdict: "undecided", text: draft.state.gate?.kind === "goal" ? "" : body });

  const read = readCommand(body, draft.rules.keywords);
  const given = operator?.command;
  const command =
    given && given !== read.reading ? ({ kind: "command", reading: given, why: "", rest: body } as const) : read;
  switch (command.kind) {
    case "none":
      return hear(draft, reply);
    case "mention":
      return hearMention(draft, reply, command.command);
    case "refused":
      return explainInstead(draft, reply, notices.refused(draft, command.commands));
    case "command":
      if (reply.edited) return draft.say(notices.sayAgain("edited"), thread);
      if (!operator) draft.send({ type: "acknowledge", id });
      if (obey(draft, command, reply, said) === "reply") hear(draft, reply);
  }
}

export function hearReview(draft: StepDraft, review: Review): void {
  const { state } = draft;
  const { id, author } = review;
  const inline = review.inline.filter(({ body }) => !isOwn(body));
  const isEmpty = review.state === "commented" && !review.body.trim() && inline.length === 0;
  if (isOurReview(review) || author === null || isEmpty) return;
  if (!draft.isAuthorized(author, review.thread)) {
    state.pullRequest.ignoredReviewers = [...new Set([...state.pullRequest.ignoredReviewers, author])].slice(-10);
    return;
  }
  noteChangeRequest(draft, review, author);
  if (review.state === "dismissed") {
    const gate = state.gate ?? state.position.visit.returnsTo?.gate;
    if (gate) gate.replies = gate.replies.filter((reply) => reply.source !== "review" || reply.id !== id);
    if (gate?.request?.approvedBy)
      gate.request.approvedBy = gate.request.approvedBy.filter(({ reply }) => reply !== id);
    return;
  }
  const command = readCommand(review.body, draft.rules.keywords);
  if (command.kind === "command") {
    draft.say(notices.commandInReview, review.thread);
    if (review.state === "commented" && !command.rest && inline.length === 0) return;
  }
  const reply = replyOfReview(draft, review, inline);
  if (state.gate && isYesOnNewLines(review, reply)) draft.say(notices.yesOnALine, review.thread);
  const needsNoAnswer = reply.verdict === "undecided" && (closesThread(review) || isSmallTalk(reply));
  if (needsNoAnswer) note(draft, reply, "no-request");
  else hear(draft, reply);
}

/** With no more words than these, a comment that names a keyword is about that command. */
const WORDS_ABOUT_A_COMMAND = 7;

/** An answer that names a keyword is still an answer. */
function hearMention(draft: StepDraft, reply: Reply, command: string): void {
  const { gate, position, life } = draft.state;
  const takesVerdict =
    gate?.kind === "approval" || gate?.kind === "review" || (life === "complete" && followsPull(draft));
  const isQuestion = life === "live" && position.next === "question";
  if (isQuestion || (takesVerdict && holdsVerdict(reply)) || (gate?.kind === "goal" && readGoal(reply.text)))
    return hear(draft, reply);
  if (!takesVerdict || ownText(reply.text).split(/\s+/).length <= WORDS_ABOUT_A_COMMAND)
    return explainInstead(draft, reply, notices.mention(draft, command));
  if (!isForOthers(draft, reply)) draft.say(notices.mentionPassedOn(draft, command), reply.thread);
  hear(draft, reply);
}

/** Nothing happens, and nothing said just before it decides the gate, since it may be a second thought. */
function explainInstead(draft: StepDraft, reply: Reply, notice: string): void {
  passOnQuietly(draft, draft.state.gate?.replies.splice(0) ?? []);
  keepQuietly(draft, reply);
  draft.say(notice, reply.thread);
}
