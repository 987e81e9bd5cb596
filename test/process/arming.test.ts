import { expect, test } from "vitest";
import { story } from "../support/walk.js";

const close = (item) => item.happens({ type: "ticket", open: false });

test.each([
  ["stopped", (item) => item.say("the-loop stop")],
  ["complete", (item) => item.say("done")],
  ["closed", close],
])("arming a %s item starts a new walk from the ticket as it stands, and names the old one", (status, end) => {
  const item = end(story().say("the-loop do"));
  expect(item.stands).toContain(status);
  item.ticket.body = "Say goodbye.";
  expect(item.say("the-loop start").stands).toBe("waiting at phase-selection");
  expect(item.state.stateFile.decisions.arming.replaces.loop).toBe("pdlc-adhoc-loop");
  expect(Object.keys(item.state.stateFile.nodes)).toEqual(["phase-selection"]);
  expect(item.execute().prompts("brainstorming")[0]).toContain("Say goodbye.");
});

test("a new walk inherits no skip", () => {
  const item = story().start("spec-chain").say("the-loop stop").start();
  expect(item.stands).toBe("waiting at requirements-approval");
});

test("naming another loop changes it while no agent has run", () => {
  const item = story().say("the-loop start").say("the-loop do");
  expect([item.stands, item.state.stateFile.loop]).toEqual(["waiting at review", "pdlc-adhoc-loop"]);
});

test("once an agent has run, the item stays in its loop and says why", () => {
  const item = story().start().say("the-loop do");
  expect(item.stands).toBe("waiting at requirements-approval");
  expect(item.lastPost).toContain("already armed");
});

test("the-loop do on a live ad-hoc item is an ordinary reply", () => {
  const item = story().say("the-loop do").say("the-loop do the footer too");
  expect(item.events("graph.started")).toHaveLength(1);
  expect(item.prompts()[1]).toContain("the footer too");
});

test("reopening a ticket starts nothing", () => {
  const item = close(story().start()).happens({ type: "ticket", open: true }).say("Approved");
  expect(item.stands).toMatch(/^closed/);
  expect(item.turns).not.toContain("design");
});

test("only arming places an item", () => {
  const item = story().say("Please fix this").say("Approved").skip("design").force("design");
  item.happens({ type: "advance" }).happens({ type: "claim", node: null }).say("the-loop cleanup");
  expect(item.stands).toBe("unarmed");
  expect(item.seen.done).not.toContain("place");
  expect(item.events("graph.skipped")).toMatchObject([{ reason: "no-spec-dir" }, { reason: "no-spec-dir" }]);
});

test("a fault while placing is logged, and the command is not lost", () => {
  const item = story().hold("place").say("the-loop do");
  item.result("place", { type: "delayed", effect: "place", error: "no route to the host" });
  expect([item.stands, item.events("graph.link_failed").length]).toEqual(["pending", 1]);
  expect(item.letGo("place").stands).toBe("waiting at review");
});
