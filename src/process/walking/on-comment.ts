import { readCommand } from "../../reading/commands.js";
import { readGoal } from "../../reading/goal.js";
import { isOwn } from "../../reading/markers.js";
import { isTooLong, ownText } from "../../reading/own-words.js";
import { readApproval } from "../../reading/verdicts.js";
import type { Review } from "../facts.js";
import { adhocAnswerIn, approvalIn } from "../hooks/answers.js";
import type { Said } from "../inputs.js";
import { END, lastGate } from "../loop.js";
import { listsNodes } from "../skips.js";
import { remarkOf } from "../state/agent.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { withAttachments } from "../words/people.js";
import { keepQuietly, passOnQuietly } from "./gate-decide.js";
import { obey } from "./on-command.js";
import { followsPull, hearAfterCompletion } from "./on-pull-request.js";
import { closesThread, holdsVerdict, isForOthers, isOnlyYes, isSmallTalk, isThanks, replyOfReview } from "./remarks.js";
import { returnOf } from "./unchanged-work.js";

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
  if (isOwn(review.body) || author === null || isEmpty) return;
  if (!draft.isAuthorized(author, review.thread)) {
    state.pullRequest.ignoredReviewers = [...new Set([...state.pullRequest.ignoredReviewers, author])].slice(-10);
    return;
  }
  if (review.state === "dismissed") {
    const gate = state.gate ?? state.position.visit.returnsTo?.gate;
    if (gate) gate.replies = gate.replies.filter((reply) => reply.source !== "review" || reply.id !== id);
    if (gate?.request?.approvedBy)
      gate.request.approvedBy = gate.request.approvedBy.filter(({ reply }) => reply !== id);
    return;
  }
  const reply = replyOfReview(draft, review, inline);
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

/** It starts no turn. The journal says why. */
function note(draft: StepDraft, { id, by, source }: Reply, reason: "for-others" | "no-request" | "not-followed"): void {
  draft.emit("comment.noted", { id, by, reason });
  if (reason === "no-request" && source === "comment") draft.send({ type: "acknowledge", id });
}

/** Nothing happens, and nothing said just before it decides the gate, since it may be a second thought. */
function explainInstead(draft: StepDraft, reply: Reply, notice: string): void {
  if (draft.state.gate) passOnQuietly(draft);
  keepQuietly(draft, reply);
  draft.say(notice, reply.thread);
}

/** Anything that is not a command: an answer for the open gate, or else news for the agent. */
export function hear(draft: StepDraft, reply: Reply): void {
  const { state } = draft;
  const remark = remarkOf(reply);
  const isOpen = state.life === "complete" && state.pullRequest.current?.state === "open";
  const leftGate = returnOf(state)?.gate;
  if ((state.life !== "live" && !isOpen) || (reply.edited && reply.at < (state.arming?.at ?? ""))) return;
  if (isForOthers(draft, reply)) {
    state.agent.pending.push({ ...remark, quiet: true, isForOthers: true });
    note(draft, reply, "for-others");
  } else if (isOpen && (isOnlyYes(reply) || isSmallTalk(reply))) note(draft, reply, "no-request");
  else if (isOpen && followsPull(draft)) hearAfterCompletion(draft, reply);
  else if (isOpen) {
    note(draft, reply, "not-followed");
    const isOurs = !draft.branchInfo.isOthersPull && !draft.byHand;
    if (isOurs) draft.say(notices.notFollowed(draft), reply.thread);
  } else if (state.hold?.kind === "stopped") {
    keepQuietly(draft, reply);
    if (state.gate && adhocAnswerIn(reply) === "done") draft.say(notices.answerWhileStopped(draft), reply.thread);
  } else if (
    state.gate &&
    reply.thread !== draft.ownThread &&
    reply.thread !== draft.pullThread &&
    !state.pullRequest.opening
  ) {
    // It was written on a pull request of an earlier walk.
    keepQuietly(draft, reply);
  } else if (state.gate?.kind === "selection") {
    keepQuietly(draft, reply);
    const meantAsAnswer = listsNodes(draft.loop, reply.text) || readApproval(reply.text).reading === "approved";
    if (meantAsAnswer) draft.say(notices.notSigned(draft), reply.thread);
  } else if (state.gate?.kind === "approval" && !reply.verdict && !holdsVerdict(reply) && isThanks(reply))
    note(draft, reply, "no-request");
  else if (state.gate) state.gate.replies.push(reply);
  // A yes is for the request that stands, should the work come back to it unchanged.
  else if (leftGate && isOnlyYes(reply) && state.position.next !== "question") leftGate.replies.push(reply);
  else {
    if (leftGate) leftGate.replies = [];
    // Nor does an approval outlast a request for changes.
    const origin = state.position.visit.returnsTo;
    if (origin?.node === END.complete && approvalIn(reply) === "changes-requested")
      origin.node = lastGate(draft.loop)?.id ?? origin.node;
    const toReviewer = draft.atReviewer && (state.position.next === "question" || state.hold?.kind === "escalated");
    state.agent.pending.push(
      toReviewer
        ? { ...remark, answers: state.position.next === "question" ? (state.agent.report ?? "") : "" }
        : remark,
    );
    if (state.position.next !== "question" && state.position.next !== "inner-loops") return;
    if (!state.hold) state.stateFile.parked = null;
    draft.go(draft.byHand ? "claim" : "turn");
  }
}
