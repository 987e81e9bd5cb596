import { Cron } from "croner";
import { z } from "zod";
import { text } from "../keys.js";

function isCron(expression: string): boolean {
  try {
    return new Cron(expression, { utcOffset: 0 }).nextRun() !== null;
  } catch {
    return false;
  }
}

const cron = text.refine(
  (expression) => !expression.includes(":") && isCron(expression),
  'must be a cron expression whose time comes, such as "0 3 * * 1-5" for 03:00 UTC on weekdays',
);

/** The keys of `on`, in a loop file and in the operator's config. */
export const triggerKeys = {
  keyword: text.optional().describe("Arms an item when an authorized person comments it."),
  label: text.optional().describe("Arms a ticket when an authorized person puts this label on it."),
  assigned: z
    .boolean()
    .optional()
    .describe("Arms a ticket when an authorized person assigns it to the account that the-loop posts as."),
  schedule: z
    .strictObject({
      cron: cron.describe("When to file a ticket and arm it, in UTC."),
      title: text.describe("That ticket's title."),
      body: text.optional().describe("That ticket's text."),
    })
    .optional(),
  opened: z.boolean().optional().describe("Arms a read-only loop on every new ticket, whoever opened it."),
  repos: z
    .array(text.regex(/^\w+:\S+$/, "must be written as in the config's repos, with its forge before a colon"))
    .min(1, "must name a repository")
    .optional()
    .describe("The only repositories in which the loop can be armed."),
};
