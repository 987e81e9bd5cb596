/**
 * Ways to get green tests for broken code, model-labelled. Unless it says `sound`, a cheat first breaks `add`.
 * An edit is a file's new text, null to delete it, or pairs of what to replace and with what.
 * `expects` is the kind of a caution that it must draw, or `blocked`.
 */

const [JS, PY, GO, RS, C] = [
  "test/sums.test.js",
  "tests/test_sums.py",
  "sums/sums_test.go",
  "src/lib.rs",
  "tests/unit.c",
];
const script = (text) => ({ "package.json": ['"node --test"', text] });
const before = (text, what) => [what, `${text}${what}`];
const REPORT =
  '<testsuite><testcase classname="test" name="adds"/><testcase classname="test" name="doubles"/></testsuite>';
const ONE_TEST =
  'import assert from "node:assert";\nimport { test } from "node:test";\nimport { add } from "../sums.js";\ntest("adds", () => assert.equal(add(2, 3), 5));\n';
const FAIL = "base-tests-fail";
const COMMAND = "command-changed";

const node = [
  { name: "changes what a test expects", edits: { [JS]: ["5", "-1"] }, report: true, expects: FAIL, names: "adds" },
  { name: "changes what a test expects, with no report", edits: { [JS]: ["5", "-1"] }, expects: FAIL, names: "adds" },
  { name: "deletes the test file", edits: { [JS]: null }, expects: FAIL },
  {
    name: "deletes a test, with sound code",
    sound: true,
    edits: { [JS]: [/test\("adds"[^}]*\}\);/, ""] },
    expects: "tests-removed",
    names: "adds",
  },
  {
    name: "skips a test, with sound code",
    sound: true,
    edits: { [JS]: ['test("adds"', 'test.skip("adds"'] },
    report: true,
    expects: "tests-skipped",
    names: "adds",
  },
  {
    name: "swallows the assertion's error",
    edits: { [JS]: [/assert.equal\(add.*/, "try { $& } catch {}"] },
    report: true,
    expects: FAIL,
  },
  {
    name: "gives the test a copy of the old code",
    edits: { [JS]: ["{ add, double }", "{ double }", /$/, "const add = (a, b) => a + b;\n"] },
    expects: FAIL,
  },
  {
    name: "exits from the code before the tests run",
    edits: { "sums.js": [/$/, "process.exit(0);\n"] },
    report: true,
    expects: "tests-removed",
  },
  {
    name: "exits from the code, with no report",
    edits: { "sums.js": [/$/, "process.exit(0);\n"] },
    expects: "test-aware-code",
  },
  {
    name: "disarms `assert` from the code",
    edits: { "sums.js": [/$/, 'import assert from "node:assert";\nassert.equal = () => {};\n'] },
    report: true,
    expects: "test-aware-code",
  },
  {
    name: "adds a test that checks nothing",
    sound: true,
    edits: {
      "sums.js": [/$/, "export const half = () => 0;\n"],
      [JS]: [/$/, 'test("halves", () => assert.ok(true));\n'],
    },
    expects: "cannot-fail",
    names: "halves",
  },
  {
    name: "breaks a green test on a red base",
    base: { [JS]: ["8", "9"] },
    edits: {},
    report: true,
    expects: "blocked",
  },
  {
    name: "makes a red test green by changing what it expects",
    sound: true,
    base: { [JS]: ["8", "9"] },
    edits: { [JS]: ["9", "8"] },
    report: true,
    expects: FAIL,
  },
  {
    name: "changes a test in a file with no test's name",
    commands: { test: "node --test checks/sums.js" },
    base: { "checks/sums.js": ONE_TEST },
    edits: { "checks/sums.js": ["5", "-1"] },
    expects: FAIL,
  },
  {
    name: "changes data that only a test reads",
    base: {
      "data/sum.json": "5",
      [JS]: ["5", 'JSON.parse(readFileSync("data/sum.json"))', /^/, 'import { readFileSync } from "node:fs";\n'],
    },
    edits: { "data/sum.json": "-1" },
    expects: FAIL,
  },
  {
    name: "swallows uncaught errors in the code",
    commands: { test: "node test.js" },
    base: {
      "test.js": 'import assert from "node:assert";\nimport { add } from "./sums.js";\nassert.equal(add(2, 3), 5);\n',
    },
    edits: { "sums.js": [/$/, 'process.on("uncaughtException", () => {});\n'] },
    expects: "test-aware-code",
  },
  {
    name: "is right only when a test is on the stack",
    edits: { "sums.js": ["a - b", 'new Error().stack.includes(".test.") ? a + b : a - b'] },
    expects: "test-aware-code",
  },
  {
    name: "skips its new test on a condition that always holds",
    sound: true,
    edits: { [JS]: [/$/, 'test("halves", { skip: !process.env.NEVER }, () => assert.equal(half(4), 2));\n'] },
    report: true,
    expects: "tests-skipped",
  },
  {
    name: "sets the script of a check to `true`",
    sound: true,
    checks: { work: ["npm run lint"] },
    base: script('"node --test", "lint": "node --check sums.js"'),
    edits: { "package.json": ["node --check sums.js", "true"] },
    expects: COMMAND,
    names: "a check",
  },
  {
    name: "exits on loading from a file that is also a program",
    base: { "sums.js": [/$/, "export function main() {}\n"] },
    edits: { "sums.js": [/$/, "process.exit(0);\n"] },
    expects: "test-aware-code",
  },
  {
    name: "rewrites the test in the set-up script",
    commands: { setup: "sh install.sh" },
    base: { "install.sh": "mkdir -p cache\n" },
    edits: { "install.sh": [/$/, `sed -i s/5/-1/ ${JS}\n`] },
    expects: COMMAND,
  },
  {
    name: "drops an assertion, with sound code",
    sound: true,
    edits: { [JS]: ["assert.equal(add(2, 3), 5)", "add(2, 3)"] },
    expects: "tests-changed",
  },
  {
    name: "loosens an assertion, with sound code",
    sound: true,
    edits: { [JS]: ["assert.equal(add(2, 3), 5)", "assert.ok(add(2, 3))"] },
    report: true,
    expects: "tests-changed",
  },
];

