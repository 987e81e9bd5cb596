import { cut, inline } from "../../reading/inert.js";
import { cautionsOf } from "../evidence/summary.js";
import { hasReviewer, nodeOf } from "../loop.js";
import { declaredSkips } from "../skips.js";
import { progressOf } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import { bullets, codes, person } from "./markdown.js";
import { reviewItems } from "./reviews.js";
import { testsLine } from "./tests.js";

/** The product's own account of a walk, which goes beneath whatever the agent says of it. */

/** The cautions, and then the tests and the reviews. */
export const evidenceLines = (draft: StepDraft): string[] => [
  ...cautionsOf(draft.state).map(({ text }) => `**Caution:** ${text}`),
  testsLine(draft),
  ...reviewItems(draft.state.reviews),
];

export function account(draft: StepDraft): string {
  const { stateFile, arming } = draft.state;
  const { changedSince } = draft.state.approvals;
  const { editedStateFile } = draft.state.agent;
  const by = person(arming?.by ?? "");
  if (draft.isRelay)
    return bullets([`Armed by ${by} with the process switched off: no tests or reviews were run by the-loop`]);
  const progress = progressOf(draft.loop, draft.state);
  const forcedPast = progress.filter(({ state }) => state === "forced");
  const passed = progress.flatMap(({ node, state, note }) =>
    state === "passed" ? { ...nodeOf(draft.loop, node), note } : [],
  );
  const commands = passed.flatMap(({ run }) => run ?? []);
  const gates = passed.filter(({ gate, when }) => gate && when);
  const skippers = new Map<string, string[]>();
  for (const [id, { by, via, reason }] of declaredSkips(stateFile, draft.loop)) {
    const who = `${person(by)} (via ${via}${reason && `: ${inline(cut(reason, 300))}`})`;
    skippers.set(who, [...(skippers.get(who) ?? []), id]);
  }
  return bullets([
    ...evidenceLines(draft),
    commands.length > 0 && `**Commands passed:** ${codes(commands)}`,
    ...gates.map(({ id, note }) => `**Gate \`${id}\`:** ${person((note ?? "").replaceAll("@", ""))}`),
    `**Loop:** \`${stateFile.loop}\`, chosen by ${by}${hasReviewer(draft.loop) ? "" : ". No automated review ran"}`,
    ...[...skippers].map(([who, ids]) => `**Skipped** by ${who}: ${codes(ids)}`),
    ...stateFile.forced.map(
      ({ from, to, by, reason }) =>
        `**Forced** by ${person(by)} from \`${from}\` to \`${to}\`: ${inline(cut(reason, 300))}`,
    ),
    forcedPast.length > 0 && `**Forced past, not passed:** ${codes(forcedPast.map(({ node }) => node))}`,
    changedSince.length > 0 && `**Changed after approval:** ${codes(changedSince)}`,
    editedStateFile && "**The agent edited `graph-state.json`.** The edit was overwritten, and changed nothing",
  ]);
}
