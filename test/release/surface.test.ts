import { expect, test } from "vitest";
import { declaredSurface } from "./declared-surface.js";
import { expectKept } from "./surface.js";

const live = await declaredSurface(process.cwd());

test("no released command, flag, route, JSON field, config key, event or export is gone", () => {
  expectKept("declared", live);
});

test.each([
  "the-loop check --recompute",
  "POST /graph/skip",
  "GET /work-items/{ref} 200.comments[].own: boolean",
  "cli-config.routing.graph.enabled has true unless given",
  "event graph.parked",
  "export readComment",
])("the loss of `%s` would be seen", (lost) => {
  const without = live.filter((line) => line !== lost);
  expect(() => expectKept("declared", without)).toThrow("is still there");
});

test.each([
  "the-loop new --label <value> is required",
  "the-loop list argument 1 is required",
  "GET /events query since is required",
  "POST /graph/skip body.why is required",
])("a new demand that `%s` would be seen", (demand) => {
  expect(() => expectKept("declared", [...live, demand])).toThrow("needs more");
});
