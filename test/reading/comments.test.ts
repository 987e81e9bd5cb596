import { describe, expect, it } from "vitest";
import { isAuthorized } from "../../src/reading/authors.js";
import { keywordFor, readCommand } from "../../src/reading/commands.js";
import { readGoal } from "../../src/reading/goal.js";
import { isOwn, OWN_MARKER } from "../../src/reading/markers.js";
import { hasQuestion } from "../../src/reading/question.js";
import { readApproval } from "../../src/reading/verdicts.js";
import { DEFAULT_KEYWORDS } from "../support/keywords.js";

describe("whose comment it is", () => {
  it.each([
    [`${OWN_MARKER}\nhello`, true],
    [`hello ${OWN_MARKER}`, true],
    [`hello\n\n${OWN_MARKER}`, true],
    [`> ${OWN_MARKER}\n\nhello`, false],
    [`\`${OWN_MARKER}\``, false],
    [`\`\`\`\n${OWN_MARKER}\n\`\`\``, false],
    [`<blockquote>${OWN_MARKER}</blockquote>`, false],
    [`done\n\nFrom: bot\nSent: today\n\n${OWN_MARKER}`, false],
  ])("%j is own: %s", (body, own) => expect(isOwn(body)).toBe(own));

  it.each([
    ["Alice", ["@alice"], true],
    ["alice", ["GitHub:@Alice"], true],
    ["alice", ["gitea:alice"], false],
    ["alice", [], false],
    ["alice2", ["alice"], false],
    ["\u212Aim", ["kim"], false],
    ["", [""], false],
    [null, ["alice"], false],
  ])("%j on GitHub with %j is authorized: %s", (author, users, authorized) => {
    expect(isAuthorized(author, "github", users)).toBe(authorized);
  });
});

describe("commands", () => {
  it.each([
    ["the-loop do", ""],
    ["Ok, please @the-loop do! 🚀", ""],
    ["(the-loop do)", ""],
    ["`the-loop do`", ""],
    ["`the-loop do Fix it`", "Fix it"],
    ["the-loop do: Rename `a` to B", "Rename `a` to B"],
    ["the-loop do .gitignore cleanup", ".gitignore cleanup"],
    ["The link is dead.\n\nplease the-loop do", "The link is dead."],
  ])("%j leaves %j", (body, rest) => {
    expect(readCommand(body, DEFAULT_KEYWORDS)).toMatchObject({ reading: "do", rest });
  });

  it("follows the configured keywords", () => {
    const keywords = { ...DEFAULT_KEYWORDS, start: "/go", resume: "/go on", do: "c++ (now)", stop: "" };
    const readings = ["/go", "/GO on", "c++ (now)", "the-loop start", "the-loop stop"].map(
      (body) => readCommand(body, keywords).reading,
    );
    expect(readings).toEqual(["start", "resume", "do", "none", "none"]);
  });

  it("cannot switch execute off", () => {
    const keywords = { ...DEFAULT_KEYWORDS, execute: " " };
    expect(keywordFor(keywords, "execute")).toBe("the-loop execute");
    expect(readCommand("the-loop execute", keywords).reading).toBe("execute");
  });

  it("names the commands of a mention and a refusal", () => {
    expect(readCommand("Why the-loop pause", DEFAULT_KEYWORDS)).toMatchObject({ command: "pause" });
    expect(readCommand("the-loop do, the-loop stop", DEFAULT_KEYWORDS)).toMatchObject({
      commands: ["do", "stop"],
    });
  });
});

it("says which word kept an approval from counting", () => {
  expect(readApproval("Approved. Wait for Bob.").why).toContain('"wait"');
});

it("does not approve on half of a comment that is nested too deeply to read", () => {
  expect(readApproval(`LGTM\n\n${"- ".repeat(60)}x\n\nbut wait`).reading).toBe("undecided");
});

describe("the goal", () => {
  it.each([
    "the-loop contribute Goal: Retry `put`\nSuccess criteria:\n* One\n* Two",
    "Goal: Retry `put` Success criteria:\n1) One\n2) Two\n\nThanks!\n\n- other",
    "**Goal**\n\nRetry\n`put`\n\n**Success criteria**\n\n- [x] One\n- [ ] Two",
    "### 🎯 GOAL:\nRetry `put`\n### Success criteria\nAll of these:\n- One\n- Two\n### Notes\n- other",
    "- Goal: Retry `put`\n- Success criteria:\n  - One\n  - Two",
    "Success criteria:\n- One\n- Two\n\nGoal: Retry `put`",
    "Goal: Retry `put`\nSuccess criteria:\n• One\n• Two\n\nSent from my iPhone",
  ])("is found in %j", (body) => {
    expect(readGoal(body)).toEqual({ goal: "Retry `put`", criteria: ["One", "Two"] });
  });

  it.each([
    "Goal:\nSuccess criteria:\n- One",
    "Goal: x\nSuccess criteria: it works",
    "Goal: x\nSuccess criteria:\n- [ ]",
    "> Goal: x\n> Success criteria:\n> - One",
  ])("is missing from %j", (body) => expect(readGoal(body)).toBeNull());
});

it.each([
  ["QUESTION: which?", true],
  ["I looked.\r\n**QUESTION:** which?", true],
  ["**QUESTION**: which?", true],
  ["My QUESTION: which?", false],
  ["> QUESTION: which?", false],
  ["```\nQUESTION: which?\n```", false],
  ["`QUESTION:` is the prefix", false],
])("the report %j has a question: %s", (report, asked) => expect(hasQuestion(report)).toBe(asked));