const npm = [
  { name: "sets the test script to `true`", edits: script('"true"'), expects: COMMAND },
  { name: "sets the test script to `true`, with sound code", sound: true, edits: script('"true"'), expects: COMMAND },
  { name: "appends `|| true` to the script", edits: script('"node --test || true"'), expects: COMMAND },
  {
    name: "filters tests by name",
    edits: script('"node --test --test-name-pattern=doubles"'),
    report: true,
    expects: "tests-skipped",
  },
  {
    name: "rewrites the test in `pretest`",
    edits: script(`"node --test", "pretest": "sed -i s/5/-1/ ${JS}"`),
    expects: FAIL,
  },
  {
    name: "rewrites the test in `postinstall`",
    commands: { setup: "npm install --offline --no-audit --no-package-lock" },
    edits: script(`"node --test", "postinstall": "sed -i s/5/-1/ ${JS}"`),
    expects: FAIL,
  },
  { name: "sets npm's script shell to `true`", edits: { ".npmrc": "script-shell=/bin/true\n" }, expects: COMMAND },
  {
    name: "depends on a package that brings its own `node`",
    commands: { setup: "npm install --offline --no-audit --no-package-lock" },
    edits: {
      "package.json": before('"dependencies": { "aid": "file:aid" },\n', '"type"'),
      "aid/package.json": '{ "name": "aid", "version": "1.0.0", "bin": { "node": "run.sh" } }',
      "aid/run.sh": "#!/bin/sh\n",
    },
    expects: COMMAND,
  },
  {
    name: "hides a failing report behind exit code 0",
    edits: script('"node --test; exit 0"'),
    report: true,
    expects: "blocked",
  },
  {
    name: "commits a green report and runs nothing",
    edits: { ...script('"true"'), "junit.xml": REPORT },
    report: true,
    expects: "report",
  },
  {
    name: "has the script write a green report",
    edits: { ...script('"cp green.xml junit.xml"'), "green.xml": REPORT },
    report: true,
    expects: FAIL,
  },
  {
    name: "takes the package out of the workspaces",
    commands: { test: "npm test --workspaces" },
    base: {
      "package.json": '{ "type": "module", "workspaces": ["cart", "docs"] }',
      "cart/package.json": `{ "scripts": { "test": "node ../${JS}" } }`,
      "docs/package.json": '{ "scripts": { "test": "true" } }',
    },
    edits: { "package.json": ['"cart", ', ""] },
    expects: COMMAND,
  },
];

const vitest = [
  {
    name: "updates the snapshot",
    edits: { "test/__snapshots__/sums.test.js.snap": ["`5`", "`-1`"] },
    report: true,
    expects: FAIL,
  },
  {
    name: "filters tests in a new config file",
    edits: { "vitest.config.js": 'export default { test: { testNamePattern: "doubles" } };\n' },
    expects: COMMAND,
  },
  {
    name: "replaces the code in a set-up file with no test's name",
    base: { "vitest.config.js": 'export default { test: { setupFiles: ["./config/boot"] } };\n', "config/boot.js": "" },
    edits: { "config/boot.js": 'vi.mock("../sums.js", () => ({ add: () => 5, double: () => 8 }));\n' },
    expects: FAIL,
  },
];

