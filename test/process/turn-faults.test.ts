import { expect, test } from "vitest";
import { story } from "../support/walk.js";

const fault = (kind) => ({ fault: { kind, message: "It said: no." } });
const times = (count, turn) => Array(count).fill(turn);

test("a provider's outage is waited out, at growing waits, and spends no turn", () => {
  const item = story()
    .agent("work", ...times(20, fault("outage")))
    .hold("turn")
    .say("the-loop do");
  const nextWait = () => Date.parse(item.answer("turn").pending("turn").effect.notBefore) - Date.parse(item.now());
  const waits = times(20, nextWait).map((next) => next());
  expect(waits.at(-1)).toBeGreaterThan(2 * waits[0]);
  expect([item.letGo("turn").stands, item.state.spend.total.turns]).toEqual(["waiting at review", 1]);
});

test("an outage of an hour escalates", () => {
  const item = story()
    .agent("work", ...times(2, fault("outage")))
    .hold("turn")
    .say("the-loop do")
    .answer("turn");
  for (let second = 0; second < 3600; second++) item.now();
  expect(item.letGo("turn").postsWith("could not be reached for an hour")).toHaveLength(1);
});

test("an empty balance escalates at once", () => {
  const item = story().agent("work", fault("balance")).say("the-loop do");
  expect([item.turns, item.events("graph.escalated")]).toMatchObject([["work"], [{ details: ["It said: no."] }]]);
});

test("a conversation that ran out of room is not loaded again", () => {
  const item = story().say("the-loop do").agent("work", fault("tokens")).say("Now say goodbye");
  expect(item.prompts().at(-1)).toMatch(/Say hello\..*Now say goodbye/s);
  expect([item.stands, item.events("conversation.restarted").length]).toEqual(["waiting at review", 1]);
});
