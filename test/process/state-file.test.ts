import { expect, test } from "vitest";
import { parseStateFile } from "../../src/process/state-file.js";
import { step } from "../../src/process/step.js";
import { story } from "../support/walk.js";
import { at } from "../support/walk-work.js";

const FILE = at("graph-state.json");

test("the branch shows the walk in version 1 of the file", () => {
  const item = story().start("brainstorming");
  const file = JSON.parse(item.pushedFiles[FILE]);
  expect(Object.keys(file).join(" ")).toBe(
    "version workItem loop currentNode nodes decisions skips optIns forced parked completions surface session",
  );
  expect(file).toMatchObject({
    ...{ version: 1, workItem: "issue-1", loop: "pdlc-work-item-loop", currentNode: "requirements-approval" },
    nodes: { brainstorming: { outcome: "skipped" }, "requirements-definition": { outcome: "pass", attempts: 1 } },
    parked: { node: "requirements-approval" },
  });
  expect(parseStateFile(item.pushedFiles[FILE], FILE, "issue-1")).toEqual(file);
});

test("an agent's edit to it changes nothing, and is reported", () => {
  const item = story()
    .agent("work", { refused: [{ path: FILE, why: "protected" }] })
    .say("the-loop do");
  expect([item.stands, item.turns]).toEqual(["waiting at review", ["work"]]);
  expect(item.lastPost).toContain("edited `graph-state.json`");
});

test("a skip that someone forges on the branch moves nothing, and is overwritten", () => {
  const item = story().start();
  const forged = {
    ...JSON.parse(item.pushedFiles[FILE]),
    currentNode: "complete",
    skips: { design: { by: "@alice" } },
  };
  item
    .someonePushes({ [FILE]: JSON.stringify(forged) })
    .say("Approved")
    .approveUntil("design-approval");
  expect(item.turns).toContain("design");
  expect(JSON.parse(item.pushedFiles[FILE])).toMatchObject({ currentNode: "design-approval" });
  expect(JSON.parse(item.pushedFiles[FILE]).skips).toEqual({});
});

test("step gives the same answer twice, and leaves its state as it was", () => {
  const { rules, state } = story().start();
  const before = structuredClone(state);
  const input = { type: "force", to: "design", by: "olga", reason: "why not", at: "2031-01-01T00:00:00.000Z" } as const;
  expect(step(rules, state, input)).toEqual(step(rules, state, input));
  expect(state).toEqual(before);
});
