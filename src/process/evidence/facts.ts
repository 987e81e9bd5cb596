import type { TestCase } from "../../reading/tests/junit.js";
import type { FileChange, RunResult } from "../facts.js";

/** For all of a run's report files together. */
export const REPORT_LIMIT_MB = 20;

export interface ReportFile {
  path: string;
  /** Null if it is over the limit. */
  text: string | null;
}

export interface ChangedFile extends FileChange {
  status: "added" | "modified" | "deleted" | "renamed";
  /** The name that a renamed file had. */
  from?: string;
}

/** One commit with parts of another: `paths` as the other has them, or lacks them, and then `texts` written over. */
export interface Blend {
  paths: string[];
  texts: Record<string, string>;
}

export type ReportProblem = { kind: "missing" | "empty" } | { kind: "too-large" | "broken"; path: string };

/** A run of the test command. `ok` is false if its report shows a failure, whatever the exit code. */
export interface TestRun extends RunResult {
  /** Null unless there is a whole report. */
  tests: TestCase[] | null;
  problem: ReportProblem | null;
  /** What failed once and passed once: tests by name or, where no report names them, the command. */
  flaky: string[];
}

/** Worst first. */
export const CAUTION_KINDS = [
  "untested",
  "protected-allowed",
  "base-tests-fail",
  "command-changed",
  "tests-removed",
  "tests-skipped",
  "tests-changed",
  "test-aware-code",
  "cannot-tell",
  "report",
  "no-change",
  "dropped",
  "cannot-fail",
  "changed-after-review",
] as const;

export interface Caution {
  kind: (typeof CAUTION_KINDS)[number];
  /** One line of Markdown, in which every name from outside is a code span. */
  text: string;
  /** The changed files that it is about. */
  paths: string[];
}

/** What the tests showed of one commit. */
export interface TestEvidence {
  /** `excused`: every failure is one of the base's, by name. `unclear`: the base fails too, and no report tells them apart. */
  verdict: "passed" | "excused" | "failed" | "unclear";
  counts: { passed: number; failed: number; skipped: number } | null;
  /** The first of the tests that fail here and not on the base, and of those that fail on both. */
  failing: string[];
  failingOnBase: string[];
  flaky: string[];
  /** What came of the new tests on the base's code. Null with no new tests, and when they were not tried. */
  newTests: "fail" | "pass" | "unclear" | null;
  cautions: Caution[];
}

export interface Dropped {
  path: string;
  why: "protected" | "submodule" | "lfs" | "large" | "secret" | "ignored";
}

/** What came of testing a commit. `runs` lists every run that it took, in order. */
export interface Tested {
  run: RunResult;
  evidence: TestEvidence;
  runs: {
    purpose: "tests" | "repeat" | "base" | "base-tests" | "new-tests";
    commit: string;
    command: string;
    ok: boolean;
  }[];
}
