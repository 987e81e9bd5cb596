import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { write } from "../support/scratch.js";
import { signal, world } from "./world.js";

const run = async (w, command, report, setup = null) =>
  w.ws.run({ commit: await w.head(), setup, commands: [command], report, byHand: false }, signal);

test("only the reports that the test command writes are read, with the copy's own path taken out", async () => {
  const w = world({ "out/committed.xml": "old" });
  const writes = 'mkdir -p out/a; echo "$PWD/x.js" >out/a/new.xml; truncate -s 21M out/huge.xml; mkfifo out/pipe.xml';
  expect((await run(w, writes, "out/**/*.xml", "echo early >out/set-up.xml")).reports).toEqual([
    { path: "out/a/new.xml", text: "x.js\n" },
    { path: "out/huge.xml", text: null },
  ]);
  expect(await run(w, "true", "out/*.xml", "false")).not.toHaveProperty("reports");
});

test("no link is followed to read or delete a report", async () => {
  const w = world();
  write(w.root, { "elsewhere/junit.xml": "not the repository's" });
  symlinkSync(join(w.root, "elsewhere"), join(w.repo, "out"));
  w.commit(w.repo, {});
  expect((await run(w, "ln -s out/junit.xml junit.xml", "{out/junit.xml,junit.xml}")).reports).toEqual([]);
  expect(existsSync(join(w.root, "elsewhere/junit.xml"))).toBe(true);
});

test("commits are compared with renames found, and blended", async () => {
  const w = world({ "old name.js": "same\ntext\n", "gone.js": "x\n", "kept.js": "1\n" });
  const before = await w.head();
  w.git(w.repo, "mv", "old name.js", "new\tname.js");
  w.git(w.repo, "rm", "gone.js");
  w.commit(w.repo, { "kept.js": "2\n3\n", ":logo.png": "\0" });
  const after = await w.head();
  expect(await w.ws.compare(before, after)).toEqual([
    { path: ":logo.png", status: "added", added: null, removed: null },
    { path: "gone.js", status: "deleted", added: 0, removed: 1 },
    { path: "kept.js", status: "modified", added: 2, removed: 1 },
    { path: "new\tname.js", from: "old name.js", status: "renamed", added: 0, removed: 0 },
  ]);
  const blended = await w.ws.blend(after, before, { paths: ["gone.js", ":logo.png"], texts: { "kept.js": "4\n" } });
  expect(w.filesOf(blended)).toEqual(["gone.js", "kept.js", "new\tname.js"]);
  expect(await w.ws.read(blended, ["kept.js"])).toEqual({ "kept.js": "4\n" });
});

test("a commit's files are searched for a text, which is no pattern and no option", async () => {
  const w = world({ "a b/ü.js": "read('-x.json')\n", "other.js": "-xyjson\n" });
  expect(await w.ws.search(await w.head(), "-x.json")).toEqual(["a b/ü.js"]);
  expect(await w.ws.search(await w.head(), "nowhere")).toEqual([]);
});

test("a turn's new ignored files are told, and not the set-up's, a dependency's or an earlier turn's", async () => {
  const w = world({ ".gitignore": "*.local\nnode_modules\n" });
  await w.begin({ setup: "echo >made.local" });
  w.edit({ "config/app.local": "on", "node_modules/x/index.js": "", "b.txt": "two\n" });
  expect(await w.capture()).toMatchObject({ changed: ["b.txt"], ignored: ["config/app.local"] });
  expect((await w.capture()).ignored).toEqual([]);
});
