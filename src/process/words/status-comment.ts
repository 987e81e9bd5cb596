import { inline } from "../../reading/inert.js";
import { END } from "../loop.js";
import { MOST_STRANGERS } from "../state/discussion.js";
import type { Spent } from "../state/spend.js";
import { activityOf, askOf, type NodeProgress, progressOf, statusOf } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import { pullLink } from "./links.js";
import { bullets, code, codes, paragraphs, person } from "./markdown.js";
import { NO_VERDICT } from "./reviews.js";

const MARKS: Record<NodeProgress["state"], (id: string) => string> = {
  passed: (id) => `✓ ${id}`,
  unchecked: (id) => `${id} (nothing to check)`,
  current: (id) => `**▶ ${id}**`,
  blocked: (id) => `**▶ ${id}** (blocked)`,
  skipped: (id) => `~~${id}~~`,
  forced: (id) => `${id} (forced)`,
  pending: (id) => id,
  "not-run": (id) => `${id} (not run)`,
};

export const costText = ({ usd, usdIsPartial }: Spent): string =>
  usd === null ? "cost unknown" : `${usdIsPartial ? "at least " : ""}$${usd.toFixed(2)}`;

const cost = (spent: Spent) => `${spent.turns} turn${spent.turns === 1 ? "" : "s"}, ${costText(spent)}`;

const leftOut = (count: number) =>
  `${count === 1 ? "1 comment is" : `${count}${count === MOST_STRANGERS ? " or more" : ""} comments are`} kept from the agent, since only authorized people are heard. Quoting one in a comment of yours passes it on`;

/** Each change to this text costs a request, so it leaves out what changes within seconds. */
export function statusComment(draft: StepDraft): string {
  const { state } = draft;
  const { pushed } = state.branch;
  const { ignoredReviewers, failingOnBase } = state.pullRequest;
  const strangers = state.discussion.byStrangers.length;
  const { awaiting } = state.effects;
  const { retry } = state.agent;
  const { hold } = state;
  const pull = state.pullRequest.current;
  const spent = state.spend.total;
  const node = state.stateFile.currentNode;
  const where = node && node !== END.complete ? ` at \`${node}\`` : "";
  const held =
    hold || retry || awaiting?.queued || state.position.next === "inner-loops" || state.position.next === "claim";
  // An escalation has a comment of its own, with the details.
  const doing =
    hold?.kind === "escalated" ? hold.why.split(/(?<=\.) /)[0] : (askOf(state)?.summary ?? (held && activityOf(state)));
  // Only a question, a hold's cause or an error holds words that are not ours.
  const words =
    doing &&
    (hold || awaiting?.delay || state.effects.outage || state.position.next === "question"
      ? inline(doing.replace(/\.$/, ""))
      : doing);
  const status = statusOf(state);
  return paragraphs(
    "<!-- the-loop:status -->",
    `**the-loop:** ${status === "pending" ? "working" : status}${where}${doing ? `. ${words}` : ""}${state.branch.checkoutReleased ? ". Its checkout is released" : ""}`,
    draft.hasPointer &&
      progressOf(draft.loop, state)
        .map(({ node, state, note }) => (note === NO_VERDICT ? `${node} (${note})` : MARKS[state](node)))
        .join(" → "),
    bullets([
      pull
        ? `Pull request ${pullLink(draft.state.ref, pull)}${status === "complete" && pull.state === "open" ? ": merge it to take the work" : ""}`
        : pushed && `Branch ${code(draft.branchInfo.branch)}`,
      spent && cost(spent),
      failingOnBase.head === pull?.head &&
        failingOnBase.names.length > 0 &&
        `Left alone, since they fail on the base too: ${codes(failingOnBase.names)}`,
      strangers > 0 && leftOut(strangers),
      ignoredReviewers.length > 0 &&
        `Reviews ignored, since their authors are not authorized: ${ignoredReviewers.map(person).join(", ")}`,
    ]),
  );
}
