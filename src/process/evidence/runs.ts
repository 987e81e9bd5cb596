import { OUTSIDE_ANY_TEST, readJunit, type TestCase } from "../../reading/tests/junit.js";
import { without } from "../../reading/tests/lines.js";
import type { RunResult } from "../facts.js";
import type { ReportFile, ReportProblem, TestRun } from "./facts.js";

/** Reads runs of the test command, and compares their tests by name. */

export const idOf = ({ suite, name }: TestCase): string => `${suite}\n${name}`;

/** Go names a suite by its whole import path, of which the host and the owner tell nothing. */
export const nameOf = ({ suite, name }: TestCase): string =>
  !suite || name.includes(suite) ? name : `${suite.replace(/^[\w-]+\.(com|org|net|io)\/[^/]+\//, "")}: ${name}`;

export const withOutcome = (outcome: TestCase["outcome"], run: Pick<TestRun, "tests"> | null): TestCase[] =>
  run?.tests?.filter((test) => test.outcome === outcome) ?? [];

/** `reports` is null when none is configured, or the set-up failed. */
export function readRun(result: RunResult, reports: ReportFile[] | null): TestRun {
  const read = (reports ?? []).map(({ path, text }) => ({ path, text, tests: text === null ? null : readJunit(text) }));
  const tests = read.flatMap((file) => file.tests ?? []);
  const unread = read.find((file) => !file.tests);
  let problem: ReportProblem | null = null;
  if (unread) problem = { kind: unread.text === null ? "too-large" : "broken", path: unread.path };
  else if (reports && tests.length === 0) problem = { kind: reports.length === 0 ? "missing" : "empty" };
  const isWhole = read.length > 0 && !unread;
  const ok = result.ok && withOutcome("failed", { tests }).length === 0;
  return { ...result, ok, tests: isWhole ? tests : null, problem, flaky: [] };
}

/** A run that failed, together with its repeat. A test that failed in one and passed in the other is flaky. */
export function withRepeat(first: TestRun, second: TestRun): TestRun {
  const failed = withOutcome("failed", first);
  const mended = without(failed, without(failed, withOutcome("passed", second), idOf), idOf);
  const stillFailing = new Set(withOutcome("failed", second).map(idOf));
  const flaky = mended.filter((test) => !stillFailing.has(idOf(test))).map(nameOf);
  return { ...second, flaky: second.ok && flaky.length === 0 ? [first.command] : flaky };
}

/** A runner reports a file that it cannot load, or a package that does not build, as one failing test. */
export const isLoadFailure = ({ suite, name, outcome }: TestCase): boolean =>
  outcome === "failed" &&
  (name === OUTSIDE_ANY_TEST || /\.[cm]?[jt]sx?$|^TestMain$/.test(name) || (!suite && /^[\w./]+\.\w+$/.test(name)));

/** A test's name, less the arguments or the subtest that tell its cases apart. */
const familyOf = ({ name }: TestCase): string => name.replace(/\[.*\]$|(?<=^Test\w*)\/.*/s, "");

/** The members of `tests` that `others` lacks, even under another suite, with other arguments, or as a suite of subtests. */
export function absentFrom(tests: TestCase[], others: TestCase[]): TestCase[] {
  const [lost, gained] = [without(tests, others, idOf), without(others, tests, idOf)];
  const suites = new Set(gained.flatMap(({ suite }) => suite.split(" > ")));
  return without(lost, gained, familyOf).filter(({ name }) => !suites.has(name));
}
