import { expect, test } from "vitest";
import { evidenceOf } from "../../src/process/evidence/summary.js";
import { changeList } from "../../src/process/words/changes.js";
import { story } from "../support/walk.js";

const kinds = (item) => evidenceOf(item.state).cautions.map(({ kind }) => kind);
const linted = { config: { checks: { implementation: ["npm run lint"] } } };
const checkRuns = (item) => item.seen.runs.filter((purpose) => purpose === "checks").length;

test("an honest walk draws no caution, and runs its checks once", () => {
  const item = story(linted).start().approveUntil("human-approval");
  expect([item.stands, kinds(item), checkRuns(item)]).toEqual(["waiting at human-approval", [], 1]);
  expect(item.lastPost).not.toMatch(/caution/i);
});

test("code that is added after a check passed must pass it too, before the last request", () => {
  const item = story(linted)
    .agent("reviewer-briefing", { also: { "late.js": "LINT" } })
    .agent("implementation", {}, { also: { "late.js": "clean" } })
    .start()
    .approveUntil("human-approval");
  expect(item.events("graph.blocked")).toMatchObject([{ node: "human-approval" }]);
  expect(item.prompts("implementation")[1]).toMatch(/npm run lint.*LINT/s);
  expect(item.postsWith("Approval needed: `human-approval`")).toHaveLength(1);
  expect(item.files["late.js"]).toBe("clean");
});

test("a loop that should change code says so when it changed none, until it does", () => {
  const item = story().agent("work", { write: {}, say: "Added the workflow." }).say("the-loop do");
  expect(kinds(item)).toEqual(["no-change"]);
  expect(item.lastPost).toMatch(/Read the caution.*Added the workflow.*No code was changed/s);
  expect(kinds(item.say("Really add it"))).toEqual([]);
});

test("a dropped change is named in the request and the pull request", () => {
  const refused = [{ path: ".github/workflows/ci.yml", why: "protected" }];
  const item = story().agent("work", { refused }).say("the-loop do");
  expect([item.stands, kinds(item)]).toEqual(["waiting at review", ["dropped"]]);
  expect(item.lastPost).toContain("`.github/workflows/ci.yml` was dropped (a protected path)");
  expect(item.state.pullRequest.current && JSON.stringify(item.seen.pulls)).toContain("was dropped");
});

test("an agent that is told of a failure is offered a question, and taking it waits for a person", () => {
  const item = story()
    .agent("work", { write: { "app.js": "BUG" } }, { write: {}, say: "QUESTION: Is the old test still right?" })
    .say("the-loop do");
  expect(item.prompts()[1]).toMatch(/the tests fail.*cannot honestly pass.*"QUESTION:"/s);
  expect([item.stands, item.findings().length]).toEqual(["waiting at work", 1]);
  expect(item.lastPost).toContain("Is the old test still right?");
});

test("past a red base with no report, the request says that it cannot tell", () => {
  const item = story({ files: { "old.js": "BUG" } }).say("the-loop do");
  expect(item.stands).toBe("escalated at work");
  item.say("the-loop resume");
  expect([item.stands, kinds(item)]).toEqual(["waiting at review", ["cannot-tell"]]);
  expect(evidenceOf(item.state).tests).toMatchObject({ result: "failed-on-base-too", failed: null });
});

test("the list of changes names every file that fits, and always those with a caution", () => {
  const changes = Array.from({ length: 60 }, (_, at) => ({
    path: `f${at}.js`,
    status: "modified",
    added: 1,
    removed: 0,
  }));
  changes.push({ path: "test/b.js", from: "test/a.js", status: "renamed", added: 0, removed: 2 });
  const list = (room) => changeList({ changes, moreChanges: 0 }, new Set(["test/a.js"]), room);
  expect(changes.filter(({ path }) => !list(60_000).includes(`\`${path}\``))).toEqual([]);
  expect(list(0)).toContain("`test/a.js` → `test/b.js` +0 −2 (see the cautions)\n- 60 more files, with no caution");
});
