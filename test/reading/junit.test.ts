import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readJunit } from "../../src/reading/tests/junit.js";

const sample = (runner) => readFileSync(new URL(`junit/${runner}.xml`, import.meta.url), "utf8");
const read = (xml) => readJunit(xml)?.map(({ outcome, suite, name }) => `${outcome} | ${suite} | ${name}`) ?? null;

const REPORTS = {
  node: [
    "failed |  | /shop/node/broken.test.mjs",
    'passed |  | adds <b> & "ünï"',
    "failed | cart | totals",
    "skipped | cart > empty | is free",
    "skipped | cart | later",
    "passed | parent | child",
  ],
  "node-26": [
    'passed |  | adds "x" <b>',
    "failed | cart | totals",
    "skipped | cart | free",
    "skipped | cart | later",
    "passed | parent | child",
    "failed |  | b.test.js",
  ],
  vitest: [
    "failed | broken.test.js | broken.test.js",
    'passed | cart.test.js | adds <b> & "ünï"',
    "failed | cart.test.js | cart > totals",
    "skipped | cart.test.js | cart > is free",
    "skipped | cart.test.js | cart > later",
  ],
  jest: [
    'passed | adds <b> & "ünï" | adds <b> & "ünï"',
    "failed | cart totals | cart totals",
    "skipped | cart is free | cart is free",
    // jest-junit writes a todo exactly as it writes a pass.
    "passed | cart later | cart later",
  ],
  pytest: [
    "passed | test_cart | test_adds[<b>]",
    "passed | test_cart | test_adds[a&b]",
    "failed | test_cart.TestCart | test_totals",
    "skipped | test_cart.TestCart | test_is_free",
    "skipped | test_cart | test_later",
    "failed | test_cart | test_pays",
  ],
  gotestsum: [
    "failed | shop | TestTotals",
    "skipped | shop | TestIsFree",
    "passed | shop | TestAdds/<b>",
    "passed | shop | TestAdds",
    "failed |  | (an error outside any test)",
  ],
  nextest: ["passed | shop | tests::adds", "failed | shop | tests::totals"],
  surefire: [
    "failed | shop.CartTest | pays",
    "failed | shop.CartTest | totals",
    "passed | shop.CartTest | adds",
    "passed | shop.CartTest | wobbles",
    "skipped | shop.CartTest | isFree",
  ],
};

test.each(Object.entries(REPORTS))(
  "a report of %s reads right, also with a byte order mark and CRLF",
  (runner, tests) => {
    expect(read(sample(runner))?.sort()).toEqual(tests.toSorted());
    expect(read(`\uFEFF${sample(runner).replaceAll("\n", "\r\n")}`)?.sort()).toEqual(tests.toSorted());
  },
);

test.each(Object.keys(REPORTS))("a report of %s that is cut short anywhere is no report", (runner) => {
  const whole = sample(runner).trimEnd();
  const cuts = Array.from({ length: Math.floor(whole.length / 13) }, (_, at) => whole.slice(0, at * 13));
  expect(cuts.filter((text) => readJunit(text) !== null)).toEqual([]);
});

test.each(["", "ok 1 - adds", "<html><body>502</body></html>", '{"tests": []}'])("%j is no report", (text) => {
  expect(readJunit(text)).toBeNull();
});

test("a suite that fails with no failing test is a failure", () => {
  expect(read('<testsuite name="db" errors="1"><testcase name="a"/></testsuite>')).toContain("failed |  | db");
  expect(read('<testsuite name="db"><error>no such table</error></testsuite>')).toEqual(["failed |  | db"]);
});

test("gotestsum's count of warnings fails nothing", () => {
  expect(read('<testsuites errors="2"><testsuite><testcase name="a"/></testsuite></testsuites>')).toEqual([
    "passed |  | a",
  ]);
});

test("a test's output is not read as markup, and a file's own entities are not expanded", () => {
  const output = "<system-out><![CDATA[</testcase><testcase name='b'><failure/>]]></system-out>";
  const doctype = '<!DOCTYPE x [<!ENTITY e "expanded">]>';
  expect(read(`${doctype}<testsuite><testcase name="&e;">${output}</testcase></testsuite>`)).toEqual([
    "passed |  | &e;",
  ]);
});
