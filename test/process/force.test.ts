import { expect, test } from "vitest";
import { story } from "../support/walk.js";

test("a force moves the pointer, posts one audit comment, and shows the nodes that it passed as forced", () => {
  const item = story().start().hold("turn").force("test-planning");
  expect(item.stands).toBe("working at test-planning");
  expect(item.postsWith("the build is down")).toEqual([
    expect.stringMatching(/olga.*requirements-approval.*test-planning/),
  ]);
  const force = { from: "requirements-approval", to: "test-planning", by: "olga", reason: "the build is down" };
  expect(item.events("graph.forced")).toMatchObject([force]);
  expect(item.state.stateFile.forced).toMatchObject([force]);
  for (const id of ["requirements-approval", "design"]) {
    expect(item.progress(id)).toBe("forced");
    expect(item.check(id)).toMatchObject({ status: "skip", forced: true });
    expect(item.check(id, true).status).not.toBe("pass");
  }
  expect(item.check("requirements-definition")).toMatchObject({ status: "pass", forced: false });
});

test("it answers no gate and waives no later check", () => {
  const item = story()
    .start("spec-chain")
    .agent("implementation", { write: { "app.js": "BUG" } })
    .force("implementation");
  expect(item.findings()).toHaveLength(1);
  expect(item.stands).toBe("waiting at human-approval");
  expect(item.force("complete").check("human-approval")).toMatchObject({ status: "skip", forced: true });
});

test("a forced node that later runs is no longer shown as forced", () => {
  const item = story().start("requirements-approval").force("human-approval");
  expect(item.lastPost).toMatch(/Forced past, not passed.*`security-review`/);
  item.force("tasks-breakdown");
  expect(item.check("security-review")).toMatchObject({ status: "pass", forced: false });
});

test("it ends a running turn, whose claim then counts for nothing", () => {
  const item = story().hold("turn").say("the-loop do").force("review").letGo("turn");
  expect([item.stands, item.turns, item.progress("work")]).toEqual(["waiting at review", [], "forced"]);
  expect(item.lastPost).toContain("not run");
});

test("it leaves a paused item paused", () => {
  const item = story().start().say("the-loop pause").force("design");
  expect(item.stands).toBe("paused at design");
  expect(item.say("the-loop resume").stands).toBe("waiting at design-approval");
});

test.each(["nowhere", "escalated", "cleanup"])("it does not go to %s", (node) => {
  const item = story().say("the-loop do").force(node);
  expect([item.stands, item.state.stateFile.forced]).toEqual(["waiting at review", []]);
  expect(item.events("graph.refused")[0].message).toContain("work, review, complete");
});
