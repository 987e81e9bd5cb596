import { readGoal } from "../../reading/goal.js";
import { fenced, inline } from "../../reading/inert.js";
import { ownWords } from "../../reading/own-words.js";
import { readAdhocReply, readApproval } from "../../reading/verdicts.js";
import type { GateKind } from "../loop.js";
import type { Reply } from "../state/gate.js";
import type { Verdict } from "../verdicts.js";
import { findings } from "../words/findings.js";
import { type ExitHook, pass, skip, wait } from "./hook.js";

export function approvalIn(reply: Reply) {
  if (reply.verdict !== "approved") return reply.verdict ?? readApproval(reply.text).reading;
  return !reply.text.trim() || readApproval(reply.text).reading === "approved" ? "approved" : "approved-with-comments";
}

export const approves = (reply: Reply): boolean => approvalIn(reply).startsWith("approved");

/** A code block, such as a suggested change, has no part in the verdict, but the agent needs it. */
export const isBareApproval = (reply: Reply): boolean =>
  approvalIn(reply) === "approved" && !ownWords(reply.text).hasCode;

export function adhocAnswerIn(reply: Reply) {
  if (!reply.verdict) return readAdhocReply(reply.text).reading;
  return reply.verdict === "approved" ? "done" : "more-work";
}

/** What a reply says at a gate of this kind. Null if it decides nothing. */
export function verdictAt(kind: GateKind, reply: Reply): Verdict | null {
  if (reply.verdict === "undecided") return null;
  if (kind === "selection") return "selected";
  if (kind === "goal") return readGoal(reply.text) ? "defined" : null;
  if (kind === "review") return adhocAnswerIn(reply);
  const reading = approvalIn(reply);
  return reading === "undecided" ? null : reading === "changes-requested" ? reading : "approved";
}

export const classifyFeedback: ExitHook = ({ replies }) => {
  const latest = replies.at(-1);
  const reading = latest ? approvalIn(latest) : "undecided";
  return reading === "undecided" ? wait(findings.awaitsApproval) : pass(reading);
};

export const classifyAdhocReply: ExitHook = ({ replies }) => {
  const latest = replies.at(-1);
  return latest ? pass(adhocAnswerIn(latest)) : wait(findings.awaitsReview);
};

/** Only `execute` commands reach this gate as replies. */
export const classifyPhaseSelection: ExitHook = ({ replies }) =>
  replies.length > 0 ? pass("selected") : wait(findings.awaitsSelection);

export const classifyGoal: ExitHook = ({ replies }) =>
  replies.some((reply) => readGoal(reply.text)) ? pass("defined") : wait(findings.awaitsGoal);

/** The words are fenced, so that a heading or a box in them is not taken for the artifact's own. */
export const recordFeedback: ExitHook = ({ replies }, { files = [] }) => {
  const remarks = replies.filter((reply) => !isBareApproval(reply) && reply.whole.trim());
  if (remarks.length === 0) return skip();
  const text = remarks
    .map((reply) => `${inline(reply.by)}, ${reply.at}:\n\n${fenced(reply.whole, "text")}`)
    .join("\n\n");
  return { ...pass(), logEntries: [{ files, section: "Review comments", text, create: true }] };
};
