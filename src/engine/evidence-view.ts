import { z } from "zod";
import { CAUTION_KINDS } from "../process/evidence/facts.js";

const count = z.number().nullable().describe("Null with no report.");

export const Evidence = z
  .object({
    commit: z.string().nullable(),
    tests: z.object({
      result: z
        .enum(["passed", "failed", "failed-on-base-too", "not-run"])
        .describe("`not-run` also once the code has changed since the last run."),
      passed: count,
      failed: count,
      skipped: count,
      failsWithoutChange: z
        .boolean()
        .nullable()
        .describe("Whether a new test fails on the base's code. Null with no new tests, or if it is not known."),
    }),
    cautions: z
      .array(z.object({ kind: z.enum(CAUTION_KINDS), text: z.string().describe("One line of Markdown.") }))
      .describe("Worst first. An honest change has none."),
    findings: z.array(
      z.object({
        by: z.string(),
        severity: z.enum(["blocker", "minor"]),
        file: z.string().nullable(),
        line: z.number().nullable(),
        text: z.string(),
        state: z.enum(["open", "fixed"]),
      }),
    ),
  })
  .describe("What the-loop itself found out about `commit`. The agent's report has no part in it.");
export type Evidence = z.infer<typeof Evidence>;
