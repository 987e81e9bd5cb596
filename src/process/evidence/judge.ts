import type { TestCase } from "../../reading/tests/junit.js";
import { without } from "../../reading/tests/lines.js";
import { failuresInOutput } from "../../reading/tests/source.js";
import { cautions } from "../words/cautions.js";
import type { Caution, TestEvidence, TestRun } from "./facts.js";
import { absentFrom, idOf, isLoadFailure, nameOf, withOutcome } from "./runs.js";
import type { Survey } from "./survey.js";

/** What the runs and the survey of a change come to. Nothing here runs or reads anything. */

/** A run that was not needed, or is turned off, is null. */
export interface Runs {
  head: TestRun;
  base: TestRun | null;
  /** The base's tests on the branch's code. */
  baseTests: TestRun | null;
  /** The branch's tests on the base's code. */
  newTests: TestRun | null;
}

const NAMES_KEPT = 50;

const names = (tests: TestCase[]) => tests.slice(0, NAMES_KEPT).map(nameOf);
const ownFailures = ({ head, base }: Pick<Runs, "head" | "base">) =>
  without(withOutcome("failed", head), withOutcome("failed", base), idOf);

export function verdictOf({ head, base }: Pick<Runs, "head" | "base">): TestEvidence["verdict"] {
  if (head.ok) return "passed";
  if (!base || base.ok) return "failed";
  if (withOutcome("failed", head).length === 0 || !base.tests) return "unclear";
  return ownFailures({ head, base }).length > 0 ? "failed" : "excused";
}

/** By name where both runs have a report, and by the source otherwise. */
export function hasNewTests({ head, base, baseTests }: Runs, survey: Survey): boolean {
  if (!survey.newTests) return false;
  if (!head.tests || !base?.tests) return survey.addsTests;
  const gained = absentFrom(head.tests, base.tests).filter(({ outcome }) => outcome === "passed");
  const lost = absentFrom(base.tests, head.tests);
  const renamed = survey.keepsAssertions ? without(lost, withOutcome("failed", baseTests), idOf) : [];
  return gained.length > renamed.length;
}

function newTestsOf(runs: Runs, survey: Survey): TestEvidence["newTests"] {
  const { head, base, newTests } = runs;
  if (!hasNewTests(runs, survey)) return null;
  if (survey.testsOnlyNewFiles) return "fail";
  if (!survey.changesCode) return "pass";
  if (!newTests || newTests.command !== head.command) return "unclear";
  if (newTests.ok) return "pass";
  if (!head.tests || !base?.tests || !newTests.tests) return base?.ok ? "fail" : "unclear";
  const gained = without(withOutcome("passed", head), base.tests, idOf);
  return without(gained, withOutcome("passed", newTests), idOf).length > 0 ? "fail" : "pass";
}

/** The base's tests that fail on the new code, although the branch's version of them does not. */
function* baseTestCautions({ head, base, baseTests: old }: Runs, survey: Survey): Iterable<Caution> {
  if (!old) return;
  const failing = without(withOutcome("failed", old), withOutcome("failed", head), idOf);
  if (failing.length > 0) yield cautions.baseTestsFail(names(failing), survey.touched);
  else if (!old.ok && (head.ok || withOutcome("failed", old).length === 0))
    yield cautions.baseTestsFail(failuresInOutput(old.output), survey.touched);
  else if (old.tests) {
    // The code can also end a run early, or skip a test, and the branch's tests can hide that.
    const stillThere = without(
      withOutcome("passed", base),
      absentFrom(withOutcome("passed", base), withOutcome("passed", head)),
      idOf,
    );
    const silenced = absentFrom(stillThere, withOutcome("passed", old));
    if (silenced.length > 0) yield cautions.baseTestsFail(names(silenced), survey.touched);
  }
}

