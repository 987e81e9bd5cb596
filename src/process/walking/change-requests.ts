import { isSameLogin } from "../../reading/authors.js";
import type { Review } from "../facts.js";
import { verdictAt } from "../hooks/answers.js";
import type { Reply } from "../state/gate.js";
import type { ChangeRequest } from "../state/pull-request.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { isAsShown } from "./flaws.js";

/** A review that requests changes stands on the pull request until its author approves, or it is dismissed. */

export function noteChangeRequest({ state: { pullRequest } }: StepDraft, review: Review, author: string): void {
  const { id, thread, state, commit, at } = review;
  if (state === "commented") return;
  const isOver = (earlier: ChangeRequest) => (state === "dismissed" ? earlier.id === id : earlier.author === author);
  pullRequest.changeRequests = pullRequest.changeRequests.filter((earlier) => !isOver(earlier));
  if (state === "changes-requested") pullRequest.changeRequests.push({ id, thread, author, commit: commit ?? "", at });
}

const standing = (draft: StepDraft): ChangeRequest[] =>
  draft.state.pullRequest.changeRequests.filter(
    ({ thread, author }) => thread === draft.pullThread && draft.isAuthorized(author, thread),
  );

const saysYes = ({ gate }: StepDraft, reply: Reply): boolean =>
  ["approved", "done"].includes(verdictAt(gate.kind, reply) ?? "");

/** A yes that is no review takes back its author's request too. */
export function withdrawChangeRequests(draft: StepDraft): void {
  const { pullRequest } = draft.state;
  const yeses = draft.gate.replies.filter((reply) => saysYes(draft, reply));
  pullRequest.changeRequests = pullRequest.changeRequests.filter(
    ({ author, at }) => !yeses.some((yes) => yes.at > at && isSameLogin(yes.by, author)),
  );
}

/** Takes each yes out of the last gate's replies while someone wants the very same commit changed. Gives those. */
export function holdBackForChangeRequests(draft: StepDraft): Reply[] {
  const { gate } = draft;
  const latest = gate.replies.at(-1);
  const authors = standing(draft).flatMap(({ author, commit }) => (isAsShown(draft, commit) ? author : []));
  if (!latest || authors.length === 0 || !draft.atLastGate || !saysYes(draft, latest)) return [];
  // The token and the command line are the operator's, who may be that very reviewer.
  if (latest.source === "operator" && !latest.by.startsWith("@")) return [];
  const held = gate.replies.filter((reply) => saysYes(draft, reply));
  gate.replies = gate.replies.filter((reply) => !held.includes(reply));
  draft.say(notices.changesStillRequested(authors), latest.thread);
  return held;
}

/** A review counts only for its own commit, but a forge may still refuse the merge over it. */
export function tellOfOlderChangeRequests(draft: StepDraft): void {
  const authors = standing(draft).map(({ author }) => author);
  if (authors.length > 0) draft.say(notices.changeRequestsRemain(authors), draft.pullThread);
}
