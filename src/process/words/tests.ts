import type { ItemState } from "../state/item.js";
import type { StepDraft } from "../step-draft.js";
import { listed } from "./cautions.js";
import { code, short } from "./markdown.js";

/** What a request says of the tests. */

export const TEST_RESULTS = {
  passed: "passed",
  failed: "failing",
  excused: "failing, also on the base",
  unclear: "failing, also on the base",
};

const NEW_TESTS = {
  fail: "The new tests fail without the change, as they should",
  pass: "**The new tests pass without the change too**, so they do not show that it works",
  unclear: "Whether the new tests fail without the change could not be told",
};

/** What there is to say besides the result, a line each. */
export function testNotes({ tests: { last }, branch }: ItemState): string[] {
  if (!last || last.outdated) return [];
  const { failing, failingOnBase, flaky, newTests } = last;
  const notes = [
    failing.length > 0 && `Failing: ${listed(failing)}`,
    failingOnBase.length > 0 && `Failing on the base too, so not held against this change: ${listed(failingOnBase)}`,
    flaky.length > 0 && `Failed once and passed when run again, so flaky: ${listed(flaky)}`,
    newTests && NEW_TESTS[newTests],
    branch.info?.config.workflow.proof === false &&
      "`workflow.proof` is off, so the base's tests were not run on this code, nor the new tests on the base",
  ];
  return notes.filter((note) => typeof note === "string");
}

export function testsLine(draft: StepDraft): string {
  const tests = draft.state.tests.last;
  if (!draft.branchInfo.config.commands.test) {
    const where = `\`commands.test\` in \`.the-loop/harness-config.yaml\`${draft.isLocal ? "" : " on the base branch"}`;
    return `**Tests:** skipped, since no test command is configured (${where})`;
  }
  if (!tests) return "**Tests:** not run";
  const since = tests.outdated
    ? "; **the code has changed since, and was not tested**"
    : "; only the spec folder has changed since";
  const on = `${short(tests.commit)}${tests.commit === draft.tip.commit ? "" : since}`;
  const counts = Object.entries(tests.counts ?? {}).filter(([outcome, count]) => count > 0 || outcome === "passed");
  const counted = counts.map(([outcome, count]) => `${count} ${outcome}`).join(", ");
  const result = `${TEST_RESULTS[tests.verdict]} (${code(tests.command)}, run by the-loop on ${on})${counted && `: ${counted}`}`;
  return [`**Tests:** ${result}`, ...testNotes(draft.state)].join("\n  - ");
}
