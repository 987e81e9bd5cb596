import { posix } from "node:path";
import { jsonIn, type Project, projectAt, type Repository } from "./project.js";
import type { Suite, Tool } from "./suite.js";

/** Makes each suite's runner write a JUnit report, where it can with nothing more to install. */

/** The test command that writes a report, and the report's glob from the suite's folder. */
type Reporting = { test: string; report: string } | null;
type IsInstalled = (program: string) => boolean;
type SetUp = (test: string, project: Project, isInstalled: IsInstalled) => Promise<Reporting> | Reporting;

const FILE = "junit.xml";
const NODE_REPORTERS = `--test-reporter=spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination=${FILE}`;

const javascript: SetUp = async (test, project) => {
  const manifest = await jsonIn(project, "package.json");
  const name = /^\w+ (?:run )?([\w:]+)$/.exec(test)?.[1] ?? "";
  const expand = (script: unknown, depth = 0): string =>
    String(script ?? "").replace(/\b(?:npm run|pnpm run|yarn run) ([\w:-]+)(?=\s*($|&&))/g, (call, inner) =>
      depth < 3 ? expand(manifest?.scripts?.[inner], depth + 1) : call,
    );
  const own = String(manifest?.scripts?.[name] ?? "");
  const script = expand(own);
  if (/reporter|NODE_OPTIONS|[;|]|\bcd /.test(script)) return null;
  // Node takes no option after a file's name, so these cannot simply follow the script.
  if (script.match(/\s--test(?![\w-])/g)?.length === 1)
    return { test: `NODE_OPTIONS='${NODE_REPORTERS}' ${test}`, report: FILE };

  const withFlags = (flags: string, variables = "") => ({
    test: `${variables}${test}${test.startsWith("npm") ? " --" : ""} ${flags}`,
    report: FILE,
  });
  const last = own.split("&&").at(-1) ?? "";
  const hasJestJunit = "jest-junit" in { ...manifest?.dependencies, ...manifest?.devDependencies };
  if (/(^|\s)vitest(\s|$)/.test(last))
    return withFlags(`--reporter=default --reporter=junit --outputFile.junit=${FILE}`);
  if (/(^|\s)jest(\s|$)/.test(last) && hasJestJunit && !manifest?.["jest-junit"])
    // Without the variable, a file that cannot be loaded is left out of the report.
    return withFlags("--reporters=default --reporters=jest-junit", "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true ");
  return null;
};

const python: SetUp = (test) =>
  test.endsWith("-m pytest") ? { test: `${test} --junitxml=${FILE}`, report: FILE } : null;

const cargo: SetUp = async (test, project, isInstalled) => {
  const settings = await project.text(".config/nextest.toml");
  const [, profile, file] = /^\[profile\.([\w-]+)\.junit\][^[]*?^path\s*=\s*["']([\w.-]+)["']/m.exec(settings) ?? [];
  if (!file || !isInstalled("cargo-nextest")) return null;
  const scope = test.slice("cargo test".length);
  // nextest does not run the examples in a library's documentation.
  const doctests = project.files.some((path) => /(^|\/)src\/lib\.rs$/.test(path)) ? `cargo test --doc${scope} && ` : "";
  return {
    test: `${doctests}cargo nextest run${scope} --profile ${profile} --no-fail-fast`,
    report: `target/nextest/${profile}/${file}`,
  };
};

const SET_UPS: Partial<Record<Tool, SetUp>> = {
  npm: javascript,
  pnpm: javascript,
  yarn: javascript,
  pip: python,
  uv: python,
  poetry: python,
  cargo,
  go: (_, __, isInstalled) =>
    isInstalled("gotestsum") ? { test: `gotestsum --junitfile ${FILE} -- ./...`, report: FILE } : null,
  maven: (test) => ({ test, report: "**/target/surefire-reports/TEST-*.xml" }),
  gradle: (test) => ({ test, report: "**/build/test-results/**/TEST-*.xml" }),
  composer: (test) => (/phpunit$|pest$/.test(test) ? { test: `${test} --log-junit ${FILE}`, report: FILE } : null),
};

/** All the suites or none, since a report is taken to list every test there is. */
export async function withReports(suites: Suite[], repository: Repository, isInstalled: IsInstalled) {
  const reporting: Suite[] = [];
  const globs = new Set<string>();
  for (const suite of suites) {
    const found =
      suite.test && (await SET_UPS[suite.tool]?.(suite.test, projectAt(repository, suite.dir), isInstalled));
    const glob = found && posix.join(suite.dir.replace(/[^\w/.@-]/g, "\\$&"), found.report);
    if (suite.test && (!glob || globs.has(glob))) return { suites };
    if (glob) globs.add(glob);
    reporting.push(found ? { ...suite, test: found.test } : suite);
  }
  return { suites: reporting, report: globs.size > 1 ? `{${[...globs].join(",")}}` : [...globs][0] };
}
