import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { write } from "../support/scratch.js";
import { world } from "./world.js";

test("large files and installed packages are named and stay in the checkout, and the rest is committed", async () => {
  const w = world({ "a.txt": "one\n", "action/node_modules/kept.js": "" }, { site: { fileMb: 1 } });
  await w.begin();
  const work = { "b.txt": "", "action/node_modules/more.js": "", "test/fixtures/node_modules/x.js": "" };
  w.edit({
    ...work,
    "dump [1]*.sql": "",
    "web/node_modules/a/node_modules/b/index.js": "",
    "env/pyvenv.cfg": "",
    "env/lib/__pycache__/a.pyc": "",
    "src/__pycache__/a.pyc": "",
  });
  // More than a capture takes in all, so git must not have read it.
  for (const name of ["a.txt", "dump [1]*.sql"]) truncateSync(join(w.paths.checkout, name), 2 ** 33);

  const first = await w.capture();
  expect(first.refused.map(({ path, why }) => `${path}: ${why}`).sort()).toEqual([
    "a.txt: large",
    "dump [1]*.sql: large",
    "env: installed",
    "web/node_modules: installed",
  ]);
  expect([first.changed, first.ignored]).toEqual([Object.keys(work).sort(), []]);

  await w.begin({ tip: first.tip });
  expect(w.seen("env/pyvenv.cfg")).toBe("");
  w.edit({ "a.txt": "two\n", ".gitignore": "*.sql\nenv\nnode_modules\n" });
  expect(await w.capture()).toMatchObject({ changed: [".gitignore", "a.txt"], refused: [] });
});

test.each(["docs/", "*.md", "docs/specs/**"])("with %s in .gitignore, the spec pages are still work", async (rule) => {
  const w = world({ ".gitignore": `${rule}\n*.log\n` }, { site: { specs: "docs/specs/issue-1" } });
  const files = { "docs/specs/issue-1/design.md": "# Design\n", "docs/specs/issue-1/run.log": "" };
  const expected = [".gitignore", "docs/specs/issue-1/design.md"];
  await w.begin();
  w.edit(files);
  expect(w.filesOf((await w.capture()).tip.commit)).toEqual(expected);
  write(w.repo, files);
  expect(w.filesOf(await w.ws.folder(w.repo).snapshot())).toEqual(expected);
});

test("an allowed file may change, but not its neighbour, a link in its place, or our config by any name", async () => {
  const allowed = [".github/workflows/ci.yml", ".github/workflows/link.yml", ".the-loop/a.yaml", "config/a.yaml"];
  const w = world({ "config/a.yaml": "" }, { site: { allowed } });
  symlinkSync("config", join(w.repo, ".the-loop"));
  w.commit(w.repo, { ".github/workflows/ci.yml": "" });
  await w.begin();
  w.edit({ ".github/workflows/ci.yml": "on: push", ".github/workflows/other.yml": "", "config/a.yaml": "changed" });
  symlinkSync("../../a.txt", join(w.paths.checkout, allowed[1]));
  const { changed, refused } = await w.capture();
  expect([changed, refused.length]).toEqual([[allowed[0]], 3]);
});
