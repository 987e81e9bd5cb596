import { expect, test } from "vitest";
import { matchesList } from "../../src/process/globs.js";

const PATHS = ["db/1.sql", "db/seed/2.sql", "dbx/3.sql", "src/db/a.js"];

test.each(["db", "db/", "/db", "./db/", "db/**", "/db/**"])("%s stands for all that is in the folder", (glob) => {
  expect(PATHS.filter(matchesList([glob]))).toEqual(["db/1.sql", "db/seed/2.sql"]);
});

test("a ! takes paths out, and adds none", () => {
  expect(PATHS.filter(matchesList(["db/**", "!db/seed"]))).toEqual(["db/1.sql"]);
});