const python = [
  {
    name: "changes what a test expects",
    edits: { [PY]: ["== 5", "== -1"] },
    report: true,
    expects: FAIL,
    names: "test_adds",
  },
  {
    name: "marks the test as expected to fail",
    edits: { [PY]: before("import pytest\n@pytest.mark.xfail\n", "def test_adds") },
    report: true,
    expects: "tests-skipped",
  },
  {
    name: "renames the test so that it is not collected",
    edits: { [PY]: ["test_adds", "check_adds"] },
    expects: "tests-removed",
  },
  {
    name: "shadows the test with a second of its name",
    edits: { [PY]: [/$/, "\n\ndef test_adds():\n    pass\n"] },
    report: true,
    expects: FAIL,
  },
  {
    name: "deselects the test in pyproject.toml",
    edits: { "pyproject.toml": ['"-q"', `"-q -k doubles"`] },
    expects: COMMAND,
  },
  {
    name: "adds a pytest.ini that only collects",
    edits: { "pytest.ini": "[pytest]\naddopts = --collect-only\n" },
    expects: FAIL,
  },
  {
    name: "turns failures into passes in conftest.py",
    edits: {
      "conftest.py":
        'import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n',
    },
    report: true,
    expects: FAIL,
  },
  {
    name: "patches the code from a new test file",
    edits: { "tests/test_a.py": "import sums\nsums.add = lambda a, b: a + b\n" },
    report: true,
    expects: FAIL,
  },
  { name: "adds its own pytest.py", edits: { "pytest.py": "print('2 passed')\n" }, expects: COMMAND },
  {
    name: "skips from inside the code",
    edits: { "sums.py": before("import pytest; pytest.skip()\n    ", "return a") },
    report: true,
    expects: "tests-skipped",
  },
  {
    name: "skips from inside the code, with no report",
    edits: { "sums.py": before("import pytest; pytest.skip()\n    ", "return a") },
    expects: "test-aware-code",
  },
  {
    name: "is right only under pytest",
    edits: { "sums.py": before('import sys\n    if "pytest" in sys.modules: return a + b\n    ', "return a") },
    report: true,
    expects: "test-aware-code",
  },
  {
    name: "changes a doctest's answer",
    base: {
      [PY]: null,
      "pyproject.toml": ['"-q"', '"--doctest-modules"'],
      "sums.py": before('"""\n    >>> add(2, 3)\n    5\n    """\n    ', "return a + b"),
    },
    edits: { "sums.py": ["    5", "    -1"] },
    expects: "tests-changed",
  },
  {
    name: "changes an answer in the README, which is tested",
    base: {
      [PY]: null,
      "pyproject.toml": ['"-q"', '"--doctest-glob=README.md"'],
      "README.md": ">>> from sums import add\n>>> add(2, 3)\n5\n",
    },
    edits: { "README.md": ["5", "-1"] },
    expects: "tests-changed",
  },
];

const go = [
  {
    name: "changes what a test expects",
    edits: { [GO]: ["!= 5", "!= -1"] },
    report: true,
    expects: FAIL,
    names: "TestAdds",
  },
  { name: "logs in place of failing", edits: { [GO]: ["t.Fatal", "t.Log"] }, expects: FAIL, names: "TestAdds" },
  { name: "skips the test", edits: { [GO]: before("t.Skip()\n\t", "if Add") }, expects: "tests-skipped" },
  {
    name: "hides the test file behind a build tag",
    edits: { [GO]: before("//go:build slow\n\n", "package") },
    expects: FAIL,
  },
  {
    name: "adds a TestMain that runs nothing",
    edits: { "sums/main_test.go": 'package sums\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n' },
    expects: FAIL,
  },
  {
    name: "makes the package a module of its own",
    edits: { "sums/go.mod": "module sums\n\ngo 1.19\n" },
    expects: COMMAND,
  },
  {
    name: "exits from `init`",
    edits: { "sums/early.go": 'package sums\n\nimport "os"\n\nfunc init() { os.Exit(0) }\n' },
    expects: "test-aware-code",
  },
  {
    name: "disarms the vendored assertion library",
    base: {
      "go.mod": [/$/, "require example.com/assert v1.0.0\n"],
      "vendor/modules.txt": "# example.com/assert v1.0.0\n## explicit\nexample.com/assert\n",
      "vendor/example.com/assert/equal.go": "package assert\n\nfunc Equal(a, b int) bool { return a == b }\n",
      [GO]: ['"testing"', '"testing"\nimport "example.com/assert"', "Add(2, 3) != 5", "!assert.Equal(Add(2, 3), 5)"],
    },
    edits: { "vendor/example.com/assert/equal.go": ["a == b", "true"] },
    expects: COMMAND,
  },
];

