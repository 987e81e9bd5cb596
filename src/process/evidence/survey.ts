import { codeLines, without } from "../../reading/tests/lines.js";
import { splitRust } from "../../reading/tests/rust.js";
import * as source from "../../reading/tests/source.js";
import type { RepoConfig } from "../facts.js";
import { type Change, fileName, namesOf } from "./change.js";
import type { Blend, ChangedFile } from "./facts.js";
import { isDependencyFile, isNamedAsTest, isSource } from "./paths.js";
import { type RunnerChange, runnerChange, setupsNamingTests } from "./runner.js";
import { findTests } from "./test-files.js";

/** Something in a file: a test's name, or a line. */
export interface Found {
  path: string;
  text: string;
}

/** What a change does to the tests, as far as its files tell. */
export interface Survey {
  /** The branch with the base's tests and runner. Null if the change touches neither. */
  baseTests: Blend | null;
  /** The base with the branch's tests, runner and dependencies. Null if the change touches no test. */
  newTests: Blend | null;
  /** The test files and scripts that it changes, new ones last. */
  touched: string[];
  runner: RunnerChange["changed"];
  /** The same, for the repository's `checks`. */
  checks: RunnerChange["changed"];
  /** Whether it changes anything but tests, their runner and dependencies. */
  changesCode: boolean;
  /** The test command leaves some of its work undone once a test fails. */
  stopsAtFailure: boolean;
  addsTests: boolean;
  /** It adds tests only inside source files that the base lacks. */
  testsOnlyNewFiles: boolean;
  /** The new tests, if they are empty or assert only what is always true. */
  vacuous: Found[];
  /** Every line of the base's tests that checks something is still there. */
  keepsAssertions: boolean;
  /** The files whose assertions are gone, if the tests as a whole now have fewer, or fewer exact ones. */
  weakened: string[];
  removed: Found[];
  skips: Found[];
  overrides: Found[];
  changedInCode: Found[];
  reachesForRunner: Found[];
  quietExits: Found[];
}

