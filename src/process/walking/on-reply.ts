import { readApproval } from "../../reading/verdicts.js";
import { adhocAnswerIn, approvalIn } from "../hooks/answers.js";
import { END, lastGate } from "../loop.js";
import { listsNodes } from "../skips.js";
import { remarkOf } from "../state/agent.js";
import type { Reply } from "../state/gate.js";
import { awaitsMerge } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { followsPull, hearAfterCompletion } from "./on-pull-request.js";
import { keepQuietly } from "./quiet-remarks.js";
import { holdsVerdict, isForOthers, isOnlyYes, isSmallTalk, isThanks } from "./remarks.js";
import { returnOf } from "./unchanged-work.js";

/** What becomes of a comment or a review that is not a command. */

interface Case {
  when(draft: StepDraft, reply: Reply): boolean;
  take(draft: StepDraft, reply: Reply): void;
}

/** It starts no turn. The journal says why. */
export function note(draft: StepDraft, reply: Reply, reason: "for-others" | "no-request" | "not-followed"): void {
  const { id, by, source } = reply;
  draft.emit("comment.noted", { id, by, reason });
  if (reason === "no-request" && source === "comment") draft.send({ type: "acknowledge", id });
}

const ignore = (): void => {};
const acknowledge: Case["take"] = (draft, reply) => note(draft, reply, "no-request");

/** The first that applies is taken. If none does, the reply is for the agent. */
const CASES: Record<string, Case> = {
  "the item has ended": { when: (draft) => draft.state.life !== "live" && !awaitsMerge(draft.state), take: ignore },
  "an edit of what was written before the arming": {
    when: ({ state }, { edited, at }) => edited && at < (state.arming?.at ?? ""),
    take: ignore,
  },
  "addressed to someone else": {
    when: isForOthers,
    take(draft, reply) {
      draft.state.agent.pending.push({ ...remarkOf(reply), quiet: true, isForOthers: true });
      note(draft, reply, "for-others");
    },
  },
  "a yes or small talk on finished work": {
    when: (draft, reply) => awaitsMerge(draft.state) && (isOnlyYes(reply) || isSmallTalk(reply)),
    take: acknowledge,
  },
  "one more approving review of finished work": {
    when: (draft, { verdict }) => awaitsMerge(draft.state) && verdict === "approved",
    take(draft, reply) {
      note(draft, reply, "no-request");
      draft.say(notices.remarksNotActedOn, reply.thread);
    },
  },
  "a remark on finished work": {
    when: (draft) => awaitsMerge(draft.state) && followsPull(draft),
    take: hearAfterCompletion,
  },
  "a remark on finished work that we no longer follow": {
    when: ({ state }) => awaitsMerge(state),
    take(draft, reply) {
      note(draft, reply, "not-followed");
      if (!draft.branchInfo.isOthersPull && !draft.byHand) draft.say(notices.notFollowed(draft), reply.thread);
    },
  },
  "the item is stopped": {
    when: ({ state }) => state.hold?.kind === "stopped",
    take(draft, reply) {
      keepQuietly(draft, reply);
      if (draft.state.gate && adhocAnswerIn(reply) === "done")
        draft.say(notices.answerWhileStopped(draft), reply.thread);
    },
  },
  "written on a pull request of an earlier walk": {
    when: ({ state, ownThread, pullThread }, { thread }) =>
      state.gate !== null && thread !== ownThread && thread !== pullThread && !state.pullRequest.opening,
    take: (draft, reply) => keepQuietly(draft, reply),
  },
  "at a selection, which only its command answers": {
    when: ({ state }) => state.gate?.kind === "selection",
    take(draft, reply) {
      keepQuietly(draft, reply);
      const meantAsAnswer = listsNodes(draft.loop, reply.text) || readApproval(reply.text).reading === "approved";
      if (meantAsAnswer) draft.say(notices.notSigned(draft), reply.thread);
    },
  },
  "thanks at an approval gate": {
    when: ({ state }, reply) =>
      state.gate?.kind === "approval" && !reply.verdict && !holdsVerdict(reply) && isThanks(reply),
    take: acknowledge,
  },
  "an answer to the open gate": {
    when: ({ state }) => state.gate !== null,
    take: ({ gate }, reply) => void gate.replies.push(reply),
  },
  "a yes to the request that stands, should the work come back to it unchanged": {
    when: ({ state }, reply) =>
      Boolean(returnOf(state)?.gate) && isOnlyYes(reply) && state.position.next !== "question",
    take: ({ state }, reply) => void returnOf(state)?.gate?.replies.push(reply),
  },
};

export function hear(draft: StepDraft, reply: Reply): void {
  const found = Object.values(CASES).find(({ when }) => when(draft, reply));
  (found?.take ?? tellAgent)(draft, reply);
}

function tellAgent(draft: StepDraft, reply: Reply): void {
  const { state } = draft;
  const { next, visit } = state.position;
  // It takes back a yes that waits for the work's return, and a request for changes also takes back an approval.
  returnOf(state)?.gate?.replies.splice(0);
  if (visit.returnsTo?.node === END.complete && approvalIn(reply) === "changes-requested")
    visit.returnsTo.node = lastGate(draft.loop)?.id ?? END.complete;

  const isToReviewer = draft.atReviewer && (next === "question" || state.hold?.kind === "escalated");
  const answers = next === "question" ? (state.agent.report ?? "") : "";
  state.agent.pending.push({ ...remarkOf(reply), ...(isToReviewer && { answers }) });
  if (next !== "question" && next !== "inner-loops") return;
  if (!state.hold) state.stateFile.parked = null;
  draft.go(draft.byHand ? "claim" : "turn");
}
