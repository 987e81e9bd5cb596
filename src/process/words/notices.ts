import { inline } from "../../reading/inert.js";
import type { Effect } from "../effects.js";
import type { LeftOut } from "../facts.js";
import { END, type Loop, path } from "../loop.js";
import type { Gate } from "../state/gate.js";
import { progressOf, statusOf } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import type { Verdict } from "../verdicts.js";
import { ticketLink } from "./links.js";
import { bullets, code, codes, commandOutput, keyword, paragraphs, person, quotation, short } from "./markdown.js";

const HOW_TO_APPROVE = "Reply `approved`, or `changes requested` with what to change.";

const FLAWS = {
  edited: "That comment was edited before I read it, and anyone with write access can edit a comment.",
  early: "That was written before the current request, so it does not answer it.",
  "other-commit": "That answer is about another commit than the one under review.",
};

const DOING: Partial<Record<Effect["type"], string>> = {
  place: "prepare this item's branch",
  turn: "run the agent's turn",
  inspect: "read the commit",
  match: "read what changed",
  run: "run the tests",
  record: "commit the state file",
  save: "save the work in the checkout",
  sync: "read the branch",
  squash: "squash the refused commits",
  release: "remove the checkout",
  push: "push the branch",
  pull: "open the pull request",
  approvers: "find out who may approve",
};

const couldNot = (effect: Effect["type"]) => `I could not ${DOING[effect] ?? effect}.`;

const people = (logins: string[]) => logins.map(person).join(" and ");

const VERDICT_NAMES: Record<Verdict, string> = {
  approved: "Approved",
  "changes-requested": "Changes requested",
  done: "Accepted as done",
  "more-work": "More work wanted",
  selected: "Phases chosen",
  defined: "Goal set",
  answered: "Answered",
};

