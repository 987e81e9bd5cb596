import type { Item, Viewer } from "../../src/engine/views.js";
import { words } from "../words.js";

export interface ReplyButton {
  name: string;
  look?: "primary" | "quiet";
  needsText?: boolean;
  /** It is offered only once the work under review is on the page. */
  accepts?: boolean;
  /** With none, the text is a remark, which decides nothing. */
  verdict?: Item["verdicts"][number];
  /** A command to give after the remark. */
  keyword?: string;
}

/** The text box and its buttons, for what the work item asks. */
export function repliesTo(
  { asks }: Item,
  { keywords }: Viewer,
): { label: string; hint?: string; buttons: ReplyButton[] } {
  const { approval, review, question, held, idle } = words.act;
  switch (asks?.kind) {
    case "approval":
      return {
        ...approval,
        buttons: [
          { name: approval.approve, look: "primary", accepts: true, verdict: "approved" },
          { name: approval.reject, needsText: true, verdict: "changes-requested" },
          { name: approval.comment, look: "quiet", needsText: true },
        ],
      };
    case "review":
      return {
        ...review,
        buttons: [
          { name: review.done, look: "primary", accepts: true, verdict: "done" },
          { name: review.more, needsText: true, verdict: "more-work" },
        ],
      };
    case "question":
      return { ...question, buttons: [{ name: question.send, look: "primary", needsText: true, verdict: "answered" }] };
    case "escalation":
    case "budget":
      if (!keywords.resume) break;
      return { ...held, buttons: [{ name: held.resume, look: "primary", keyword: keywords.resume }] };
  }
  return { ...idle, buttons: [{ name: idle.send, needsText: true }] };
}
