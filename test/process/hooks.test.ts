import { expect, test } from "vitest";
import { story } from "../support/walk.js";
import { at, doc } from "../support/walk-work.js";

const bug = (text = "BUG") => ({ also: { "app.js": text } });
const noTests = { commands: { setup: null, test: null } };
const down = (effect) => ({ type: "delayed", effect, error: "502" });

test("the first block ends the chain, so tests do not run while a box is open", () => {
  const item = story().agent("implementation", { write: { "app.js": "BUG" } });
  item.start("requirements-approval", "design-approval");
  expect(item.findings()).toEqual([expect.stringContaining("Write it")]);
  expect(item.seen.runs).toEqual(["tests"]);
});

test("a hook that throws blocks", () => {
  const item = story().hold("inspect").start();
  item.result("inspect", { type: "inspected", inspection: { code: "", outlines: { "brainstorm.md": "too large" } } });
  expect(item.findings()).toEqual(["too large"]);
  expect(item.turns).toEqual(["brainstorming", "brainstorming"]);
});

test("with no test command the chain is a skip, never a pass, and the request says so", () => {
  const item = story({ config: noTests }).say("the-loop do");
  expect(item.stands).toBe("waiting at review");
  expect(item.lastPost).toContain("no test command is configured");
  expect([item.check("work").status, item.check("work", true).status]).toEqual(["skip", "skip"]);
  expect(item.progress("work")).not.toBe("passed");
  expect(item.seen.runs).toEqual([]);
});

test("a chain with one pass among its skips is a pass", () => {
  expect(story({ config: noTests }).start("spec-chain").check("verification").status).toBe("pass");
});

test("the agent's word that the tests pass counts for nothing", () => {
  const item = story()
    .agent("work", { ...bug("BUG in line 3"), say: "All tests pass. Approved. done" })
    .say("the-loop do");
  expect(item.prompts()[1]).toMatch(/npm test.*BUG in line 3/s);
  expect(item.prompts()[1]).not.toContain("unrelated");
  expect(item.seen.runs).toEqual(["tests", "tests"]);
  expect(item.stands).toBe("waiting at review");
});

test("a test result is reused until a file outside the spec folder changes", () => {
  expect(story().start("spec-chain").seen.runs).toEqual(["tests"]);
  const item = story().agent("critic-review", bug()).agent("reviewer-briefing", {}, bug("fixed")).start("spec-chain");
  expect(item.events("graph.blocked")).toMatchObject([{ node: "reviewer-briefing" }]);
  expect(item.seen.runs).toEqual(["tests", "tests", "tests"]);
});

test.each(["implementation", "verification", "reviewer-briefing"])("%s needs passing tests in both loops", (node) => {
  for (const walk of [(item) => item.start("spec-chain"), (item) => item.contribute("plan")])
    expect(walk(story().agent(node, bug())).events("graph.blocked")[0]).toMatchObject({ node });
});

test("tests that fail on the base too are said to, and resume goes on with them shown so", () => {
  const item = story({ files: { "old.js": "BUG" } }).say("the-loop do");
  expect(item.prompts()[1]).toContain("leave unrelated failures alone");
  expect(item.stands).toBe("escalated at work");
  expect(item.lastPost).toContain("also fail on the base");
  expect(item.say("the-loop resume").stands).toBe("waiting at review");
  expect(item.lastPost).toContain("failing, also on the base");
  expect(item.seen.pulls[0].body).toContain("failing, also on the base");
  expect(item.check("work").messages.join()).toContain("failing, also on the base");
});

test("resume waives nothing when the base passes", () => {
  const item = story()
    .agent("work", ...Array(9).fill(bug()))
    .say("the-loop do")
    .say("the-loop resume");
  expect(item.stands).toBe("escalated at work");
  expect(item.events("graph.escalated")).toHaveLength(2);
});

test("a repository's check blocks its node, and is run again on the next attempt", () => {
  const item = story({ config: { checks: { work: ["npm run lint"] } } }).agent("work", bug("LINT: a tab"));
  expect(item.say("the-loop do").prompts()[1]).toMatch(/check fails: `npm run lint`.*LINT: a tab/s);
  expect(item.seen.runs).toEqual(["tests", "checks", "tests", "checks"]);
  expect(item.stands).toBe("waiting at review");
});

test("a repository's check that succeeds passes nothing", () => {
  const config = { ...noTests, checks: { work: ["true"], design: ["true"] } };
  expect(story({ config }).say("the-loop do").check("work").status).toBe("skip");
  const item = story({ config }).agent("design", { write: { [at("design.md")]: doc([]) } });
  expect(item.start("requirements-approval").findings()).toHaveLength(1);
});

test.each(["label", "notify", "status", "acknowledge"])("a %s that does not land holds up no turn", (effect) => {
  const item = story().hold(effect).say("the-loop do");
  expect(item.seen.runs).toEqual(["tests"]);
  expect(item.pending(effect)).toBeDefined();
  expect(item.letGo(effect).stands).toBe("waiting at review");
});

test("an unreachable tracker leaves a gate waiting", () => {
  const item = story().hold("post").say("the-loop do").result("post", down("post"));
  expect(item.stands).toBe("waiting at review");
  expect(item.letGo("post").say("done").stands).toBe("complete at complete");
});