/** Whether one of our comments only repeats, on the forge, what someone said through the API. */
export const isMirror = (body: string): boolean =>
  /^(?:<!--.*-->\s*)*(?:The operator|`[^`\n]+`) wrote, through the-loop:\n/.test(body);

/** Everything that is posted besides requests. */
export const notices = {
  mention: (draft: StepDraft, name: string) =>
    `I read that as talk about a command, so nothing happened. To give it, put ${keyword(draft, name)} on a line of its own.`,
  mentionPassedOn: (draft: StepDraft, name: string) =>
    `That goes to the agent. If you meant the command, put ${keyword(draft, name)} on a line of its own.`,
  refused: (draft: StepDraft, names: string[]) =>
    `That comment holds ${names.map((name) => keyword(draft, name)).join(" and ")}, so I did ${names.length > 2 ? "none of them" : "neither"}. Give one command per comment.`,
  notApplicable: (draft: StepDraft, name: string, why: string) => `${keyword(draft, name)} changed nothing. ${why}`,
  sayAgain: (flaw: keyof typeof FLAWS) => `${FLAWS[flaw]} If it still holds, please say it again in a new comment.`,
  answerWhileStopped: (draft: StepDraft) =>
    `This item is stopped, so that answers nothing. Comment ${keyword(draft, "resume")}, and then answer again.`,
  tooLong:
    "That comment is over the 256 KB limit, so I did not read it. Shorten it, or commit the text and point to the file.",
  mirrored: (body: string, login: string | null) =>
    paragraphs(`${login ? code(login) : "The operator"} wrote, through the-loop:`, quotation(body)),
  verdict: (verdict: Verdict) => `**${VERDICT_NAMES[verdict]}**`,
  staleAnswer:
    "That request is no longer open: it was answered, or the work has changed since. Look at the item again before you answer.",
  notOffered: (verdict: string, offered: string[]) =>
    `${JSON.stringify(verdict)} is no answer to this request. It takes ${offered.join(" or ")}.`,
  needsRemarks: (verdict: string) => `The verdict ${verdict} needs remarks, for the agent to act on.`,

  warning: (message: string) => `**Warning:** ${inline(message)}`,
  notPlaced: (reason: string, detail: string) =>
    reason === "spec-dir-outside-checkout"
      ? `Nothing was started: the spec folder ${code(detail)} lies outside the repository. Set \`workflow.specDir\` in \`.the-loop/harness-config.yaml\` to a folder inside it, and arm the item again.`
      : `Nothing was started: the checkout is not a clone of ${code(detail)}. Check its \`origin\`, and arm the item again.`,

  question: (report: string) =>
    paragraphs(
      "### The agent has a question",
      quotation(report),
      "The next comment from an authorized person is its answer.",
    ),
  answer: (report: string) => paragraphs("The agent says:", quotation(report)),
  reply: (text: string, changedFiles: boolean) => paragraphs(quotation(text), !changedFiles && "No file was changed."),
  answerUnchanged: (report: string, { kind }: Gate) =>
    paragraphs(
      notices.answer(report),
      `It changed no file, so my last request stands. ${kind === "review" ? "Reply `done` to finish." : HOW_TO_APPROVE}`,
    ),
  readyAgain: (draft: StepDraft) =>
    `This can be reviewed again, at commit ${short(draft.tip.commit)}. The record above is up to date, and the request is on ${ticketLink(draft.state)}.`,
  changesStillRequested: (authors: string[]) =>
    `The gate is still open, since ${people(authors)} requested changes to this very commit. It needs their approval, or a new one once their review is dismissed.`,
  changeRequestsRemain: (authors: string[]) =>
    `This is approved. The changes that ${people(authors)} requested earlier still show on this pull request, and may block the merge until they approve or their review is dismissed.`,
  yesOnALine: "A yes on a line is about that line. To answer my request, say it in a comment on the pull request.",
  commandInReview: "A command in a review is not carried out. Write it as a comment on the pull request.",
  remarksNotActedOn: "This is approved as it is. If those remarks were meant as a request, ask in a new comment.",
  notFollowed: (draft: StepDraft) =>
    `This item is finished and its checkout is released, so the agent does not hear that. For more work, comment ${keyword(draft, "do")} with what you want.`,
  leftOut: (all: LeftOut[]) =>
    paragraphs(
      "The agent does not get all of this:",
      bullets(all.map(({ what, why }) => `${code(what.slice(0, 200))}: ${inline(why)}`)),
    ),
  autoMergeStopped:
    "I switched auto-merge off before pushing, so that the new commits do not merge unseen. Switch it on again once you have reviewed them.",
  answerAtGate: (report: string) => paragraphs(notices.answer(report), `The gate is still open. ${HOW_TO_APPROVE}`),
  answerWithChanges: (report: string) =>
    paragraphs(
      notices.answer(report),
      "It changed files, so the work goes through its checks again before I ask once more.",
    ),
  nearlyYes:
    "I cannot be sure that this approves. Reply `approved`, or `changes requested`, and what you wrote goes with your answer.",
  undecided: `That neither approves nor requests changes, so the gate is still open. ${HOW_TO_APPROVE}`,
  noGoal: "I found no goal in that. Write `Goal:` with a sentence, then `Success criteria:` with a list under it.",

  notSigned: (draft: StepDraft) => `The phases are not chosen until someone comments ${keyword(draft, "execute")}.`,
  checklistEdited: (draft: StepDraft) =>
    `The checklist was edited after that comment. Look it over, and comment ${keyword(draft, "execute")} again.`,
  checklistUnreadable: "I could not read the checklist, so nothing was selected. A new one follows.",
  skipWithdrawn: (node: string) => `The changes lead back to \`${node}\`, so its skip is withdrawn and it runs now.`,
  skipsDeclared: (nodes: string[], by: string, reason: string) =>
    paragraphs(`**Skipped** by ${person(by)}, as the operator: ${codes(nodes)}. The reason given:`, quotation(reason)),
  pathsAllowed: (paths: string[], by: string, reason: string) =>
    paragraphs(
      `**Allowed** by ${person(by)}, as the operator: from its next turn on, the agent may change ${codes(paths)} for this ticket. The reason given:`,
      quotation(reason),
    ),
  forced: (from: string, to: string, by: string, reason: string) =>
    paragraphs(
      `**Forced** by ${person(by)} from \`${from}\` to \`${to}\`. Any node that this passes over is reported as forced, not as passed. The reason given:`,
      quotation(reason),
    ),

  forcedToEnd: (branch: string) => `The work is on ${code(branch)}, and no person has approved it at the last gate.`,

  budget: (draft: StepDraft, message: string) =>
    `**Paused.** ${inline(message)} Then comment ${keyword(draft, "resume")}.`,
  usageLimit: (message: string, at: string) =>
    paragraphs(`The agent has reached its usage limit. I will go on by myself at ${at}.`, quotation(message, 2000)),

  couldNot,
  failed: (effect: Effect["type"], error: string) => paragraphs(couldNot(effect), quotation(error, 4000)),
  checkoutKept: (draft: StepDraft) =>
    `The checkout holds work that I could not save, so I kept it. Finish that with \`the-loop attach\`, then comment ${keyword(draft, "cleanup")}.`,
  leftOver: (commit: string) =>
    `The checkout held changes made after the last review. They were not pushed, and are kept in the-loop's mirror as commit ${commit}.`,
  checkedOut: (branch: string, instead: string) =>
    `You have ${code(branch)} checked out, so I did not move it. The newer work is on ${code(instead)}: take it with ${code(`git merge ${instead}`)}.`,
  pullClosed: (draft: StepDraft) =>
    `The pull request was closed without a merge, so this item has stopped. Its branch is kept. To go on, comment ${keyword(draft, "resume")}.`,
  ended(draft: StepDraft, cause: "merged" | "closed") {
    const progress = draft.hasPointer ? progressOf(draft.loop, draft.state) : [];
    const notRun = progress
      .filter(({ node, state }) => state === "not-run" && node !== END.complete)
      .map(({ node }) => node);
    const { pushed, hasWork } = draft.state.branch;
    const pull = draft.state.pullRequest.current;
    const what =
      cause === "merged"
        ? `The pull request was merged${pull?.mergedBy ? ` by ${person(pull.mergedBy)}` : ""}`
        : "The ticket was closed";
    return paragraphs(
      `${what} before the loop was finished, so this item ends here.`,
      cause === "merged" &&
        "A merge counts as approval only at the last gate, by an authorized person, and with any other approvals that it needs.",
      notRun.length > 0 && `Not run: ${codes(notRun)}.`,
      cause === "closed" && hasWork && pushed && `The work so far is on ${code(draft.branchInfo.branch)}.`,
    );
  },
};

