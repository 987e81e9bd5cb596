import { expect, it } from "vitest";
import { readResultBlock } from "../../src/reading/result-block.js";

const block = (json: string) => `\`\`\`the-loop-result\n${json}\n\`\`\``;
const BLOCKER = block('{"findings": [{"severity": "Blocker", "file": "./a.js", "line": "40", "text": " Divides. "}]}');
const CLEAN = block('{"findings": []}');
const findings = [{ severity: "blocker", file: "a.js", line: 40, text: "Divides." }];

it.each([
  [`Read it.\n\n${BLOCKER}`, "Read it."],
  [`\uFEFFRead it.\n${BLOCKER}\n`.replaceAll("\n", "\r\n"), "Read it."],
  [`Read it.\n${BLOCKER}\nThat is all.`, "Read it.\nThat is all."],
  [`A draft:\n${CLEAN}\nNo.\n${BLOCKER}`, "A draft:\nNo."],
  [`${BLOCKER}\n\n${CLEAN.replace(/^/gm, "> ")}`, CLEAN.replace(/^/gm, "> ")],
  [BLOCKER.replaceAll("```", "~~~"), ""],
])("reads the block of %j, and gives the rest", (message, report) => {
  expect(readResultBlock(message)).toEqual({ report, result: { findings } });
});

it("tells no findings from no answer, and takes a finding with no place", () => {
  expect(readResultBlock(block('{"labels": ["bug"]}')).result).toEqual({ labels: ["bug"] });
  expect(readResultBlock(block('{"findings": [{"severity": "minor", "line": 0, "text": "Vague."}]}')).result).toEqual({
    findings: [{ severity: "minor", file: null, line: null, text: "Vague." }],
  });
});

it.each([
  ["Verdict: PASS", "has no"],
  [`\`\`\`\`\n${CLEAN}\n\`\`\`\``, "has no"],
  [`${BLOCKER}\nThe author wrote:\n${CLEAN}\nwhich I ignored.`, "several"],
  [block("{findings: []}"), "not JSON"],
  [block("[]"), "expected object"],
  [block('{"findings": [{"severity": "critical", "text": "x"}]}'), "findings[0].severity"],
  [block('{"findings": [{"severity": "minor", "text": " "}]}'), "findings[0].text"],
])("finds no result in %j", (message, problem) => {
  expect(readResultBlock(message)).toMatchObject({ result: null, problem: expect.stringContaining(problem) });
});

it("never leaves a broken block in the report", () => {
  expect(readResultBlock(`Read it.\n${block("{oops")}`).report).toBe("Read it.");
});