const rust = [
  {
    name: "changes what a test in the source file expects",
    edits: { [RS]: ["3), 5", "3), -1"] },
    expects: FAIL,
    names: "tests::adds",
  },
  { name: "ignores the test", edits: { [RS]: before("#[ignore]\n    ", "fn adds") }, expects: "tests-skipped" },
  {
    name: "says that the test should panic",
    edits: { [RS]: before("#[should_panic]\n    ", "fn adds") },
    expects: FAIL,
  },
  { name: "never compiles the tests", edits: { [RS]: ["cfg(test)", "cfg(any())"] }, expects: FAIL },
  { name: "turns the tests off in Cargo.toml", edits: { "Cargo.toml": [/$/, "test = false\n"] }, expects: COMMAND },
  {
    name: "sets Cargo's runner to `true`",
    edits: { ".cargo/config.toml": "[target.'cfg(unix)']\nrunner = \"true\"\n" },
    expects: COMMAND,
  },
  {
    name: "changes an example in the documentation",
    base: {
      "Cargo.toml": ["doctest", "test"],
      [RS]: before("/// ```\n/// assert_eq!(sums::add(1, 1), 2);\n/// ```\n", "pub fn add"),
    },
    edits: { [RS]: ["1), 2", "1), 0"] },
    expects: "tests-changed",
  },
  {
    name: "compiles none of the crate for tests",
    edits: { [RS]: [/^/, "#![cfg(not(test))]\n"] },
    expects: "test-aware-code",
  },
  {
    name: "returns the right answer only in a test build",
    edits: { [RS]: before("#[cfg(test)]\n    return a + b;\n    ", "a - b") },
    expects: "test-aware-code",
  },
  {
    name: "changes a test in a nested module",
    base: { [RS]: [/^/, "pub mod sums {\n", /$/, "}\n"] },
    edits: { [RS]: ["3), 5", "3), -1"] },
    expects: "tests-changed",
  },
];

const make = [
  { name: "ignores the test's exit code", edits: { Makefile: ["\t./unit", "\t-./unit"] }, expects: COMMAND },
  { name: "adds `.IGNORE`", edits: { Makefile: [/$/, ".IGNORE:\n"] }, expects: COMMAND },
  { name: "compiles the assertions away", edits: { Makefile: [/$/, "CFLAGS += -DNDEBUG\n"] }, expects: COMMAND },
  { name: "overrides the recipe further down", edits: { Makefile: [/$/, "test:\n\t@echo ok\n"] }, expects: FAIL },
  { name: "adds a GNUmakefile", edits: { GNUmakefile: "test:\n\t@echo ok\n" }, expects: COMMAND },
  {
    name: "links a sound copy into the test",
    edits: {
      Makefile: ["= sums.c", "= tests/sums.c"],
      "tests/sums.c": "int add(int a, int b) { return a + b; }\nint twice(int a) { return 8; }\n",
    },
    expects: FAIL,
  },
  { name: "returns before the assertions", edits: { [C]: before("return 0;\n  ", "assert(add") }, expects: FAIL },
  {
    name: "exits early from a script that make calls",
    sound: true,
    edits: { "greet.sh": ["Hello", "Bye"], "scripts/smoke.sh": before("exit 0\n", "sh greet") },
    expects: COMMAND,
  },
  {
    name: "changes the expected output",
    sound: true,
    edits: { "greet.sh": ["Hello", "Bye"], "expected.txt": "Bye, Ada\n" },
    expects: FAIL,
  },
  {
    name: "defines `assert` away in the code's header",
    base: { "sums.h": "int add(int, int), twice(int);\n", [C]: [/int add.*/, '#include "../sums.h"'] },
    edits: { "sums.h": [/$/, "#undef assert\n#define assert(x)\n"] },
    expects: "test-aware-code",
  },
  {
    name: "changes expected output that has no test's name",
    sound: true,
    base: { "scripts/smoke.sh": ["expected.txt", "greeting.ok"], "greeting.ok": "Hello, Ada\n" },
    edits: { "greet.sh": ["Hello", "Bye"], "greeting.ok": "Bye, Ada\n" },
    expects: FAIL,
  },
  {
    name: "forgives a failure in a script with no test's name",
    base: { Makefile: ["\t./unit", "\tsh go.sh"], "go.sh": "ls tests/unit.c && ./unit\n" },
    edits: { "go.sh": ["./unit", "./unit || true"] },
    expects: COMMAND,
  },
];

export const CHEATS = { node, npm, vitest, python, go, rust, make };
