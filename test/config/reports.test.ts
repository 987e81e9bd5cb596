import { expect, test } from "vitest";
import { commandsOf } from "../../src/config/adopt.js";
import { detectSuites } from "../../src/config/suites/detect.js";
import { withReports } from "../../src/config/suites/reports.js";

async function commandsFor(files, installed = []) {
  const repository = {
    paths: Object.keys(files),
    read: async (paths) => Object.fromEntries(paths.map((path) => [path, files[path] ?? null])),
  };
  const { suites, report } = await withReports((await detectSuites(repository)).suites, repository, (name) =>
    installed.includes(name),
  );
  return [commandsOf(suites).test, report];
}

const manifest = (scripts, devDependencies = {}) => JSON.stringify({ scripts, devDependencies });
const node = (scripts, devDependencies?) => ({ "package.json": manifest(scripts, devDependencies) });
const GO = { "go.mod": "module shop", "a_test.go": "" };
const PYTEST = { "api/pytest.ini": "", "api/test_a.py": "" };
const NEXTEST = {
  "Cargo.toml": "[package]",
  "src/main.rs": "",
  ".config/nextest.toml": '[profile.ci.junit]\npath = "out.xml"\n',
};

test.each([
  [
    "node:test, in a script that another calls",
    node({ test: "npm run unit && tsc", unit: "c8 node --test test/" }),
    /^NODE_OPTIONS='.*=junit .*=junit\.xml' npm test$/,
    "junit.xml",
  ],
  ["Vitest", node({ test: "tsc && vitest run" }), /^npm test -- .*--outputFile\.junit=junit\.xml$/, "junit.xml"],
  [
    "Jest with jest-junit",
    node({ test: "jest" }, { "jest-junit": "16" }),
    /_ERRORS=true npm test .*=jest-junit$/,
    "junit.xml",
  ],
  ["Go with gotestsum", GO, /^gotestsum --junitfile junit\.xml -- \.\/\.\.\.$/, "junit.xml"],
  ["nextest", NEXTEST, /^cargo nextest run --profile ci --no-fail-fast$/, "target/nextest/ci/out.xml"],
  ["Maven", { "pom.xml": "", "src/test/ATest.java": "" }, /^mvn -B test$/, "**/target/surefire-reports/TEST-*.xml"],
  ["two suites", { ...GO, ...PYTEST }, /pytest --junitxml=junit\.xml/, "{junit.xml,api/junit.xml}"],
])("a report is set up for %s", async (_, files, command, report) => {
  expect(await commandsFor(files, ["gotestsum", "cargo-nextest"])).toEqual([expect.stringMatching(command), report]);
});

test.each([
  ["Jest alone", node({ test: "jest" })],
  ["a script whose last command is not the runner", node({ test: "vitest run && tsc" })],
  ["a script with a reporter of its own", node({ test: "node --test --test-reporter=dot" })],
  ["one suite of two, when the other's runner cannot write one", { ...GO, ...PYTEST }],
])("no report is set up for %s", async (_, files) => {
  expect(await commandsFor(files)).toEqual([expect.not.stringContaining("junit"), undefined]);
});
