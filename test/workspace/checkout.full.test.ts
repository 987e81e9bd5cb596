import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { world } from "./world.js";

// Only in the sandbox are the mirror's objects read-only, which is when git stores its own copy of one.
test("files that only look changed are not stored again", async () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`${n}.txt`, `${n}\n`]));
  const w = world(files, { kind: "bubblewrap" });
  await w.begin();
  const later = new Date(Date.now() + 3_600_000);
  for (const name of Object.keys(files)) utimesSync(join(w.paths.checkout, name), later, later);
  for (const name of ["0.txt", "1.txt"]) {
    w.edit({ [name]: "x\n" });
    expect((await w.capture()).changed).toContain(name);
  }
  // The one new content, and a tree for each capture.
  expect(w.git(w.paths.privateGitDir, "count-objects")).toMatch(/^3 objects/);
});