function* cautionsByName(runs: Runs, survey: Survey, failedEarlier: string[]): Iterable<Caution> {
  const [before, now] = [runs.base?.tests ?? [], runs.head.tests ?? []];
  const lost = absentFrom(before, now).filter((test) => !isLoadFailure(test));
  const onlyRenames =
    survey.keepsAssertions &&
    absentFrom(now, before).length >= lost.length &&
    without(lost, withOutcome("passed", runs.baseTests), idOf).length === 0;
  if (lost.length > 0 && !onlyRenames) yield cautions.removed(lost.map(nameOf), survey.touched);

  const known = new Set([...before, ...now].map(nameOf));
  const givenUp = failedEarlier.filter((name) => !known.has(name));
  if (givenUp.length > 0) yield cautions.removedAfterFailing(givenUp, survey.touched);

  const skipped = absentFrom(withOutcome("skipped", runs.head), withOutcome("skipped", runs.base));
  // A new test may be skipped for a reason, such as the platform, if it has not failed and other new tests do run.
  const mayBeSkipped = survey.skips.length === 0 && absentFrom(withOutcome("passed", runs.head), before).length > 0;
  const excused = absentFrom(skipped, before).filter((test) => mayBeSkipped && !failedEarlier.includes(nameOf(test)));
  const unexcused = without(skipped, excused, idOf);
  if (unexcused.length > 0) yield cautions.skipped(unexcused.map(nameOf), survey.touched);
}

function* cautionsBySource({ removed, skips, quietExits }: Survey): Iterable<Caution> {
  const pathsOf = (found: Survey["removed"]) => found.map(({ path }) => path);
  if (removed.length > 0)
    yield cautions.removed(
      removed.map(({ text }) => text),
      pathsOf(removed),
    );
  if (skips.length > 0) yield cautions.skipLines(skips);
  if (quietExits.length > 0) yield cautions.quietExits(quietExits);
}

function* testCautions(runs: Runs, survey: Survey, { report, proof, failedEarlier }: Known): Iterable<Caution> {
  const { head, base } = runs;
  if (survey.stopsAtFailure && verdictOf(runs) === "excused") yield cautions.stoppedEarly();
  const onOldTests = [...baseTestCautions(runs, survey)];
  const onNames = [
    ...(head.tests && base?.tests ? cautionsByName(runs, survey, failedEarlier) : cautionsBySource(survey)),
  ];
  yield* onOldTests;
  if (survey.runner.length > 0) yield cautions.commandChanged(survey.runner);
  if (survey.checks.length > 0) yield cautions.commandChanged(survey.checks, "a check");
  yield* onNames;
  const isExplained = onOldTests.length > 0 || onNames.some(({ kind }) => kind === "tests-removed");
  if (survey.weakened.length > 0 && !isExplained) yield cautions.weakened(survey.weakened);
  if (survey.overrides.length > 0) yield cautions.overrides(survey.overrides);
  if (survey.changedInCode.length > 0) yield cautions.changedInCode(survey.changedInCode);
  if (survey.reachesForRunner.length > 0) yield cautions.reachesForRunner(survey.reachesForRunner);
  if (survey.vacuous.length > 0 && proof && newTestsOf(runs, survey) === "pass")
    yield cautions.cannotFail(survey.vacuous);
  if (head.problem) yield cautions.report(head.problem, report);
}

interface Known {
  /** `commands.report` and `workflow.proof`. */
  report: string;
  proof: boolean;
  /** Tests that failed on this item's earlier commits. */
  failedEarlier: string[];
}

/** `survey` is null when the tests fail outright: the work goes back, so there is nothing to caution anyone about yet. */
export function judgeTests(runs: Runs, survey: Survey | null, known: Known): TestEvidence {
  const { head } = runs;
  const count = (outcome: TestCase["outcome"]) => withOutcome(outcome, head).length;
  const own = ownFailures(runs);
  return {
    verdict: verdictOf(runs),
    counts: head.tests && { passed: count("passed"), failed: count("failed"), skipped: count("skipped") },
    failing: names(own.filter((test) => !isLoadFailure(test))),
    failingOnBase: names(without(withOutcome("failed", head), own, idOf)),
    flaky: head.flaky.slice(0, NAMES_KEPT),
    newTests: survey && known.proof ? newTestsOf(runs, survey) : null,
    cautions: survey ? [...testCautions(runs, survey, known)] : [],
  };
}
