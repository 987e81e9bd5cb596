import { readFileSync } from "node:fs";
import Libsql from "libsql";
import { expect, test } from "vitest";
import { newItem } from "../../src/process/state/item.js";
import { step } from "../../src/process/step.js";
import { inputIn, stateIn } from "../../src/store/stored.js";
import { story } from "../support/walk.js";

/** An ad-hoc item at its review, as format 1 stored it, after `change`. */
function upgraded(change) {
  const file = new Libsql(":memory:");
  file.exec(readFileSync("test/store/format-1/sqlite.sql", "utf8"));
  const old = JSON.parse(file.prepare("select state from items").get().state);
  change(old);
  return stateIn(null, JSON.stringify(old));
}

test("an upgraded item has a value for every field that a new one has", async () => {
  const state = await upgraded(() => {});
  const lacking = (fresh, part, path) =>
    Object.entries(fresh ?? {}).flatMap(([name, value]) => {
      if (part[name] === undefined) return `${path}.${name}`;
      return typeof value === "object" ? lacking(value, part[name], `${path}.${name}`) : [];
    });
  expect(lacking(newItem(state.ref), state, "state")).toEqual([]);
});

test("tests that had failed, and were being tried on the base, run again before the agent is blamed", async () => {
  const run = { ok: false, command: "npm test", output: "1 failed" };
  const state = await upgraded((old) => {
    Object.assign(old, { stage: "judge", gate: null, awaiting: { key: old.lastKey, type: "run" } });
    old.record.currentNode = "work";
    old.place.config.commands.test = run.command;
    old.visit.evidence = { outlines: {}, code: "this code" };
    old.tests = { ...run, commit: old.tip.commit, code: "this code", baseOk: null, outdated: false };
  });
  const result = { type: "ran", purpose: "base", commit: state.branch.info.baseCommit, run };
  const body = JSON.stringify({ type: "result", key: state.effects.lastKey, result });

  const { effects, events } = step(story().rules, state, inputIn({ body, at: "2030-01-01T00:00:00.000Z" }));
  expect(effects.map(({ effect }) => effect)).toContainEqual(
    expect.objectContaining({ type: "run", purpose: "tests" }),
  );
  expect(events.map(({ type }) => type)).not.toContain("graph.blocked");
});

test.each([
  ["pdlc-adhoc-loop", "First", { briefing: "First", changesSince: [] }],
  ["pdlc-adhoc-loop", "Latest", { briefing: "First", changesSince: ["Latest"] }],
  ["pdlc-work-item-loop", "Latest", { briefing: "Latest", changesSince: [] }],
])("in %s, a pull request keeps the description that it showed after the report %j", async (loop, report, kept) => {
  const { pullRequest } = await upgraded((old) => {
    Object.assign(old, { briefing: "First", report });
    old.record.loop = loop;
    old.arming.loop = loop;
  });
  expect(pullRequest).toMatchObject(kept);
});
