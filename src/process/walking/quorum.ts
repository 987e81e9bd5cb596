import { accountOf } from "../../reading/authors.js";
import { kindIn } from "../../source-kinds.js";
import { codeRepoOf, kindAt } from "../code-repo.js";
import type { Pull } from "../facts.js";
import { approvalIn, approves } from "../hooks/answers.js";
import { position } from "../loop.js";
import { approvedSoFar, hasQuorum, mayApprove } from "../quorum.js";
import type { Reply } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { pullThread } from "../thread.js";
import { neededAt, quorumWords } from "../words/quorum.js";
import { applies } from "./conditions.js";
import { flawOf, isAsShown } from "./flaws.js";
import { isSmallTalk } from "./remarks.js";

/** The gates that say who must approve, or how many. */

/** On a local ticket there is only the operator, who is enough. */
const needsQuorum = (draft: StepDraft): boolean => !draft.isLocal && hasQuorum(draft.node);

/** Asks for the approvers, unless they were just read. They are read for each request and answer, since teams change. */
export function awaitsApprovers(draft: StepDraft): boolean {
  const { gate, node } = draft;
  if (!needsQuorum(draft)) return false;
  const isFresh = gate.approversAreFresh;
  gate.approversAreFresh = false;
  if (!isFresh) draft.await({ type: "approvers", by: node.by ?? null, commit: draft.tip.commit });
  return !isFresh;
}

/** The token and the command line have none. Someone who signed in is known by their code host. */
function accountBehind({ state }: StepDraft, { source, by, thread, request }: Reply): string | undefined {
  if (source !== "operator") return accountOf(kindAt(state, thread), by);
  return request && by.startsWith("@") ? accountOf(kindIn(codeRepoOf(state)), by) : undefined;
}

/** Notes each approval on the request. Whatever else a person then says, small talk aside, takes theirs back. */
function noteApprovals(draft: StepDraft, replies: Reply[]): void {
  const { request, approvers } = draft.gate;
  if (!request || !approvers) return;
  for (const reply of replies) {
    const account = accountBehind(draft, reply);
    if (approvalIn(reply) === "undecided" && isSmallTalk(reply)) continue;
    request.approvedBy = (request.approvedBy ?? []).filter((earlier) => earlier.account !== account);
    if (!approves(reply) || !mayApprove(approvers, account)) continue;
    request.approvedBy.push({ account, reply: reply.id });
    draft.emit("gate.approval_counted", { node: draft.node.id, by: reply.by, commit: request.commit });
  }
}

/** Takes the approvals out of the gate's replies while they are too few, and says who is still needed. Gives those. */
export function holdBackForQuorum(draft: StepDraft): Reply[] {
  const { gate, node } = draft;
  const { approvers } = gate;
  if (!approvers) return [];
  noteApprovals(draft, gate.replies);
  const approved = approvedSoFar(gate);
  const needed = neededAt(node, gate);
  const counts = (reply: Reply) => mayApprove(approvers, accountBehind(draft, reply));
  const held = gate.replies.filter((reply) => approves(reply) && (needed || !counts(reply)));
  gate.replies = gate.replies.filter((reply) => !held.includes(reply));
  const last = held.at(-1);
  const isSentBack = gate.replies.some((reply) => approvalIn(reply) === "changes-requested");
  if (needed && last && !isSentBack) {
    const isCounted = counts(last) && approved.length > 0;
    draft.say(isCounted ? quorumWords.counted(approved, needed) : quorumWords.notCounted(last.by, needed), last.thread);
  }
  return held;
}

/** Records a merge that came before the approvals which a gate asks for. Merging counts as its author's approval. */
export function mergedUnapproved(draft: StepDraft, { number, mergedBy, head }: Pull): boolean {
  const { state } = draft;
  if (state.life !== "live" || !draft.hasPointer) return false;
  const { loop, node } = draft;
  const { gate } = state;
  const ahead = loop.nodes.slice(position(loop, node.id)).filter((next) => hasQuorum(next) && applies(draft, next));
  if (!ahead[0]) return false;

  let needed: string | null = quorumWords.notReached(ahead[0]);
  if (draft.atLastGate && gate?.approvers && gate.request) {
    const merge: Reply = {
      id: "merge",
      source: "review",
      thread: pullThread(state.ref, number),
      by: `@${mergedBy}`,
      at: draft.now,
      edited: false,
      text: "",
      whole: "",
      verdict: "approved",
    };
    if (isAsShown(draft, head)) noteApprovals(draft, [...gate.replies.filter((reply) => !flawOf(draft, reply)), merge]);
    else delete gate.request.approvedBy;
    needed = neededAt(node, gate);
  }
  if (!needed) return false;
  draft.emit("gate.merged_unapproved", { node: ahead[0].id, by: mergedBy, needed });
  draft.say(quorumWords.mergedUnapproved(mergedBy, needed), draft.ownThread);
  return true;
}
