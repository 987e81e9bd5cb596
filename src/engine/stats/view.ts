import { z } from "zod";

const Outcomes = z.object({
  merged: z.number(),
  completed: z.number().describe("They reached the loop's end, and no pull request of theirs has been merged."),
  dropped: z.number().describe("Stopped or closed unmerged."),
  underWay: z.number(),
});

const Figures = Outcomes.extend({
  started: z.number(),
  mergedShare: z.number().nullable().describe("From 0 to 1, of those that have ended and could have been merged."),
  agentSeconds: z.number(),
  waitingSeconds: z.number().describe("Spent waiting for a person's answer."),
  turns: z.number(),
  usd: z.number().nullable().describe("Null when no turn has reported a cost."),
  usdIsPartial: z.boolean().describe("True when `usd` leaves out turns that reported no cost."),
  turnsPerMerged: z.number().nullable().describe("All turns, those of unmerged work too, over the merges."),
  usdPerMerged: z.number().nullable(),
});

export const Stats = z.object({
  since: z.string().describe("Work items that were started since then are counted."),
  total: Figures,
  loops: z.array(Figures.extend({ name: z.string() })),
  repos: z.array(Figures.extend({ name: z.string() })),
  days: z.array(Outcomes.extend({ day: z.string() })).describe("By the day, in UTC, on which they were started."),
  sentBack: z
    .array(z.object({ loop: z.string(), node: z.string(), times: z.number(), visits: z.number() }))
    .describe("The steps that refused work or returned it to the agent, most often first."),
});
export type Stats = z.infer<typeof Stats>;