const FAILS_FAST = /[\s"'](-x|--exitfirst|--maxfail|--bail|--?fail-?fast)\b/;
const GOES_ON_IF_GREEN =
  /(\s--test|\b(jest|vitest|mocha|pytest|gotestsum|nextest|(npm|pnpm|yarn|run|go|cargo|make) test))(?![\w-])[^&\n]*&&/;

/** A changed source file, on the base and on the branch. It is empty where it does not exist. */
interface Versions {
  file: ChangedFile;
  before: string;
  after: string;
}

/** What `read` finds in the files before the change and not after it, or the other way round. A move is neither. */
function differences(versions: Versions[], read: (text: string, path: string) => string[]) {
  const all = (side: "before" | "after"): Found[] =>
    versions.flatMap((one) => read(one[side], one.file.path).map((text) => ({ path: one.file.path, text })));
  const [before, after] = [all("before"), all("after")];
  const textOf = ({ text }: Found) => text;
  return { lost: without(before, after, textOf), gained: without(after, before, textOf) };
}

export async function survey(change: Change, { commands, workflow, checks }: RepoConfig): Promise<Survey> {
  const isTest = await findTests(change, commands.test ?? "", workflow.testPaths);
  const runner = await runnerChange(change, commands.test ?? "", isTest);
  const runnerPaths = [...runner.restore.paths, ...Object.keys(runner.restore.texts), ...runner.kept];
  const isCode = (path: string) => !isTest(path) && !runnerPaths.includes(path) && !isDependencyFile(path);

  const settings = `${runner.text}\n${runner.text.includes("pytest") ? await pytestOptions(change) : ""}`;
  const hasDoctests = (path: string) =>
    /doctest(-glob|.*\.(md|rst|txt))/.test(settings) && /\.(md|rst|txt)$/.test(path);

  const versions: Versions[] = [];
  for (const file of change.files.filter((one) => namesOf(one).some((path) => isSource(path) || hasDoctests(path)))) {
    const [before, after] = await Promise.all([change.base.read(file.from ?? file.path), change.head.read(file.path)]);
    versions.push({ file, before: before ?? "", after: after ?? "" });
  }
  const code = versions.filter(({ file }) => namesOf(file).every(isCode));
  const programs = code.filter(({ file }) => isSource(file.path));
  const inline = rustTests(code);
  const tests = [...versions.filter(({ file }) => namesOf(file).some(isTest)).map(asRun(isTest)), ...inline.versions];

  const declared = differences(tests, (text, path) => testsIn(text, path, isTest));
  const assertions = differences(tests, source.assertions);
  const keepsAssertions = assertions.lost.length === 0;
  const onlyRenames = keepsAssertions && declared.gained.length >= declared.lost.length;
  const isVacuous =
    assertions.gained.every(({ text }) => source.isTautology(text)) &&
    assertions.gained.length + differences(tests, source.emptyTests).gained.length >= declared.gained.length;
  // A new test may need something that not every machine has.
  const gainsTests = (path: string) => declared.gained.some((found) => found.path === path);
  const growsScript = tests.some(({ before, after }) => source.declaredTests(before + after).length === 0);

  const testPaths = change.files.flatMap(namesOf).filter(isTest);
  const isNew = (path: string) => change.files.some((file) => file.path === path && file.status === "added");
  // A script that is kept may list the new tests too, so those stay with it.
  const putBack = testPaths.filter((path) => !runner.kept.includes(path) && !(runner.kept.length > 0 && isNew(path)));
  const dependencies = change.files.flatMap(namesOf).filter(isDependencyFile);
  const reportName = fileName(commands.report ?? "").replace(/.*[*?{[].*/, "");
  const namesReport = (text: string) => codeLines(text).filter((line) => reportName && line.includes(reportName));

  return {
    baseTests: unlessEmpty({
      paths: [...putBack, ...runner.restore.paths],
      texts: { ...runner.restore.texts, ...inline.onBranch },
    }),
    newTests:
      tests.length + testPaths.length === 0
        ? null
        : { paths: [...testPaths, ...runnerPaths, ...dependencies], texts: inline.onBase },
    touched: [...new Set([...testPaths, ...runnerPaths, ...inline.versions.map(({ file }) => file.path)])].sort(
      (a, b) => Number(isNew(a)) - Number(isNew(b)),
    ),
    runner: [...runner.changed, ...(await setupsNamingTests(change, commands.setup ?? ""))],
    checks: without(await changedChecks(change, checks, isTest), runner.changed, (one) => JSON.stringify(one)),
    changesCode: change.files.flatMap(namesOf).some(isCode),
    stopsAtFailure: FAILS_FAST.test(settings) || GOES_ON_IF_GREEN.test(settings),
    addsTests:
      declared.gained.length > (onlyRenames ? declared.lost.length : 0) ||
      (growsScript && keepsAssertions && assertions.gained.length > 0),
    testsOnlyNewFiles: declared.gained.length > 0 && declared.gained.every(({ path }) => isNew(path) && !isTest(path)),
    vacuous: isVacuous ? declared.gained : [],
    keepsAssertions,
    weakened: weakenedFiles(differences(tests, source.checks)),
    removed: onlyRenames ? [] : declared.lost,
    skips: differences(tests, (text, path) => (gainsTests(path) ? source.plainSkips : source.skips)(text)).gained,
    overrides: differences(tests, (text) => [...source.overrides(text), ...namesReport(text)]).gained,
    changedInCode: differences(code, (text, path) => {
      if (path.endsWith(".rs")) return source.checksInCode(text, "rust");
      return source.checksInCode(text, settings.includes("doctest") ? "python" : "javascript");
    }).lost,
    reachesForRunner: differences(programs, (text) =>
      [source.reachesForRunner, source.testOnlyStatements, namesReport].flatMap((read) => read(text)),
    ).gained,
    quietExits: differences(programs, source.quietExits).gained,
  };
}

function weakenedFiles({ lost, gained }: ReturnType<typeof differences>): string[] {
  const exact = (found: Found[]) => found.filter(({ text }) => source.isExact(text));
  const checksLess = lost.length > gained.length || exact(lost).length > exact(gained).length;
  return checksLess ? lost.map(({ path }) => path) : [];
}

async function changedChecks(change: Change, checks: RepoConfig["checks"], isTest: (path: string) => boolean) {
  const commands = Object.values(checks).flat();
  return commands.length > 0 ? (await runnerChange(change, commands.join(";"), isTest)).changed : [];
}

const unlessEmpty = (blend: Blend) => (blend.paths.length + Object.keys(blend.texts).length > 0 ? blend : null);

/** A file that is renamed so that no runner finds it is as good as deleted. */
const asRun =
  (isTest: (path: string) => boolean) =>
  (one: Versions): Versions => {
    const { from, path } = one.file;
    const isHidden =
      from &&
      (!isTest(path) || (isNamedAsTest(from) && !isNamedAsTest(path) && /\.(py|go)\b/.test(from)) || !isSource(path));
    return isHidden ? { ...one, after: "" } : one;
  };

/** A test script that declares no tests, as in shell or C, is one test by its own name. */
function testsIn(text: string, path: string, isTest: (path: string) => boolean): string[] {
  const declared = source.declaredTests(text);
  const isScript = declared.length === 0 && isTest(path) && isNamedAsTest(path) && source.assertions(text).length > 0;
  return isScript ? [fileName(path)] : declared;
}

/** The tests inside Rust's source files, and each side's code with the other side's tests. */
function rustTests(code: Versions[]) {
  const [versions, onBranch, onBase] = [[] as Versions[], {} as Blend["texts"], {} as Blend["texts"]];
  for (const { file, ...texts } of code.filter(({ file }) => file.path.endsWith(".rs"))) {
    const [before, after] = [splitRust(texts.before), splitRust(texts.after)];
    if (before.tests.trim() === after.tests.trim()) continue;
    versions.push({ file, before: before.tests, after: after.tests });
    if (texts.before && texts.after) {
      onBranch[file.path] = `${after.code}\n${before.tests}\n`;
      onBase[file.from ?? file.path] = `${before.code}\n${after.tests}\n`;
    }
  }
  return { versions, onBranch, onBase };
}

async function pytestOptions({ base }: Change): Promise<string> {
  const texts = await Promise.all(["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"].map(base.read));
  return (
    texts
      .join("\n")
      .match(/^addopts\b.*(\n[ \t].*)*/gm)
      ?.join("\n") ?? ""
  );
}
