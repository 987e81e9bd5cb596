import { adhocAnswerIn, approvalIn } from "../hooks/answers.js";
import { requestOf } from "../request.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { sequenceOf } from "../thread.js";
import { notices } from "../words/notices.js";

/** While a gate is open, only our own bookkeeping moves the tip. */
export const isAsShown = ({ gate, tip }: StepDraft, commit: string): boolean =>
  commit === gate.request?.commit || commit === tip.commit;

/** Why a reply cannot answer the open request. Null if it can. */
export function flawOf(draft: StepDraft, reply: Reply): "edited" | "early" | "other-commit" | null {
  const { request } = draft.gate;
  if (reply.edited) return "edited";
  if (reply.request) return reply.request === requestOf(draft.state)?.id ? null : "other-commit";
  if (!request?.posted) return "early";
  if (reply.commit !== undefined && !isAsShown(draft, reply.commit)) return "other-commit";
  if (reply.source === "operator") return reply.at < request.since ? "early" : null;
  const { id, at } = request.posted;
  const sameSecondBefore =
    reply.at === at && reply.source === "comment" && sequenceOf(reply.id) < sequenceOf(id ?? "0");
  return reply.at < at || sameSecondBefore ? "early" : null;
}

/** A flawed reply is asked for again if it would have moved the work on. Whatever else it holds is kept as a remark. */
export function vet(draft: StepDraft, reply: Reply): Reply | null {
  const flaw = flawOf(draft, reply);
  if (!flaw || reply.verdict === "undecided") return reply;
  if (reply.request)
    draft.emit("gate.answer_refused", { answer: reply.id, by: reply.by, message: notices.staleAnswer });
  const { kind } = draft.gate;
  const reading = kind === "review" ? adhocAnswerIn(reply) : kind === "approval" ? approvalIn(reply) : "answer";
  const isRemark =
    reading === "more-work" || reading === "undecided" || (reading === "changes-requested" && flaw !== "edited");
  if (!isRemark) draft.say(notices.sayAgain(flaw), reply.thread);
  return isRemark || reading === "approved-with-comments" ? { ...reply, verdict: "undecided" } : null;
}
