import { inline } from "../../reading/inert.js";
import { hasReviewer } from "../loop.js";
import { declaredSkips } from "../skips.js";
import { progressOf } from "../status.js";
import type { StepDraft } from "../step-draft.js";
import { bullets, code, codes, person, short } from "./markdown.js";

/** The product's own account of a walk, which goes beneath whatever the agent says of it. */

export function testsLine(draft: StepDraft): string {
  const tests = draft.state.tests.last;
  if (!draft.branchInfo.config.commands.test) {
    const where = `\`commands.test\` in \`.the-loop/harness-config.yaml\`${draft.isLocal ? "" : " on the base branch"}`;
    return `**Tests:** skipped, since no test command is configured (${where})`;
  }
  if (!tests) return "**Tests:** not run";
  const result = tests.ok ? "passed" : tests.baseOk === false ? "failing, also on the base" : "failing";
  const since = tests.outdated
    ? "; **the code has changed since, and was not tested**"
    : "; only the spec folder has changed since";
  const on = `${short(tests.commit)}${tests.commit === draft.tip.commit ? "" : since}`;
  return `**Tests:** ${result} (${code(tests.command)}, run by the-loop on ${on})`;
}

export function account(draft: StepDraft): string {
  const { stateFile, arming } = draft.state;
  const { changedSince } = draft.state.approvals;
  const { editedStateFile } = draft.state.agent;
  const by = person(arming?.by ?? "");
  if (draft.isRelay)
    return bullets([`Armed by ${by} with the process switched off: no tests or reviews were run by the-loop`]);
  const forcedPast = progressOf(draft.loop, draft.state).filter(({ state }) => state === "forced");
  const skippers = new Map<string, string[]>();
  for (const [id, { by, via, reason }] of declaredSkips(stateFile, draft.loop)) {
    const who = `${person(by)} (via ${via}${reason && `: ${inline(reason.slice(0, 300))}`})`;
    skippers.set(who, [...(skippers.get(who) ?? []), id]);
  }
  return bullets([
    `**Loop:** \`${stateFile.loop}\`, chosen by ${by}${hasReviewer(draft.loop) ? "" : ". No automated review ran"}`,
    testsLine(draft),
    ...[...skippers].map(([who, ids]) => `**Skipped** by ${who}: ${codes(ids)}`),
    ...stateFile.forced.map(
      ({ from, to, by, reason }) =>
        `**Forced** by ${person(by)} from \`${from}\` to \`${to}\`: ${inline(reason.slice(0, 300))}`,
    ),
    forcedPast.length > 0 && `**Forced past, not passed:** ${codes(forcedPast.map(({ node }) => node))}`,
    changedSince.length > 0 && `**Changed after approval:** ${codes(changedSince)}`,
    editedStateFile && "**The agent edited `graph-state.json`.** The edit was overwritten, and changed nothing",
  ]);
}
