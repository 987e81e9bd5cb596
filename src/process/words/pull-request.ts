import { titleOf, withoutClosingKeywords } from "../../reading/inert.js";
import { OWN_MARKER } from "../../reading/markers.js";
import type { StepDraft } from "../step-draft.js";
import { account } from "./account.js";
import { paragraphs, quotation, short } from "./markdown.js";

const told = (report: string) => quotation(withoutClosingKeywords(report), 28_000);

export function pullRequestText(draft: StepDraft, isDraft: boolean): { title: string | null; body: string } {
  const { report } = draft.state.agent;
  const { briefing } = draft.state.pullRequest;
  const { ticket, stateFile, arming } = draft.state;
  const pull = draft.state.pullRequest.current;
  const latest = isDraft ? null : report;
  // A report that speaks only of its own turn needs the first one beside it.
  const first = arming?.loop?.finalReport === "last-turn" && briefing !== latest ? briefing : null;
  const link = arming?.loop?.closesTicket === false ? "Part of" : "Closes";
  const body = paragraphs(
    OWN_MARKER,
    `${link} #${draft.ref.number}`,
    first && paragraphs(told(first), "**The latest change**"),
    latest ? told(latest) : "The spec is reviewed here. The change itself follows.",
    `### the-loop's record, at ${short(draft.tip.commit)}`,
    withoutClosingKeywords(account(draft)),
    !isDraft &&
      !draft.isRelay &&
      `Review or comment here, or on #${draft.ref.number}. A merge by an authorized person counts as approval.`,
  );
  return {
    title: pull && !pull.draft ? null : titleOf(first ?? latest ?? ticket?.title ?? "", stateFile.workItem),
    body,
  };
}
