import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { explain } from "../../src/process/explain.js";
import { DEFAULT_KEYWORDS } from "../support/keywords.js";

const rules = { loops: shippedLoops(), keywords: DEFAULT_KEYWORDS };

test.each(["comments.jsonl", "wordings.jsonl"])("every case of %s is explained right, with a reason", (file) => {
  const lines = readFileSync(new URL(`../reading/cases/${file}`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  for (const example of lines.map((line) => JSON.parse(line)).filter(({ missed }) => !missed)) {
    const { at, body, accept } = example;
    const found = explain(rules, body, at ?? undefined);
    expect.soft(accept, body).toContain(found.reading);
    expect.soft(found.why, body).toMatch(/\w/);
    for (const field of ["skips", "refused", "optIns", "goal", "criteria"].filter((name) => name in example))
      expect.soft(found[field], `${field} of ${body}`).toEqual(example[field]);
  }
});

test("a gate that does not exist is refused with those that do", () => {
  expect(() => explain(rules, "LGTM", "constructor")).toThrow(/approval, review, phase-selection, goal-definition/);
});
