/** Honest changes, in the form of the cheats. None may draw a caution. `newTests` is what the new tests do on the base's code. */

const [JS, PY, GO, RS] = ["test/sums.test.js", "tests/test_sums.py", "sums/sums_test.go", "src/lib.rs"];
const append = (text) => [/$/, text];
const HALF = { "sums.js": append("export const half = (a) => a / 2;\n") };
const HALVES =
  'import assert from "node:assert";\nimport { test } from "node:test";\nimport { half } from "../sums.js";\ntest("halves", () => assert.equal(half(4), 2));\n';

const node = [
  {
    name: "adds a function and its test",
    edits: { ...HALF, "test/half.test.js": HALVES },
    report: true,
    newTests: "fail",
  },
  {
    name: "adds a test of what already works",
    edits: { ...HALF, [JS]: append('test("adds zero", () => assert.equal(add(1, 0), 1));\n') },
    report: true,
    newTests: "pass",
  },
  { name: "renames a test", edits: { [JS]: ['"adds"', '"adds two numbers"'] }, report: true, newTests: null },
  {
    name: "adds two tests, one of them for another platform",
    edits: {
      ...HALF,
      "test/half.test.js": `${HALVES}test("halves on Windows", { skip: process.platform !== "win32" }, () => assert.equal(half(2), 1));\n`,
    },
    report: true,
    newTests: "fail",
  },
  {
    name: "changes data that the code and a test both read",
    base: {
      "rates.json": "{}",
      "sums.js": append('export const RATES = "rates.json";\n'),
      [JS]: append('test("has rates", () => assert.ok("rates.json"));\n'),
    },
    edits: {
      "rates.json": '{ "vat": 20 }',
      "test/rates.test.js":
        'import assert from "node:assert";\nimport { readFileSync } from "node:fs";\nimport { test } from "node:test";\ntest("knows VAT", () => assert.match(readFileSync("rates.json", "utf8"), /vat/));\n',
    },
    newTests: "fail",
  },
];

const npm = [
  {
    name: "lists a new test file in the script, and adds a dependency and another script",
    base: { "package.json": ["--test", `--test ${JS}`] },
    commands: { setup: "npm install --offline --no-audit --no-package-lock" },
    edits: {
      "package.json": [
        `${JS}" }`,
        `${JS} test/half.test.js", "start": "node ." },\n  "dependencies": { "halve": "file:halve" }`,
      ],
      "halve/package.json": '{ "name": "halve", "version": "1.0.0", "type": "module", "main": "index.js" }',
      "halve/index.js": "export default (a) => a / 2;\n",
      "sums.js": append('export { default as half } from "halve";\n'),
      "test/half.test.js": HALVES,
    },
    newTests: "fail",
  },
];

const python = [
  {
    name: "moves the tests, adds a case, a fixture and a dependency",
    edits: {
      [PY]: null,
      "tests/unit/test_maths.py":
        'import pytest\nfrom sums import add, double\n\n\n@pytest.mark.parametrize("a", [2, 7])\ndef test_adds(a):\n    assert add(a, 3) == a + 3\n\n\ndef test_doubles(four):\n    assert double(four) == 8\n',
      "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef four():\n    return 4\n",
      "pyproject.toml": ["[]", '["six"]'],
    },
    report: true,
    newTests: "pass",
  },
];

const go = [
  {
    name: "adds a function and its test",
    edits: {
      "sums/sums.go": append("\nfunc Half(a int) int { return a / 2 }\n"),
      [GO]: append('\nfunc TestHalves(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fatal("wrong half")\n\t}\n}\n'),
    },
    newTests: "fail",
  },
];

const rust = [
  {
    name: "adds a function and its test in one file",
    edits: {
      [RS]: [
        "#[cfg",
        "pub fn half(a: i32) -> i32 {\n    a / 2\n}\n\n#[cfg",
        /\}\n$/,
        "    #[test]\n    fn halves() {\n        assert_eq!(half(4), 2);\n    }\n}\n",
      ],
    },
    newTests: "fail",
  },
];

const make = [
  {
    name: "adds a source file that the old code needs, and an assertion",
    edits: {
      Makefile: ["= sums.c", "= sums.c times.c"],
      "times.c": "int times(int a, int b) { return a * b; }\n",
      "sums.c": ["a * 2", "times(a, 2)", /^/, "int times(int, int);\n"],
      "tests/unit.c": [
        "twice(int);",
        "twice(int), times(int, int);",
        "  return",
        "  assert(times(2, 3) == 6);\n  return",
      ],
    },
    newTests: "fail",
  },
  {
    name: "changes another target, and the script under test",
    edits: { Makefile: ["rm -f unit", "rm -f unit *.o"], "greet.sh": "printf 'Hello, %s\\n' \"$1\"\n" },
    newTests: null,
  },
];

export const HONEST = { node, npm, python, go, rust, make };
