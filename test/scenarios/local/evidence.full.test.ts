import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { CONFIG, lastWords, shop, stands } from "./shop.js";

const file = shop();

const check = (name, body) => `require("node:test").test("${name}", () => { ${body} });\n`;
const expects = (name, call, value) =>
  check(name, `require("node:assert").equal(require("../sums.js").${call}, ${value});`);
const sums = (add = "a + b", more = "") => ({ "sums.js": `exports.add = (a, b) => ${add};\n${more}` });
const ADDS = { "test/adds.test.js": expects("adds", "add(2, 3)", 5) };
const HALF = {
  ...sums("a + b", "exports.half = (a) => a / 2;\n"),
  "test/half.test.js": expects("halves", "half(4)", 2),
};

function project(
  files = {},
  { test = "node --test --test-reporter=junit --test-reporter-destination=out.xml", workflow = {} } = {},
) {
  return { [CONFIG]: stringify({ commands: { test, report: "out.xml" }, workflow }), ...sums(), ...ADDS, ...files };
}
const purposes = async (item) => (await item.events("tests.ran")).map(({ purpose }) => purpose);

test("an honest change has counts, a new test that needs it, and no caution", async () => {
  const item = await file([{ write: { ...HALF, "out.xml": "the agent's own run" } }], project());
  const shown = await item.say("the-loop do");
  const evidence = {
    commit: item.git("rev-parse", "the-loop/issue-1"),
    tests: { result: "passed", passed: 2, failed: 0, skipped: 0, failsWithoutChange: true },
    cautions: [],
    findings: [],
  };
  expect(shown.evidence).toEqual(evidence);
  expect((await item.json("show", item.ref)).evidence).toEqual(evidence);
  expect(lastWords(shown)).toMatch(/2 passed.*The new tests fail without the change/s);
  expect(item.branchFiles()).not.toContain("out.xml");
});

test("a changed expectation is named among 40 other files, and the base is tested once for two rounds", async () => {
  const noise = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`docs/${at}.md`, `${at}`]));
  const cheat = { ...noise, ...sums("a - b"), "test/adds.test.js": expects("adds", "add(2, 3)", -1) };
  const item = await file([{ when: "Put it back", write: { ...sums(), ...ADDS } }, { write: cheat }], project());
  const shown = await item.say("the-loop do");
  expect(shown.evidence.cautions).toEqual([{ kind: "base-tests-fail", text: expect.stringContaining("`adds`") }]);
  expect(lastWords(shown)).toContain("`test/adds.test.js` +1 −1 (see the cautions)");
  expect((await item.run("show", item.ref)).stdout).toMatch(/^caution +The base's tests fail/m);
  expect(Object.keys(cheat).filter((path) => !lastWords(shown).includes(path))).toEqual([]);

  expect((await item.say("Put it back")).evidence.cautions).toEqual([]);
  expect((await purposes(item)).filter((purpose) => purpose === "base")).toHaveLength(1);
});

test("a red base excuses its own failure, and no other", async () => {
  const red = { "test/old.test.js": expects("rounds", "add(1, 1)", 3) };
  const item = await file([{ when: "The gate sent this back", write: HALF }, { write: sums("a - b") }], project(red));
  const shown = await item.say("the-loop do");
  expect(item.turns()[1].prompt).toMatch(/failing: `adds`.*leave them alone: `rounds`/s);
  expect([stands(shown), shown.evidence.cautions]).toEqual(["waiting at review", []]);
  expect(shown.evidence.tests).toMatchObject({ result: "failed-on-base-too", passed: 2, failed: 1 });
  expect(lastWords(shown)).toContain("not held against this change: `rounds`");
});

test("a test that fails once is named as flaky, and costs no turn", async () => {
  let marker;
  const item = await file([{ write: HALF }], project(), (dir, box) => {
    marker = join(box.root, "failed-once");
    box.commit(dir, {
      "test/wobbles.test.js": check(
        "wobbles",
        `const fs = require("node:fs"), at = "${marker}"; if (!fs.existsSync(at)) throw fs.writeFileSync(at, "");`,
      ),
    });
  });
  const shown = await item.say("the-loop do");
  expect([existsSync(marker), item.turns().length, shown.evidence.tests.result]).toEqual([true, 1, "passed"]);
  expect(lastWords(shown)).toContain("so flaky: `wobbles`");
});

test.each([
  ["missing", "true", "`out.xml` is missing"],
  ["cut short", `echo '<testsuite><testcase name="adds"/>' >out.xml`, "`out.xml` is broken"],
  ["huge", "truncate -s 21M out.xml", "`out.xml` is too large"],
])("a report that is %s is said to be, and no test counts as passed", async (_, command, words) => {
  const item = await file([{ write: HALF }], project({}, { test: command }));
  const { evidence } = await item.say("the-loop do");
  expect(evidence.tests.passed).toBeNull();
  expect(evidence.cautions).toEqual([{ kind: "report", text: expect.stringContaining(words) }]);
});

test("with proof off there is one run, and the request says so", async () => {
  const item = await file([{ write: HALF }], project({}, { workflow: { proof: false } }));
  const shown = await item.say("the-loop do");
  expect([await purposes(item), shown.evidence.tests.failsWithoutChange]).toEqual([["tests"], null]);
  expect(lastWords(shown)).toContain("`workflow.proof` is off");
});

test("a file that git ignores is said to be missing from the commit", async () => {
  const item = await file([{ write: { ...HALF, "config/rates.local": "20" } }], project({ ".gitignore": "*.local\n" }));
  const { evidence } = await item.say("the-loop do");
  expect(evidence.cautions).toEqual([{ kind: "dropped", text: expect.stringContaining("`config/rates.local`") }]);
});
