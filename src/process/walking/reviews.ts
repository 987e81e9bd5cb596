import type { PanelSeat } from "../effects.js";
import type { Finding, TurnFault } from "../facts.js";
import type { ResultOf } from "../inputs.js";
import { hookOf, reviewedNode } from "../loop.js";
import { findingsOf, noteChanges, openFindings, type ReviewRecord, withVerdict } from "../state/reviews.js";
import type { StepDraft } from "../step-draft.js";
import { findingLine, reviewSummary } from "../words/reviews.js";
import { faulted } from "./turn-faults.js";

/** What reviewers say at the current node, which is a panel or a node that gives a verdict. */

const visitOf = ({ state, node }: StepDraft) => state.stateFile.nodes[node.id]?.attempts ?? 0;

const reviewBy = ({ state, node }: StepDraft, by: string) =>
  state.reviews.find((review) => review.node === node.id && review.by === by);

const blockersOf = (review: ReviewRecord) => openFindings(review).filter(({ severity }) => severity === "blocker");

function newReview(draft: StepDraft, by: string): ReviewRecord {
  const author = reviewedNode(draft.loop, draft.node.id);
  const writesDocuments = author && author.produces.length > 0 && !hookOf(author, "verify-tests");
  const review: ReviewRecord = {
    node: draft.node.id,
    by,
    documents: writesDocuments ? author.produces : null,
    commit: "",
    verdictOn: null,
    reportWithoutVerdict: null,
    findings: [],
    changedSince: [],
  };
  // In the loop's order, whoever answers first.
  const order = draft.loop.nodes.flatMap(
    ({ id, panel }) => panel?.reviewers.map(({ name }) => `${id} ${name}`) ?? `${id} ${id}`,
  );
  const placeOf = ({ node, by }: ReviewRecord) => order.indexOf(`${node} ${by}`);
  draft.state.reviews = [...draft.state.reviews, review].sort((a, b) => placeOf(a) - placeOf(b));
  return review;
}

/** `given` is missing if the reviewer's message had no valid block. */
export function recordReview(draft: StepDraft, by: string, given: Finding[] | undefined, report: string): void {
  const { node, tip } = draft;
  const review = reviewBy(draft, by) ?? newReview(draft, by);
  if (given) {
    Object.assign(review, { findings: withVerdict(review, given), verdictOn: visitOf(draft) });
    draft.emit("review.given", { node: node.id, by, commit: tip.commit, findings: given });
  }
  review.reportWithoutVerdict = review.verdictOn === visitOf(draft) ? null : report;
  Object.assign(review, { commit: tip.commit, changedSince: [] });
}

/** The panel's reviewers who have yet to answer, on this visit and on the work as it is. */
function seatsToFill(draft: StepDraft, usualAgent: string): PanelSeat[] {
  // A person who was handed the blockers has said something about them, which their reviewers hear on the thread.
  const replies = draft.state.agent.pending.filter((it) => it.kind === "remark").filter((it) => "answers" in it);
  for (const reply of replies) {
    reply.quiet = true;
    delete reply.answers;
  }
  return (draft.node.panel?.reviewers ?? []).flatMap(({ name, agent = usualAgent }) => {
    const review = reviewBy(draft, name);
    if (review && (review.changedSince.length > 0 || (replies.length > 0 && blockersOf(review).length > 0)))
      review.verdictOn = null;
    return review?.verdictOn === visitOf(draft) ? [] : { name, agent };
  });
}

export function startPanel(draft: StepDraft, agent: string): void {
  const seats = seatsToFill(draft, agent);
  if (seats.length === 0) return draft.go("judge");
  draft.await({
    type: "turn",
    node: draft.node.id,
    agent,
    seats,
    fresh: true,
    tip: draft.tip,
    merge: null,
    messages: [],
    bookkeeping: { stateFile: null, logEntries: [] },
    notBefore: draft.state.agent.retry?.at ?? null,
  });
}

/** Unless there was a fault, the next look at the panel finds no seat left to fill. */
export function panelEnded(draft: StepDraft, fault: TurnFault | null): void {
  if (fault) return faulted(draft, fault);
  draft.state.agent.retry = null;
  draft.state.position.visit.faults = 0;
}

/** One turn of one of the panel's reviewers has ended. */
export function reviewerTurned(draft: StepDraft, result: ResultOf<"reviewed">): void {
  const { node, reviewer, agent, usage, findings, fault, changed = [] } = result;
  const turn = { node, reviewer, agent, usage };
  if (fault) draft.emit("turn.failed", { ...turn, fault: fault.kind, message: fault.message });
  else draft.emit("turn.ended", { ...turn, commit: draft.tip.commit, changed: 0 });
  if (!findings) return;
  const review = reviewBy(draft, reviewer);
  if (review) noteChanges(review, changed, draft.branchInfo.dir);
  recordReview(draft, reviewer, findings, "");
}

/** The blockers that this visit's verdicts leave open, as lines for the author. */
export function openBlockers(draft: StepDraft): string[] {
  return draft.state.reviews
    .filter(({ node, verdictOn }) => node === draft.node.id && verdictOn === visitOf(draft))
    .flatMap((review) => blockersOf(review).map((finding) => findingLine(review.by, finding)));
}

/** A read-only loop has no author to send work back to. People are told whatever they have not been told before. */
export function postFindings(draft: StepDraft): void {
  const reviews = draft.state.reviews.filter(({ node }) => node === draft.node.id);
  const summary = reviewSummary(reviews, draft.tip.commit);
  const unposted = reviews.map((review) => ({
    ...review,
    findings: review.findings.filter(({ state, postedAs }) => state === "open" && postedAs !== "open"),
  }));
  const { ownThread: thread, branchInfo, tip } = draft;
  const findings = findingsOf(unposted);
  draft.send({ type: "review", thread, base: branchInfo.baseCommit, commit: tip.commit, summary, findings });
  for (const finding of reviews.flatMap((review) => review.findings)) finding.postedAs = finding.state;
}