export function escalation(draft: StepDraft, why: string, details: string[], output: string | undefined): string {
  const { stateFile, hold } = draft.state;
  const resume = keyword(draft, "resume");
  return paragraphs(
    `### Needs a person${stateFile.currentNode && ` at \`${stateFile.currentNode}\``}`,
    why,
    details.length > 0 && quotation(details.length > 1 ? bullets(details) : details.join(""), 10_000),
    output && commandOutput(output),
    hold?.kind === "escalated" && hold.waivesTests
      ? `The tests also fail on the base, without this change. Comment ${resume} to go on with them shown as "failing, also on the base", or ${keyword(draft, "stop")} to stop.`
      : `Comment ${resume} to try again, with any advice for the agent after it, or ${keyword(draft, "stop")} to stop.`,
  );
}

/** Why a command or an order does not apply. */
export const whyNot = {
  movedOn: (seen: string, now: string | null) =>
    `The item is no longer at ${seen}${now ? `, but at ${now}` : ""}. Look at it again first.`,
  status(draft: StepDraft) {
    const status = statusOf(draft.state);
    if (status === "unarmed")
      return `This item is not armed: ${keyword(draft, "start")} or ${keyword(draft, "do")} arms it.`;
    if (draft.state.hold) return `This item is ${status}: ${keyword(draft, "resume")} continues it.`;
    if (status === "waiting") return "This item is waiting for an answer to the last request.";
    return draft.state.life === "live" ? "This item is under way, and goes on." : `This item is ${status}.`;
  },
  alreadyArmed: (draft: StepDraft) =>
    `This item is already armed, in ${draft.state.arming?.loop?.name ?? "relay mode"}. To start over, comment ${keyword(draft, "stop")} first.`,
  onPullRequest: (draft: StepDraft) =>
    `On a pull request, ${keyword(draft, "contribute")} joins the work, and ${keyword(draft, "start")} applies only if it closes a ticket that I am working on.`,
  onlyOnPullRequest: "It works on a pull request, and this is a ticket.",
  notOffered: (loop: Loop) => `The operator has limited ${loop.name} to other repositories.`,
  readOnlyByHand: (loop: Loop) =>
    `${loop.name} is read-only, so there is no work to do by hand. Comment its keyword instead.`,
  noChecklist: "No checklist of phases is waiting for an answer.",
  goalFirst: "The goal and its success criteria come first.",
  pullClosed: "Its pull request is closed. Reopen that first.",
  noCheckout: "This item has no checkout.",
  noTicket: "The ticket could not be read.",
  graphDisabled: "The graph is disabled: set routing.graph.enabled to true in the operator's config.",
  notPlaced: "This item has not been started. Arm it, or place it with `the-loop graph start`.",
  notCurrent: (asked: string, current: string) => `The item is at ${current}, not at ${asked}.`,
  humanGate: (node: string) => `${node} is a person's gate, and cannot be claimed. It is answered with a comment.`,
  notByHand:
    "An agent is run for this item, and the end of its turn is the claim. Only an item placed with `the-loop graph start` is claimed by hand.",
  noSuchNode: (id: string, loop: Loop) =>
    `${loop.name} has no node "${id}" to go to. It has: ${path(loop)
      .map((node) => node.id)
      .join(", ")}.`,
};
