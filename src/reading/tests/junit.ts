import { Parser } from "htmlparser2";

export interface TestCase {
  /** Its class, file or package, as the runner names it. It may be empty. */
  suite: string;
  name: string;
  outcome: "passed" | "failed" | "skipped";
}

type Attributes = Record<string, string | undefined>;

/** What node:test gives as the class of every test. Its `describe` blocks are nested suites, and it escapes quotes twice. */
const NODE_CLASS = "test";

/** The parser slows with depth, so it is stopped here. */
const DEEPEST = 100;

/** The name of a failure that a report counts and gives to no test. */
export const OUTSIDE_ANY_TEST = "(an error outside any test)";

/** The tests of a JUnit XML report. Null if the text is no such report, or is cut short. */
export function readJunit(xml: string): TestCase[] | null {
  const tests: TestCase[] = [];
  const suites: { name: string; claimsFailure: boolean; from: number }[] = [];
  let test: TestCase | null = null;
  let isTodo = false;
  let unplacedErrors = 0;
  let isReport = false;
  let depth = 0;

  function open(tag: string, { name = "", classname = "", status = "", type, failures, errors }: Attributes) {
    if (++depth > DEEPEST) parser.pause();
    if (tag === "testsuites" || tag === "testsuite") {
      isReport = true;
      if (tag === "testsuites") unplacedErrors += Number(errors) || 0;
      const claimsFailure = Number(failures) > 0 || (tag === "testsuite" && Number(errors) > 0);
      suites.push({ name: tag === "testsuite" ? name : "", claimsFailure, from: tests.length });
    } else if (tag === "testcase") {
      const suite = classname === NODE_CLASS ? suites.flatMap(({ name }) => name || []).join(" > ") : classname;
      const shown = classname === NODE_CLASS ? name.replaceAll("&quot;", '"') : name.trim();
      test = {
        suite: suite.trim(),
        name: shown,
        outcome: /^(notrun|disabled|skipped)$/.test(status) ? "skipped" : "passed",
      };
      isTodo = false;
      tests.push(test);
    } else if (tag === "failure" || tag === "error") {
      const suite = suites.at(-1);
      if (tag === "error") unplacedErrors--;
      // node:test lets a test that is marked as "todo" fail.
      if (test) test.outcome = isTodo ? "skipped" : "failed";
      else if (suite) suite.claimsFailure = true;
    } else if (tag === "skipped" && test) {
      isTodo = type === "todo";
      if (test.outcome === "passed" || isTodo) test.outcome = "skipped";
    }
  }

  function close(tag: string) {
    depth--;
    if (tag === "testcase") test = null;
    const suite = tag === "testsuites" || tag === "testsuite" ? suites.pop() : undefined;
    // A suite can fail with no test to show for it, as when it does not compile.
    if (suite?.claimsFailure && tests.slice(suite.from).every(({ outcome }) => outcome === "passed"))
      tests.push({ suite: "", name: suite.name || OUTSIDE_ANY_TEST, outcome: "failed" });
  }

  // This parser forgives what runners really write, such as control characters, and expands no entity of the file's own.
  const parser = new Parser({ onopentag: open, onclosetag: close }, { xmlMode: true });
  parser.write(xml);
  // gotestsum only counts a package that does not build. It counts warnings there too, so the count alone fails nothing.
  if (tests.some(({ outcome }) => outcome === "failed"))
    for (let count = 0; count < Math.min(unplacedErrors, 100); count++)
      tests.push({ suite: "", name: OUTSIDE_ANY_TEST, outcome: "failed" });
  return isReport && depth === 0 ? tests : null;
}
