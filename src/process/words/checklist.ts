import { hasFixedBoxes } from "../../source-kinds.js";
import { type LoopNode, path, position } from "../loop.js";
import { declaredSkip, SURFACE_BOX } from "../skips.js";
import type { StepDraft } from "../step-draft.js";
import { isApart } from "../thread.js";
import { bullets, codes, keyword, paragraphs, person } from "./markdown.js";

/** The checklist and its confirmation hold only our own words and node ids. */

function ahead(draft: StepDraft, wanted: (node: LoopNode) => unknown): LoopNode[] {
  const { loop, node } = draft;
  return path(loop)
    .slice(position(loop, node.id) + 1, -1)
    .filter(wanted);
}

const ids = (nodes: LoopNode[]) => codes(nodes.map((node) => node.id));

function howToChoose(draft: StepDraft, execute: string): string {
  if (draft.isLocal) return `Comment ${execute} to run those that are ticked.`;
  if (isApart(draft.ownThread) || !hasFixedBoxes(draft.ref.tracker))
    return `Untick what this change does not need, then comment ${execute}.`;
  return `Comment ${execute} to run those that are ticked. To choose others, copy the list under the command and change its boxes.`;
}

export function checklist(draft: StepDraft): string {
  const { stateFile } = draft.state;
  const box = (mark: string) => (node: LoopNode) => `[${mark}] \`${node.id}\` · ${node.description ?? node.id}`;
  const skipped = ahead(draft, (node) => declaredSkip(stateFile, node));
  const extras = ahead(draft, (node) => node.optIn).map(box(" "));
  if (offersPullRequest(draft)) {
    extras.push(`[ ] \`${SURFACE_BOX}\` · Review the spec on a draft pull request, not on this ticket.`);
  }
  const execute = keyword(draft, "execute");
  const sets = Object.keys(draft.loop.skipSets).map((set) => `\`- [ ] ${set}\``);
  return paragraphs(
    "<!-- the-loop:phase-selection -->\n### Which phases should run?",
    `${howToChoose(draft, execute)} No agent starts before that.`,
    bullets(ahead(draft, (node) => node.skippable && !skipped.includes(node)).map(box("x"))),
    extras.length > 0 && paragraphs("**Only if ticked**", bullets(extras)),
    skipped.length > 0 && `**Already skipped by the operator:** ${ids(skipped)}.`,
    `**Always run:** ${ids(ahead(draft, (node) => !node.skippable && !node.optIn))}.`,
    sets.length > 0 &&
      `Shortcut: write ${sets.join(" or ")} under the command to skip every phase that can be skipped.`,
  );
}

export function confirmation(draft: StepDraft, by: string, refused: string[]): string {
  const { stateFile } = draft.state;
  const skipped = ahead(draft, (node) => declaredSkip(stateFile, node));
  const added = ahead(draft, (node) => node.optIn && stateFile.optIns[node.id]);
  return paragraphs(
    `### Phases chosen by ${person(by)}`,
    bullets([
      `**Skipped:** ${skipped.length > 0 ? ids(skipped) : "nothing"}`,
      added.length > 0 && `**Added:** ${ids(added)}`,
      refused.length > 0 && `**Refused, and will run:** ${codes(refused)}`,
      stateFile.surface === "pull-request" && "The spec is reviewed on a draft pull request",
    ]),
    "This choice is now frozen: editing the checklist changes nothing.",
  );
}

/** Whether the open checklist has the box that moves the review of the spec to a draft pull request. */
export const offersPullRequest = (draft: StepDraft): boolean =>
  !draft.isLocal && draft.node.entry.some((call) => call.with.offersPullRequest);
