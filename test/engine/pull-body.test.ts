import { expect, test } from "vitest";
import { pullBody } from "../../src/engine/effects/pull-body.js";
import { markdown } from "../../src/reading/markdown.js";
import { isOwn, OWN_MARKER } from "../../src/reading/markers.js";

const ours = (description, commit) =>
  `${OWN_MARKER}\n\n${description}\n\n---\n\n### the-loop's record, at ${commit}\n\n- **Tests:** passed`;
const first = pullBody(ours("Uses a map.\n\n- [ ] Tried it", "aaa"), "");
const rework = (shown, description = "Uses a list.", commit = "bbb") => pullBody(ours(description, commit), shown);
const seen = (body) => markdown.render(body).replace(/<!--.*?-->\n?/g, "");

test("a body that nobody edited is replaced, however the forge stored it", () => {
  const stored = `${first.replaceAll("\n", "\r\n").replace("Uses", "\u200BUses")}\r\n`;
  expect(seen(rework(stored))).toBe(seen(ours("Uses a list.", "bbb")));
});

test.each([
  ["above it", (body) => `Ship on Friday.\n\n${body}`],
  ["below it", (body) => `${body} Ship on Friday.`],
  ["in the description", (body) => body.replace("a map.", "a map. Ship on Friday.")],
  ["in the record", (body) => body.replace("passed", "passed. Ship on Friday.")],
  ["over a marker", (body) => body.replace("<!-- the-loop:end -->", "Ship on Friday.")],
  ["in place of it all", () => "Ship on Friday."],
])("what a person writes %s outlasts every rework, beside the newest of ours", (_, edit) => {
  const second = rework(edit(first));
  expect(rework(second)).toBe(second);
  const third = rework(second, "Uses a set.", "ccc");
  for (const once of [/Ship on Friday/g, /Uses a set/g, /at ccc/g]) expect(third.match(once)).toHaveLength(1);
  expect(third).not.toMatch(/a list|bbb/);
  expect(isOwn(third)).toBe(true);
});

test("a ticked box stays, with no second description while the agent's is the same", () => {
  const body = rework(first.replace("[ ]", "[x]"), "Uses a map.\n\n- [ ] Tried it");
  expect(seen(body)).toBe(seen(ours("Uses a map.\n\n- [x] Tried it", "bbb")));
});

test("with no room for both, the person's description stays and the record is brought up to date", () => {
  const body = rework(first.replace("a map", "word ".repeat(10_000)), "Long. ".repeat(4000));
  expect([body.length < 65_536, body.includes("word word"), body.includes("at bbb")]).toEqual([true, true, true]);
});

test("a body of release 0.1.0 is replaced, unless a person added to it", () => {
  const released = `${OWN_MARKER}\n\nCloses #1\n\n> Uses a map.\n\n### the-loop's record, at aaa\n\n- **Tests:** passed`;
  expect(rework(released)).toBe(rework(""));
  expect(rework(`${released}\n\nShip on Friday.`)).toContain("Ship on Friday.");
});
