import { isAuthorized } from "../../reading/authors.js";
import { readCommand } from "../../reading/commands.js";
import { isOwn } from "../../reading/markers.js";
import { isTooLong } from "../../reading/own-words.js";
import { readApproval } from "../../reading/verdicts.js";
import type { Review } from "../facts.js";
import { adhocAnswerIn, approvalIn } from "../hooks/answers.js";
import type { Said } from "../inputs.js";
import { listsNodes } from "../skips.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { keepQuietly, passOnQuietly } from "./gate-decide.js";
import { obey } from "./on-command.js";
import { followsPull, reopen } from "./on-pull-request.js";

export function hearComment(draft: StepDraft, said: Said): void {
  const { comment, operator } = said;
  const { id, thread, author, body, at } = comment;
  if (isOwn(body) || !(operator || isAuthorized(author, draft.ref.tracker, draft.rules.authorizedUsers))) return;
  if (isTooLong(body)) return draft.say(notices.tooLong, thread);
  if (operator && !draft.isLocal) draft.say(notices.mirrored(body), thread);
  const by = operator ? (author ?? "") : `@${author}`;
  const source = operator ? "operator" : "comment";
  const reply: Reply = { id, source, thread, by, at, edited: comment.editedAt !== null, text: body, whole: body };
  if (operator?.commit) reply.commit = operator.commit;

  const command = readCommand(body, draft.rules.keywords);
  switch (command.kind) {
    case "none":
      return hear(draft, reply);
    case "mention":
      return explainInstead(draft, reply, notices.mention(draft, command.command));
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
  const { id, thread, author, at, edited = false } = review;
  const inline = review.inline.filter(({ body }) => !isOwn(body));
  if (isOwn(review.body) || author === null) return;
  if (!isAuthorized(author, draft.ref.tracker, draft.rules.authorizedUsers)) {
    state.pullRequest.ignoredReviewers = [...new Set([...state.pullRequest.ignoredReviewers, author])].slice(-10);
    return;
  }
  if (review.state === "dismissed") {
    if (state.gate)
      state.gate.replies = state.gate.replies.filter((reply) => reply.source !== "review" || reply.id !== id);
    return;
  }
  const join = (parts: string[]) => [review.body, ...parts].filter((part) => part.trim()).join("\n\n");
  const text = join(inline.map(({ body }) => body));
  const whole = join(inline.map(({ path, line, body }) => `${path}${line ? `:${line}` : ""}: ${body}`));
  if (review.state === "commented" && !text) return;
  hear(draft, {
    ...{ id, source: "review", thread, by: `@${author}`, at, edited, text },
    whole: whole || `(a review with no text: ${review.state})`,
    commit: review.commit ?? "",
    ...(review.state !== "commented" && { verdict: review.state }),
  });
}

/** Nothing happens, and nothing said just before it decides the gate, since it may be a second thought. */
function explainInstead(draft: StepDraft, reply: Reply, notice: string): void {
  if (draft.state.gate) passOnQuietly(draft);
  keepQuietly(draft, reply);
  draft.say(notice, reply.thread);
}

/** Anything that is not a command: an answer for the open gate, or else news for the agent. */
function hear(draft: StepDraft, reply: Reply): void {
  const { state } = draft;
  const remark = { kind: "remark", by: reply.by, text: reply.whole, thread: reply.thread } as const;
  if (state.life === "complete" && followsPull(draft) && !reply.edited && approvalIn(reply) === "changes-requested") {
    reopen(draft, "review");
    state.agent.pending.push(remark);
  } else if (state.life !== "live" || (reply.edited && reply.at < (state.arming?.at ?? ""))) return;
  else if (state.hold?.kind === "stopped") {
    keepQuietly(draft, reply);
    if (state.gate && adhocAnswerIn(reply) === "done") draft.say(notices.answerWhileStopped(draft), reply.thread);
  } else if (
    state.gate &&
    reply.thread !== draft.ownThread &&
    reply.thread !== state.pullRequest.current?.number &&
    !state.pullRequest.opening
  ) {
    // It was written on a pull request of an earlier walk.
    keepQuietly(draft, reply);
  } else if (state.gate?.kind === "selection") {
    keepQuietly(draft, reply);
    const meantAsAnswer = listsNodes(draft.loop, reply.text) || readApproval(reply.text).reading === "approved";
    if (meantAsAnswer) draft.say(notices.notSigned(draft), reply.thread);
  } else if (state.gate) state.gate.replies.push(reply);
  else {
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
