import { cautionsOf } from "../evidence/summary.js";
import type { Shown } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { account, evidenceLines } from "./account.js";
import { changeList } from "./changes.js";
import { checklist } from "./checklist.js";
import { pullLink } from "./links.js";
import { bullets, code, codes, paragraphs, quotation, short } from "./markdown.js";
import { neededAt, quorumWords } from "./quorum.js";
import { gateQuestion } from "./status.js";

const GOAL_REQUEST = `<!-- the-loop:goal-request -->
### What should this contribution achieve?

Reply with a goal and at least one success criterion, in this form. No agent starts before that.

\`\`\`
Goal: what should be different afterwards
Success criteria:
- something that can be checked
\`\`\``;

/** A forge takes 65,536 characters, and the markers and the last line need some. */
const LONGEST_REQUEST = 62_000;
const LONGEST_REPORT = 20_000;
const LONGEST_FILES = 36_000;

const REOPENED = {
  check: "a check failed on the pull request",
  conflict: "the base moved into conflict",
  tests: "the tests failed after someone pushed to the branch",
};

/** The comment that opens a gate. */
export function request(draft: StepDraft): string {
  const { gate, state, node } = draft;
  if (gate.kind === "selection") return checklist(draft);
  if (gate.kind === "goal") return GOAL_REQUEST;
  const cautions = cautionsOf(state);
  const opening = paragraphs(
    whatIsAsked(draft),
    underReview(draft),
    cautions.length > 0 &&
      `**Read the ${cautions.length > 1 ? `${cautions.length} cautions` : "caution"} below before you answer.**`,
    quotedReport(draft),
  );
  const hasEvidence = gate.again || state.tests.last || state.reviews.length > 0 || cautions.length > 0;
  const evidence = paragraphs(
    draft.atLastGate ? `**the-loop's record**\n\n${account(draft)}` : hasEvidence && bullets(evidenceLines(draft)),
  );
  const files = gate.shown?.files ?? [];
  const roomForFiles = Math.min(LONGEST_FILES, LONGEST_REQUEST - opening.length - evidence.length);
  const body = paragraphs(opening, ...files.map((one) => file(one, Math.floor(roomForFiles / files.length))), evidence);

  const needed = neededAt(node, gate);
  const cautioned = new Set(cautions.flatMap(({ paths }) => paths));
  return paragraphs(
    body,
    (draft.atLastGate || node.when) && gate.shown && changeList(gate.shown, cautioned, LONGEST_REQUEST - body.length),
    needed && quorumWords.needs(needed),
    howToAnswer(draft),
  );
}

function whatIsAsked({ gate, node, state: { pullRequest } }: StepDraft): string {
  return paragraphs(
    gate.kind === "review" ? "### Ready for your review" : `### Approval needed: \`${node.id}\``,
    pullRequest.reopenedBy &&
      `I ask again because ${REOPENED[pullRequest.reopenedBy]}, and the agent has worked on that. Earlier answers no longer count.`,
    gate.again && "The branch moved since I last asked, so earlier answers no longer count.",
    gate.kind === "approval" && node.description && gateQuestion(node.description),
    node.when && `This gate applies because the change touches ${codes(node.when)}.`,
  );
}

function underReview(draft: StepDraft): string {
  const { ref, branch, pullRequest } = draft.state;
  const commit = short(draft.tip.commit);
  const pull = pullRequest.current;
  if (draft.byHand)
    return `Under review: the files in the operator's checkout, as they stand now (snapshot ${commit}).`;
  if (!branch.hasWork)
    return `No ${draft.gate.shown?.files.length ? "code" : "file"} was changed, as of commit ${commit}.`;
  if (pull?.state === "open") return `Under review: commit ${commit} in pull request ${pullLink(ref, pull)}.`;
  const where = branch.pushed ? ` on ${code(branch.pushedInstead ?? draft.branchInfo.branch)}` : "";
  return `Under review: commit ${commit}${where}.`;
}

function howToAnswer({ gate, state }: StepDraft): string {
  const hasPull = state.pullRequest.current?.state === "open";
  return gate.kind === "review"
    ? `Reply \`done\` to finish${hasPull ? ", or merge the pull request" : ""}. Any other reply goes to the agent as more work.`
    : `Reply \`approved\`, or \`changes requested\` with what to change${hasPull ? ", or review the pull request" : ""}. Any other reply goes to the agent as a question.`;
}

/** Someone who is asked about the code for the first time needs the whole change, and after that what is new. */
function quotedReport({ state: { agent, pullRequest, position }, node, gate, atLastGate }: StepDraft): string | false {
  const isAboutCode = atLastGate || (node.when !== undefined && gate.files.length === 0);
  if (isAboutCode && pullRequest.briefing && !position.leftAt[node.id] && !gate.again)
    return quotation(paragraphs(pullRequest.briefing, ...pullRequest.changesSince), LONGEST_REPORT);
  if (agent.isReportPosted || !agent.report) return false;
  const source = agent.reportIsFrom && `The agent's report of the ${code(agent.reportIsFrom)} step alone:`;
  return paragraphs(source, quotation(agent.report, LONGEST_REPORT));
}

function file({ path, url, text }: Shown["files"][number], room: number): string {
  const name = url ? `[${code(path)}](${url})` : code(path);
  return text === null
    ? `Read ${name}.`
    : paragraphs(`${name}:`, quotation(text.replace(/^\uFEFF?---\r?\n.*?\n---\s*\n/s, ""), room));
}
