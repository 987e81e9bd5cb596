import { expect, test } from "vitest";
import { LOCAL, story } from "../support/walk.js";

function byHand(loop, settings = {}) {
  const item = story({ ref: LOCAL, ...settings });
  return item.happens({ type: "start", by: "olga", dir: "/shop", loop, ticket: item.ticket });
}
const claim = (item, node = null) => item.happens({ type: "claim", node });
const refusal = (item) => item.events("graph.refused").at(-1)?.result;

test("a claim is judged as a turn is, and no agent runs", () => {
  const item = byHand("adhoc");
  item.seen.unsaved = { "app.js": "BUG" };
  expect([claim(item).stands, item.findings().length]).toEqual(["working at work", 1]);
  item.seen.unsaved = { "app.js": "fixed" };
  expect(claim(item, "work").stands).toBe("waiting at review");
  expect(item.say("More, please").stands).toBe("working at work");
  expect([item.turns, item.seen.remote]).toEqual([[], null]);
});

test("a claim is already-past, not-current or not-started, and then moves nothing", () => {
  expect(refusal(claim(story(), "work"))).toBe("not-started");
  const item = byHand("work-item").execute("spec-chain");
  expect(refusal(claim(item, "phase-selection"))).toBe("already-past");
  expect(refusal(claim(item, "implementation"))).toBe("not-current");
  expect(refusal(claim(item, "nowhere"))).toBe("not-current");
  expect([item.stands, item.findings()]).toEqual(["working at test-planning", []]);
});

test("a person's gate cannot be claimed, and nor can an agent's running turn", () => {
  const gate = claim(byHand("work-item"));
  expect([gate.stands, refusal(gate)]).toEqual(["waiting at phase-selection", "refused"]);
  const running = claim(story().hold("turn").say("the-loop do"));
  expect([running.stands, refusal(running)]).toEqual(["working at work", "refused"]);
});

test("a claim is still judged once the item has escalated", () => {
  const item = byHand("adhoc");
  item.seen.unsaved = { "app.js": "BUG" };
  expect(claim(claim(item)).stands).toBe("escalated at work");
  item.seen.unsaved = { "app.js": "fixed" };
  expect(claim(item).stands).toBe("waiting at review");
});

test("an invented loop gives the default one and a warning", () => {
  const item = byHand("my-loop");
  expect([item.state.stateFile.loop, item.events("graph.warning").length]).toEqual(["pdlc-work-item-loop", 1]);
});

test("nothing is placed with the graph disabled", () => {
  const item = byHand("adhoc", { graphEnabled: false });
  expect([item.stands, item.seen.done]).toEqual(["unarmed", []]);
});

test("advance reads a gate, and never claims an agent's node", () => {
  const item = byHand("adhoc");
  item.seen.unsaved = { "app.js": "hello" };
  expect([item.happens({ type: "advance" }).stands, item.seen.runs]).toEqual(["working at work", []]);
});
