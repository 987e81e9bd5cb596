import { expect, test } from "vitest";
import { startPostgres } from "../support/postgres.js";
import { finishAll } from "./finish.js";
import { fixtureJson, unpack } from "./fixture.js";

const databases = { SQLite: async () => undefined, PostgreSQL: async () => (await startPostgres()).database() };

test.each(Object.keys(databases))(
  "on %s, every item that the release stored ends as the release would have ended it",
  { timeout: 600_000 },
  async (name) => {
    const site = await unpack(await databases[name]());
    expect(await finishAll(site, fixtureJson("items.json"))).toEqual(fixtureJson("outcomes.json"));
  },
);
