import { readGoal } from "../../reading/goal.js";
import type { Order } from "../inputs.js";
import { requestOf } from "../request.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import type { Verdict } from "../verdicts.js";
import { paragraphs } from "../words/markdown.js";
import { notices } from "../words/notices.js";
import { refuse } from "./on-order.js";
import { hear } from "./on-reply.js";

/** How each verdict stands among a gate's replies. The rest are the only answer that their request has. */
const AS_REPLY: Partial<Record<Verdict, Reply["verdict"]>> = {
  approved: "approved",
  done: "approved",
  "changes-requested": "changes-requested",
  "more-work": "changes-requested",
};

/** An answer that is data: its verdict is not read from its words. */
export function hearAnswer(draft: StepDraft, answer: Extract<Order, { type: "answer" }>): void {
  const { id, request, verdict, login } = answer;
  const remarks = answer.remarks.trim() && answer.remarks;
  const { gate } = draft.state;
  const open = requestOf(draft.state);
  const isSentBack = gate?.replies.some((reply) => reply.request && reply.verdict === "changes-requested");
  if (open?.id !== request || isSentBack) return refuse(draft, "stale", notices.staleAnswer);
  if (!open.verdicts.includes(verdict)) return refuse(draft, "misuse", notices.notOffered(verdict, open.verdicts));
  if (verdict === "defined" && !readGoal(remarks)) return refuse(draft, "misuse", notices.noGoal);
  if (!remarks && (verdict === "answered" || AS_REPLY[verdict] === "changes-requested"))
    return refuse(draft, "misuse", notices.needsRemarks(verdict));

  const body = verdict === "answered" ? remarks : paragraphs(notices.verdict(verdict), remarks);
  draft.said = { id, author: login ?? "operator", body };
  if (!draft.isLocal) draft.say(notices.mirrored(body, login));
  const reply: Reply = {
    id,
    source: "operator",
    thread: draft.thread,
    by: login ? `@${login}` : "operator",
    at: draft.now,
    edited: false,
    text: remarks,
    whole: remarks,
    request,
    ...(AS_REPLY[verdict] && { verdict: AS_REPLY[verdict] }),
  };
  if (verdict === "answered" || !gate) return hear(draft, { ...reply, verdict: "undecided" });
  gate.replies.push(reply);
  gate.checklist = null;
}
