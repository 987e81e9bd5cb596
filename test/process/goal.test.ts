import { expect, test } from "vitest";
import { story } from "../support/walk.js";
import { GOAL } from "../support/walk-work.js";

const MARKER = "<!-- the-loop:goal-request -->";

test("a contribution waits for a goal and a criterion from an authorized person", () => {
  const item = story().say("the-loop contribute");
  expect(item.posts).toEqual([expect.stringContaining(MARKER)]);
  item.say(GOAL, { author: "mallory" }).say("Approved").say("the-loop execute").say("Goal: be faster");
  expect([item.stands, item.turns]).toEqual(["waiting at goal-definition", []]);
  expect(item.lastPost).toContain("Success criteria");

  expect(item.say(GOAL).stands).toBe("waiting at phase-selection");
  expect(item.state.stateFile.nodes["goal-definition"].outcome).toBe("defined");
  expect(item.execute().prompts()[0]).toMatch(/retry failed uploads.*a 503 is retried/s);
});

test("the arming comment may carry them, and then none is asked for", () => {
  const item = story().say(`the-loop contribute\n${GOAL}`);
  expect([item.stands, item.postsWith(MARKER)]).toEqual(["waiting at phase-selection", []]);
  expect(item.state.stateFile.decisions["goal-definition"]).toMatchObject({
    by: "@alice",
    goal: "retry failed uploads",
    criteria: ["a 503 is retried"],
  });
});

test("the ticket's own text, which anyone can write, defines no goal", () => {
  const item = story();
  item.ticket.body = GOAL;
  expect(item.say("the-loop contribute").stands).toBe("waiting at goal-definition");
});

test("the keyword may be said again with the goal", () => {
  const item = story().say("the-loop contribute").say(`the-loop contribute\n${GOAL}`);
  expect(item.stands).toBe("waiting at phase-selection");
});
