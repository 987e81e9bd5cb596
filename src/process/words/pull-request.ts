import { cut, outsideFences, titleOf, withoutClosingKeywords } from "../../reading/inert.js";
import { OWN_MARKER } from "../../reading/markers.js";
import { prose } from "../../reading/prose.js";
import { lastGate } from "../loop.js";
import { hasQuorum } from "../quorum.js";
import { ticketKey } from "../ref.js";
import type { StepDraft } from "../step-draft.js";
import { account } from "./account.js";
import { ticketLink } from "./links.js";
import { paragraphs, short } from "./markdown.js";
import { quorumWords } from "./quorum.js";

export const RECORD_HEADING = "---\n\n### the-loop's record";
/** Above the agent's text, once a person has edited the one before it. */
export const NEWER_DESCRIPTION = "### The agent's description of the change as it is now";

const SPEC_ONLY = "The spec is reviewed here. The change itself follows.";

/** The text less its first line, if that is the title. */
function withoutTitle(text: string, title: string): string {
  const [first = "", ...rest] = text.trim().split("\n");
  const letters = (line: string) => line.replace(/[^\p{L}\p{N}]/gu, "");
  return letters(first) === letters(title) ? rest.join("\n") : text;
}

/** A template's line for the ticket, filled in or left as "Fixes #" or "Fixes # (issue)". The link goes there. */
const isTicketsLine = (line: string, number: number): boolean =>
  new RegExp(`^(?:(?:clos|fix|resolv)\\w*:? (?:ticket:? )?#(?:${number}\\.?|\\D{0,20})|#${number}) *$`, "i").test(line);

function howToApprove({ loop }: StepDraft): string {
  const gate = lastGate(loop);
  return gate && hasQuorum(gate)
    ? quorumWords.beforeMerging(gate)
    : "A merge by an authorized person counts as approval.";
}

export function pullRequestText(draft: StepDraft, isDraft: boolean): { title: string; body: string } {
  const { ticket, stateFile, arming, agent, pullRequest } = draft.state;
  const { number } = draft.ref;
  const description = isDraft ? null : (pullRequest.briefing ?? agent.report);
  const title = titleOf(description || ticket?.title || "", stateFile.workItem);
  const told = description === null ? SPEC_ONLY : prose(cut(withoutTitle(description, title), 28_000));
  const later = isDraft ? "" : prose(cut(paragraphs(...pullRequest.changesSince.slice(-10)), 14_000));

  const link = `${arming?.loop?.closesTicket === false ? "Part of" : "Closes"} ${ticketLink(draft.state)}`;
  const linked = outsideFences(told, (line) => (isTicketsLine(line, number) ? link : line));
  const body = paragraphs(
    OWN_MARKER,
    linked,
    later && paragraphs("### Changed since", later),
    linked === told && link,
    `${RECORD_HEADING}, at ${short(draft.tip.commit)}`,
    withoutClosingKeywords(account(draft)),
    !isDraft &&
      `The text above the rule is the agent's.${draft.isRelay ? "" : ` Review or comment here, or on ${ticketLink(draft.state)}. ${howToApprove(draft)}`}`,
  );
  // A tracker that holds no code finds the pull request by the key in its title.
  const key = ticketKey(draft.state.ref);
  return { title: key && !title.includes(key) ? `${key}: ${title}` : title, body };
}
