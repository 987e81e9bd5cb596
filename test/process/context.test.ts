import { expect, test } from "vitest";
import { INNER, story } from "../support/walk.js";

test("the block names the item, node, phase, status, command and surface, and holds no ticket text", () => {
  const item = story().hold("turn").start("brainstorming");
  const { context } = item;
  for (const part of ["not ticket text", "item: issue-1", "node: requirements-definition", "status: working"])
    expect(context).toContain(part);
  expect(context).toMatch(/phase: requirements-definition.*new-requirement issue-1.*this work item/s);
  expect(context).not.toMatch(/greeting|hello|alice/);
  expect(item.letGo("turn").prompts()[0]).toContain(context);
});

test("it says where the work is discussed", () => {
  const onPull = story().say("the-loop start").say("- [x] outer-loop-on-pull-request\n\nthe-loop execute");
  expect(onPull.context).toContain("this pull request");
  expect(story({ ref: INNER }).say("the-loop start").context).toContain("this pull request");
  expect(story().say("the-loop do").context).toMatch(/no spec chain.*pull request is optional/);
});

test("an item with no pointer is pending at its start node, skips unapplied, and reading changes nothing", () => {
  const item = story().skip("spec-chain");
  const before = structuredClone(item.state);
  expect(item.context).toMatch(/node: phase-selection.*status: pending.*NOT ENTERED YET/s);
  expect(item.context).toMatch(/not start a phase, write an artifact, set a label or open a pull request/);
  expect(item.context).toMatch(/not claim it, answer it for them, or start the work behind it.*speak up/s);
  expect(item.context).not.toMatch(/resume|claim with|discussed/);
  expect(item.state).toEqual(before);
});

test("an armed item is pending in the loop that was named, with no words on gates at an agent's node", () => {
  const { context } = story().hold("place").say("the-loop do");
  expect(context).toMatch(/node: work.*NOT ENTERED YET/s);
  expect(context).not.toContain("gate");
});

test("no comment is classified against a pending item", () => {
  const item = story().hold("place").say("the-loop start").execute("spec-chain").letGo("place");
  expect([item.stands, item.state.stateFile.skips]).toEqual(["waiting at phase-selection", {}]);
});

test("the block is empty if the loop cannot be read", () => {
  expect(story({ loops: [] }).context).toBe("");
});
