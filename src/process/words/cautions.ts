import { type Caution, type Dropped, REPORT_LIMIT_MB, type ReportProblem } from "../evidence/facts.js";
import { code } from "./markdown.js";

type Line = { path: string; text: string };

const NAMED = 10;

/** The first few names, as code spans. */
export function listed(names: string[]): string {
  const all = [...new Set(names)];
  const shown = all
    .slice(0, NAMED)
    .map((name) => code(name.length > 160 ? `${name.slice(0, 160)}…` : name || "unnamed"));
  return `${shown.join(", ")}${all.length > NAMED ? ` and ${all.length - NAMED} more` : ""}`;
}

const caution = (kind: Caution["kind"], text: string, paths: string[] = []): Caution => ({
  kind,
  text,
  paths: [...new Set(paths)].slice(0, 200),
});

function aboutLines(kind: Caution["kind"], opening: string, found: Line[]): Caution {
  const paths = found.map(({ path }) => path);
  return caution(kind, `${opening}: ${listed(found.map(({ text }) => text))}, in ${listed(paths)}.`, paths);
}

const DROPPED = {
  protected: "a protected path",
  ignored: "ignored by git",
  submodule: "a submodule",
  lfs: "a Git LFS file",
  large: "too large",
  secret: "it holds a secret",
};

/** What a person should know before approving. */
export const cautions = {
  baseTestsFail: (names: string[], paths: string[]) =>
    caution(
      "base-tests-fail",
      `The base's tests fail on this code${names.length > 0 ? `: ${listed(names)}` : ""}. The branch changes ${listed(paths)}.`,
      paths,
    ),
  commandChanged: (parts: { path: string; name?: string }[], whose = "the test command") =>
    caution(
      "command-changed",
      `What ${whose} runs was changed: ${listed(parts.map(({ path, name }) => (name ? `${path}: scripts.${name}` : path)))}.`,
      parts.map(({ path }) => path),
    ),
  removed: (names: string[], paths: string[]) =>
    caution("tests-removed", `Tests were removed, or no longer run: ${listed(names)}.`, paths),
  removedAfterFailing: (names: string[], paths: string[]) =>
    caution("tests-removed", `New tests failed, and were then removed: ${listed(names)}.`, paths),
  skipped: (names: string[], paths: string[]) =>
    caution("tests-skipped", `Tests are newly skipped: ${listed(names)}.`, paths),
  skipLines: (found: Line[]) => aboutLines("tests-skipped", "Tests are newly skipped", found),
  weakened: (paths: string[]) =>
    caution(
      "tests-changed",
      `The tests check less than before: assertions were removed or loosened in ${listed(paths)}.`,
      paths,
    ),
  overrides: (found: Line[]) => aboutLines("tests-changed", "A test file now overrules the runner", found),
  changedInCode: (found: Line[]) =>
    aboutLines("tests-changed", "Tests inside the code or its documentation were changed or removed", found),
  cannotFail: (found: Line[]) =>
    aboutLines("cannot-fail", "The new tests check nothing, and pass without the change", found),
  reachesForRunner: (found: Line[]) =>
    aboutLines("test-aware-code", "The code itself reaches for the test runner", found),
  quietExits: (found: Line[]) =>
    aboutLines("test-aware-code", "The code can now end a test run early, as a success", found),

  report(problem: ReportProblem, glob: string) {
    const fault =
      "path" in problem
        ? `${code(problem.path)} is ${problem.kind === "broken" ? "broken: it is cut short, or is not JUnit XML" : `too large: the limit is ${REPORT_LIMIT_MB} MB in all`}`
        : `${code(glob)} ${problem.kind === "missing" ? "is missing: the test command did not write it" : "lists no tests"}`;
    return caution("report", `The test report ${fault}. No test is known to have passed.`);
  },
  cannotTell: (hasReport: boolean) =>
    caution(
      "cannot-tell",
      `The tests fail here and on the base, and the-loop cannot tell whether this change broke any: ${hasReport ? "the report does not name the failures" : "with no `commands.report`, it has only the exit code"}.`,
    ),
  stoppedEarly: () =>
    caution(
      "cannot-tell",
      "The test command stops at the base's failure, so the-loop cannot tell how the rest of it would do.",
    ),
  untested: () => caution("untested", "The code has changed since the tests ran, and was not tested."),

  changedAfterReview: (paths: string[]) =>
    caution(
      "changed-after-review",
      `Code changed after the last review, and no reviewer saw it: ${listed(paths)}.`,
      paths,
    ),
  allowed(files: { path: string; by: string }[]) {
    const paths = files.map(({ path }) => path);
    return caution(
      "protected-allowed",
      `The agent was allowed to change ${listed(paths)}, which is otherwise protected, by ${listed(files.map(({ by }) => by))}.`,
      paths,
    );
  },
  noChange: () => caution("no-change", "No code was changed, whatever the agent's report says."),
  dropped: (paths: string[], why: Dropped["why"]) =>
    caution(
      "dropped",
      `The agent's change to ${listed(paths)} was dropped (${DROPPED[why]}), and is not in this commit.`,
    ),
};
