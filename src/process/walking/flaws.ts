import { requestOf } from "../request.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { sequenceOf } from "../thread.js";

/** Why a reply cannot answer the open request. Null if it can. */
export function flawOf(draft: StepDraft, reply: Reply): "edited" | "early" | "other-commit" | null {
  const { request } = draft.gate;
  if (reply.edited) return "edited";
  if (reply.request) return reply.request === requestOf(draft.state)?.id ? null : "other-commit";
  if (!request?.posted) return "early";
  // While a gate is open, only our own bookkeeping moves the tip.
  if (reply.commit !== undefined && reply.commit !== request.commit && reply.commit !== draft.tip.commit)
    return "other-commit";
  if (reply.source === "operator") return reply.at < request.since ? "early" : null;
  const { id, at } = request.posted;
  const sameSecondBefore =
    reply.at === at && reply.source === "comment" && sequenceOf(reply.id) < sequenceOf(id ?? "0");
  return reply.at < at || sameSecondBefore ? "early" : null;
}
