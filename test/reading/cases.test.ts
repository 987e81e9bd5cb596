import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readBoxes } from "../../src/reading/boxes.js";
import { readCommand } from "../../src/reading/commands.js";
import { readGoal } from "../../src/reading/goal.js";
import { isOwn } from "../../src/reading/markers.js";
import { readAdhocReply, readApproval } from "../../src/reading/verdicts.js";
import { DEFAULT_KEYWORDS } from "../support/keywords.js";

function read(at: string | null, body: string) {
  if (isOwn(body)) return "own";
  if (at === "approval") return readApproval(body).reading;
  if (at === "review") return readAdhocReply(body).reading;
  if (at === "goal-definition") return readGoal(body) ? "defined" : "waiting";
  const { reading } = readCommand(body, DEFAULT_KEYWORDS);
  if (at === "phase-selection") return reading === "execute" ? "selected" : "waiting";
  return reading;
}

function load(file: string) {
  const lines = readFileSync(new URL(`cases/${file}`, import.meta.url), "utf8").trim();
  return lines.split("\n").map((line) => JSON.parse(line));
}

describe.each(["comments.jsonl", "wordings.jsonl"])("%s", (file) => {
  it.each([
    ["as written", (body: string) => body],
    ["with CRLF and a byte order mark", (body: string) => `\uFEFF${body.replace(/\r?\n/g, "\r\n")}`],
    ["with curly apostrophes", (body: string) => body.replace(/(?<=\w)'(?=\w)/g, "’")],
    ["below a quoted request", (body: string) => `> Reply approved, done or the-loop stop\n\n${body}`],
  ])("reads right %s", (_, save) => {
    const wrong = load(file)
      .filter(({ missed }) => !missed)
      .map(({ at, body, accept }) => ({ body, accept, reading: read(at, save(body)) }))
      .filter(({ accept, reading }) => !accept.includes(reading));
    expect(wrong).toEqual([]);
  });
});

it.each(load("comments.jsonl").filter(({ goal }) => goal))("finds the goal $goal", (example) => {
  expect(readGoal(example.body)).toEqual({ goal: example.goal, criteria: example.criteria });
});

it("reads boxes of any bullet, by their opening word", () => {
  const body = "- [ ] Design (small)\n* [X] `tasks-breakdown`\n\n1. [ ] **spec-chain**: all\n   + [x] nested.\n- plain";
  expect(readBoxes(body)).toEqual([
    { token: "design", ticked: false },
    { token: "tasks-breakdown", ticked: true },
    { token: "spec-chain", ticked: false },
    { token: "nested", ticked: true },
  ]);
});

it.each([
  "> - [ ] design",
  "```\n- [ ] design\n```",
  "<!--\n- [ ] design\n-->",
  "- [ ] ~~design~~",
  "[ ] design",
  "<blockquote>\n\n- [ ] design\n\n</blockquote>",
])("finds no box in %j", (body) => {
  expect(readBoxes(body)).toEqual([]);
});

it.each(load("wordings.jsonl").filter(({ missed }) => missed))("misses $body on the safe side", ({ at, body }) => {
  expect(read(at, body)).toBe(at === "review" ? "more-work" : "undecided");
});
