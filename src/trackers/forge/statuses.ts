import { z } from "zod";
import { STATUS_NAME } from "../../engine/ports/code-host.js";
import type { FailedCheck } from "../../process/facts.js";
import { text } from "../http/fields.js";
import type { Reader } from "./readers.js";
import type { Repository } from "./repository.js";

// One forge calls the outcome `state`, and another `status`.
const status = z.object({
  id: z.number(),
  context: z.string(),
  state: text,
  status: text,
  description: text,
  target_url: text,
});
const combined = z.object({ statuses: z.array(status).nullish() }).transform((reply) => reply.statuses ?? []);

export const hasOurStatus = async (repo: Repository, commit: string): Promise<boolean> =>
  (await repo.list(`/commits/${commit}/status`, combined).all()).some(({ context }) => context === STATUS_NAME);

/** The latest commit status of each name, where it is a failure. */
export const failedStatuses =
  (repo: Repository): Reader<string, FailedCheck[]> =>
  async (commit, tags) => {
    const listing = await repo.list(`/commits/${commit}/status`, combined).ifChanged(tags);
    if (!listing) return null;
    const failed = listing.entries
      .filter((each) => each.context !== STATUS_NAME && ["failure", "error"].includes(each.state || each.status))
      .sort((a, b) => a.id - b.id);
    return {
      tags: listing.tags,
      summary: failed,
      names: failed.map((each) => each.context),
      whole: async () =>
        failed.map((each) => ({ name: each.context, url: each.target_url || null, log: each.description })),
    };
  };
