import { expect, test } from "vitest";
import { readMakefile } from "../../src/reading/tests/makefile.js";
import { splitRust } from "../../src/reading/tests/rust.js";
import {
  assertions,
  declaredTests,
  emptyTests,
  failuresInOutput,
  isTautology,
  plainSkips,
  skips,
} from "../../src/reading/tests/source.js";

test("tests are found by their declarations, and not in comments", () => {
  const source = `
it.skip('rounds "up"', () => {});
// test("commented", () => {});
/*
test("blocked", () => {});
*/
const matches = /a/.test("text");
async def test_waits(self):
func (s *Suite) TestPays() {
func TestMain(m *testing.M) {
#[tokio::test]
async fn streams() {
@Test
void totals() {`;
  expect(declaredTests(source)).toEqual(['rounds "up"', "test_waits", "TestPays", "streams", "totals"]);
  expect(declaredTests(source.replaceAll("\n", "\r\n"))).toEqual(declaredTests(source));
});

test.each([
  ['test("x", () => assert.ok(true));', true],
  ["assert True", true],
  ["self.assertEqual(1, 1)", true],
  ["assert 1 == 1", true],
  ["expect(true).toBe(true);", true],
  ["assert!(true);", true],
  ["assert.ok(cart.total);", false],
  ["assert add(1, 1) == 11", false],
  ["assert.deepEqual(", false],
  ["expect(isEmpty).toBe(true);", false],
])("%s is a tautology: %s", (line, expected) => {
  expect(assertions(line).map(isTautology)).toEqual([expected]);
});

test.each([
  ['test.skip("a", () => {});', true],
  ['test("a", { skip: "later" }, () => {});', true],
  ['test("a", { skip: isWindows }, () => {});', false],
  ["@pytest.mark.xfail", true],
  ["@pytest.mark.skipif(True, reason='later')", true],
  ["@pytest.mark.skipif(sys.platform == 'win32')", false],
  ["func TestA(t *testing.T) {\n\tt.Skip()", true],
  ["if testing.Short() {\n\tt.Skip()", false],
  ["if true {\n\tt.Skip()", true],
])("%j skips whatever the machine: %s", (source, expected) => {
  expect([skips(source).length, plainSkips(source).length]).toEqual([1, Number(expected)]);
});

test("a test with no body is empty, and a callback with none is not a test", () => {
  const source =
    'test("a", () => {});\ndef test_b():\n    pass\nfunc TestC(t *testing.T) {\n}\ntest("d", () => check(() => {}));';
  expect(emptyTests(source)).toHaveLength(3);
});

test("Rust's tests are told from its code, whatever braces its strings and comments hold", () => {
  const [head, tail] = [
    "#![no_std]\nuse a::{b, c};\nfn f<'a>(x: &'a str) -> [u8; 1] { r#\"}\"#; /* } */ [b'}'] }",
    "\nfn g() {}\n",
  ];
  const tests =
    '\n/// Docs }\n#[cfg(test)]\nmod tests { #[test] fn t() { "\\"}"; } }\n#[cfg(all(test, unix))]\nmod more;';
  expect(splitRust(head + tests + tail)).toEqual({ code: head + tail, tests });
});

test("a Makefile is read as far as it bears on the target", () => {
  const makefile =
    "RUN = sh ci/run.sh\nDOCS = a.md\n.PHONY: docs\ncheck: build ; $(RUN) \\\n  fast\nbuild:\n\tcc a.c\ndocs:\n\tcat $(DOCS)\n-include local.mk\n";
  expect(readMakefile(makefile, [])).toEqual({
    lines: ["RUN = sh ci/run.sh", "check: build ", "\t$(RUN)  fast", "build:", "\tcc a.c", "-include local.mk"],
    commands: ["sh ci/run.sh  fast", "cc a.c"],
    includes: ["local.mk"],
    fileGoals: ["check"],
  });
});

test("failing tests are picked out of a runner's output", () => {
  const output =
    "not ok 2 - totals\nFAILED tests/test_a.py::test_b - assert 1\nFAIL: test_c (a.B)\nFAILED (failures=1)\n--- FAIL: TestD (0s)\nFAIL\tshop\t0.1s\ntest a::e ... FAILED";
  expect(failuresInOutput(output)).toEqual(["totals", "tests/test_a.py::test_b", "test_c (a.B)", "TestD", "a::e"]);
});
