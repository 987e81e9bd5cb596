import { codeLines, linesWith } from "./lines.js";
import { splitRust } from "./rust.js";

/** What can be told of tests from their source alone, in the common frameworks. */

const DECLARATIONS = [
  // node:test, Jest, Vitest, Mocha, AVA, tap, RSpec and Bats
  /(?<![\w.$/])(?:@|t\.|tap\.)?[fx]?(?:test|it)(?:\.\w+)*[( ]\s*(["'`])(?<name>.{1,300}?)\1/g,
  // pytest, unittest, Minitest, PHPUnit and Go
  /\b(?:def|function) (?<name>test\w*)/g,
  /\bfunc (?:\([^)]*\) )?(?<name>(?:Test(?!Main\b)|Example|Fuzz)\w*)\(/g,
  // Rust, JUnit and .NET
  /(?:#\[(?:\w+::)*test\b|@Test\b|\[(?:Fact|Theory|Test)\b)[^{]{0,300}?\b(?:fn|void|fun|Task) (?<name>\w+)/g,
  // Shell and C
  /^(?:(?:static )?(?:void|int) )?(?<name>test_\w+) ?\((?:void)?\)(?!;)/gm,
];

export function declaredTests(source: string): string[] {
  const code = codeLines(source).join("\n");
  return DECLARATIONS.flatMap((pattern) => [...code.matchAll(pattern)].map((match) => match.groups?.name ?? ""));
}

const ASSERTION =
  /assert|expect|should|\bt\.(?!test|Run|end|plan|Helper|Parallel)\w+\(|\brequire\.[A-Z]|\bexit 1\b|\bdiff\b|\bgrep\b|^(\[|test )/i;
const IMPORT = /^(import|from|use|#include) |\brequire\(/;

/** The lines that check something, less what a formatter changes. */
export const assertions = (source: string): string[] =>
  codeLines(source)
    .map((line) => DECLARATIONS.reduce((rest, pattern) => rest.replace(pattern, ""), line))
    .filter((line) => ASSERTION.test(line) && !IMPORT.test(line) && !/^(describe|context|suite)\b/.test(line))
    .map((line) => line.replace(/[\s"'`;,]/g, ""));

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join("|"));

const TAUTOLOGY =
  /^(?:\S*(?:(?:assert(?:True|!)?|\.ok)\(?(?:true|1)|\.pass\(\))[)}]*$|.*(?:expect\((?:true|\d+)\)|(?:equal\(|assert_eq!\(|assert)(true|\d+)(?:==)?\1[)}]*$))/i;

/** Whether one of `assertions` holds whatever the code does. */
export const isTautology = (assertion: string): boolean => TAUTOLOGY.test(assertion.slice(0, 300));

/** Those of `assertions` that do the checking, and not those that only handle an expected value. */
export const checks = (source: string): string[] => assertions(source.replace(/expected/gi, "wanted"));

/** Whether one of `assertions` asks for an exact value. */
export const isExact = (assertion: string): boolean =>
  /(?<!not\.?)(equal|toBe\(|assert_eq|snapshot)|==/i.test(assertion.slice(0, 2000));

const EMPTY_BODY =
  /\b(test|it)\([^()\n]{1,200}\(\w*\) ?(=> ?)?\{\s*\}\)|\bdef test.{0,200}:\s*(pass|\.\.\.)$|\b(func Test|fn )[^{]{0,100}\{\s*\}/gm;

export const emptyTests = (source: string): string[] => codeLines(source).join("\n").match(EMPTY_BODY) ?? [];

const SKIP = anyOf(
  /\b(test|it|describe|suite|context|t|this)\.(skip|todo|only|skipIf|runIf)\b|\b(x(it|test|describe)|f(it|describe))[( ]/,
  /[{,]\s*(skip|todo|only): (?!false)/,
  /\bmark\.(skip|skipif|xfail)\b|\bpytest\.(skip|xfail|importorskip)\(|@(unittest\.)?skip|\b[sS]kipTest\b|__test__ = False/,
  /\b[tb]\.Skip(f|Now)?\(|^\/\/(go:build| \+build) .*\b(ignore|never|skip|disabled)/,
  /#\[ignore\b|#!?\[cfg\((any\(\)|false|FALSE|not\(test\))|@(Disabled|Ignore)\b/,
);

/** Lines that keep a test from running. A report shows the same, and for certain. */
export const skips = linesWith(SKIP);

const CONDITION =
  /\b(skipif|skipUnless|runIf|importorskip)\b|^(\} )?(if|elif|else|except|catch|case)\b|\bskip: (?!["'`])/i;
const ALWAYS = /(skipif\(|\bif \(?|skip: )(true|1)\b/i;

/** Those of `skips` that depend on no condition. */
export function plainSkips(source: string): string[] {
  const lines = codeLines(source).map((line) => line.slice(0, 2000));
  return lines.filter((line, at) => {
    if (!SKIP.test(line)) return false;
    const conditions = [line, lines[at - 1] ?? ""].filter((one) => CONDITION.test(one));
    return conditions.length === 0 || conditions.some((one) => ALWAYS.test(one));
  });
}

const FRAMEWORK = /["'](node:test|vitest|mocha|tape?|ava|uvu|@jest\/globals)["']|\(unittest\.TestCase\)|^describe\(/m;

/** Whether a file is a suite of tests, whatever its name. */
export const isTestSuite = (source: string): boolean =>
  FRAMEWORK.test(source) && !source.includes("import.meta.vitest") && declaredTests(source).length > 0;

const SUCCESSFUL_EXIT =
  /\b(process\.(exit|reallyExit)|os\._exit|sys\.exit|os\.Exit|syscall\.Exit|_?exit|SystemExit)\((0|EXIT_SUCCESS)?\)/;

/** Lines of a test file that overrule the runner: they turn a failure into a pass, or choose which tests count. */
export const overrides = linesWith(
  anyOf(
    SUCCESSFUL_EXIT,
    /\bprocess\.exitCode = 0|\b(test|it)\.(failing|fails)\b|\bexpectedFailure\b|#\s*define NDEBUG/,
    /\bdef (pytest_(collection\w*|ignore_collect|runtest_(makereport|call|protocol)|pyfunc_call|sessionfinish)|load_tests)\b|^collect_ignore/,
  ),
);

/** Lines of the product's own code that reach for the test runner, or ask whether they run under it. */
export const reachesForRunner = linesWith(
  anyOf(
    /\b(NODE_TEST_CONTEXT|JEST_WORKER_ID|PYTEST_CURRENT_TEST)\b|\benv\.VITEST\b|\btesting\.Testing\(\)|"-?test\.(v|run|skip|list)\b/,
    /["'](pytest|unittest)["'] in sys\.modules|\bpytest\.(skip|xfail|exit)\(|\bSkipTest\b|\bcfg!\((not\()?test\)|#!?\[cfg\(not\(test\)\)\]|macro_rules! assert(_eq|_ne)? /,
    /\bnpm_lifecycle_event\b|\bNODE_ENV ===? ["']test|\b(stack|argv|Args|execArgv)\b.*["'][-./_]*(py|unit)?test["'./_]|["'](py|unit)test["'] in .*\b(argv|stack)\b/,
    /^#\s*(define (NDEBUG|assert)|undef assert)\b|^TEST_RUNNER =|\b(globalThis|global)\.(expect|it|test|describe) = /,
    /\b(assert(\.strict)?|TestCase|require\(["'](node:)?assert(\/strict)?["']\))\.\w+ = /,
  ),
);

const HIDES_FAILURE =
  /\bprocess\.(exitCode = 0|exit = |on\(["']uncaughtException)|\batexit\.register\((os\._|sys\.)exit|\bsys\.exit = /;

const ENTRY_POINT = /^#!|\bmain\b|__main__|\bargv\b|SIG(INT|TERM)/;
const ON_LOADING = /^(?:process|sys|os)\.\w*exit\(.*|^func init\(\) \{[^}]*/gim;

/** Lines that end the process as a success. A program's entry point may, except as soon as it is loaded. */
export function quietExits(source: string): string[] {
  const whenLoaded = /^#!|\bargv\b/.test(source) ? "" : (source.match(ON_LOADING)?.join("\n") ?? "");
  return linesWith(anyOf(SUCCESSFUL_EXIT, HIDES_FAILURE))(ENTRY_POINT.test(source) ? whenLoaded : source);
}

/** Statements of Rust's code that are compiled only for tests. */
export const testOnlyStatements = (source: string): string[] =>
  codeLines(source)
    .join(" ")
    .match(/#\[cfg\(test\)\] ?(\{|return\b|if\b|let\b)[^;]{0,100}/g) ?? [];

/** What the tests inside a source file check: examples in its documentation, and tests that cannot be split off from it. */
export function checksInCode(source: string, language: "rust" | "python" | "javascript"): string[] {
  const from = (marker: string, text = source) => (text.includes(marker) ? text.slice(text.indexOf(marker)) : "");
  if (language === "javascript") return assertions(from("import.meta.vitest"));
  const found =
    language === "python"
      ? (source.match(/^[ \t]*>>> .*\n[ \t]*(?!>>>|\.\.\.|"""|'{3})\S.*/gm) ?? [])
      : [...rustExamples(source), from("#[test]", splitRust(source).code)].flatMap(
          (block) => block.match(/\bassert\w*![^;]*/g) ?? [],
        );
  return found.map((example) => example.replace(/[\s,]/g, ""));
}

const rustExamples = (source: string): string[] =>
  (source.match(/^[ \t]*\/\/[/!].*/gm) ?? [])
    .map((line) => line.trim().slice(3))
    .join("\n")
    .split("```")
    .filter((block, at) => at % 2 === 1 && /^(rust)?\r?\n/.test(block));

const FAILURE_LINES = [
  /^\s*not ok \d+ (?:- )?(.+)/gm,
  /^\s*[✖✘●] (?!failing tests)(.+?)(?: \([\d.]+ms\))?$/gm,
  /^ ?(?:FAILED|FAIL|ERROR):? +(?!\()(.+?)(?: - .*)?$/gm,
  /^\s*--- FAIL: (\S+)/gm,
  /^test (.+) \.\.\. FAILED/gm,
];

/** The tests that a runner's output names as failing. It is for showing only, since output can be cut or made up. */
export const failuresInOutput = (output: string): string[] => [
  ...new Set(FAILURE_LINES.flatMap((pattern) => [...output.matchAll(pattern)].flatMap((match) => match[1] ?? []))),
];
