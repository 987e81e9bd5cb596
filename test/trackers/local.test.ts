import { join } from "node:path";
import { onTestFinished } from "vitest";
import { refOf } from "../../src/process/ref.js";
import { openSqlite } from "../../src/store/sqlite.js";
import { createLocalRepositories } from "../../src/trackers/local/repositories.js";
import { localTracker } from "../../src/trackers/local/tracker.js";
import { scratch } from "../support/scratch.js";
import { trackerContract } from "./tracker-contract.js";

trackerContract(async () => {
  const { home, env, repo } = scratch();
  const dir = repo();
  const db = await openSqlite(join(home, "store.db"));
  onTestFinished(() => db.destroy());
  const repositories = createLocalRepositories(db, env, () => null);
  const row = (number) => db.selectFrom("local_tickets").select("labels").where("number", "=", number);
  await repositories.file({ dir, title: "The first ticket, which makes the repository known", body: "" }, null);
  return {
    tracker: localTracker(db, "local:shop"),
    openTicket: async (title, body) => refOf(await repositories.file({ dir, title, body }, null)).number,
    labels: async (number) => JSON.parse((await row(number).executeTakeFirstOrThrow()).labels),
  };
});
