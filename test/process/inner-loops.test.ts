import { expect, test } from "vitest";
import { INNER, story } from "../support/walk.js";
import { at, FLOOR } from "../support/walk-work.js";

const inner = () => story({ ref: INNER });

test("an inner loop walks to its approval on its own pull request, with a state file of its own", () => {
  const item = inner().say("the-loop start");
  expect([item.stands, item.turns]).toEqual(["waiting at pr-approval", FLOOR]);
  expect(item.seen.comments.at(-1).thread).toBe(7);
  expect(JSON.parse(item.files[at("pr-loops/pr-7/graph-state.json")]).loop).toBe("pdlc-pr-loop");
  expect(item.say("Changes requested").turns).toEqual([...FLOOR, ...FLOOR]);
  expect(item.say("Approved").stands).toBe("complete at complete");
});

test.each(FLOOR)("its %s can block", (node) => {
  const write = FLOOR.indexOf(node) < 2 ? { "app.js": "BUG" } : {};
  expect(inner().agent(node, { write }).say("the-loop start").events("graph.blocked")[0]).toMatchObject({ node });
});

test("nothing in it can be skipped", () => {
  expect(inner().skip(...FLOOR, "pr-approval", "spec-chain").state.stateFile.skips).toEqual({});
});

test("the outer implementation waits until every inner loop has finished", () => {
  const child = inner().say("the-loop start");
  expect(child.messages).toMatchObject([{ to: "github:acme/shop#1" }]);
  const outer = story().say("the-loop start").happens(child.messages[0].happening);
  outer.happens({ type: "inner-loop", pull: 8, finished: false }).execute("spec-chain");
  expect(outer.stands).toBe("waiting at implementation");
  expect(outer.happens(child.say("Approved").messages[1].happening).stands).toBe("waiting at implementation");
  expect(outer.happens({ type: "inner-loop", pull: 8, finished: true }).stands).toBe("waiting at human-approval");
  expect(outer.prompts("implementation")).toHaveLength(1);
});
