import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { built, scratch, write } from "../support/scratch.js";

test.each([
  [["lsit"], "Did you mean list?"],
  [["resume", "12"], 'the-loop comment <item> "the-loop resume"'],
  [["review", "12"], 'the-loop comment <item> "the-loop review"'],
  [["stop", "12"], 'the-loop comment <item> "the-loop stop"'],
  [["run", "Add", "a", "flag"], "in quotes"],
  [["show"], "missing required argument 'item'"],
  [["list", "--format", "xml"], "text, json"],
  [["graph", "status", "1", "--pr", "x"], "pull request's number"],
  [["graph", "skip", "1", "--node", "design", "--reason", " "], "reason is empty"],
  [["graph", "show", "--loop", "nope"], "nope"],
  [["new", "Title", "--body-file", "missing.md"], "missing.md"],
  [["run", "Task", "--loop", "pr"], "adhoc, work-item, contribution"],
  [["run", "Task"], "git init"],
])("misuse %j exits with 2 and says what to do", async (args, advice) => {
  const { code, stdout, stderr } = await theLoop(scratch()).cli(args);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(advice);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("--config works before and after the command", async () => {
  const box = scratch();
  write(box.root, { "mine.yaml": "routing: { control: { keywords: { do: robot go } } }\n" });
  const { json } = theLoop(box);
  for (const args of [
    ["--config", "mine.yaml", "explain"],
    ["explain", "--config", "mine.yaml"],
  ]) {
    expect(await json(args, { input: "\uFEFFrobot go\r\n" })).toMatchObject({ reading: "do" });
  }
});

test("a repository that git refuses is refused with git's reason", async () => {
  const box = scratch();
  const cwd = box.repo();
  write(cwd, { ".git/config": "[core" });
  const { code, stderr } = await theLoop(box).cli(["run", "Task"], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("bad config line")]);
});

test("a store that cannot be read is one clear error", async () => {
  const box = scratch();
  write(box.home, { "store.db": "not a database, but long enough to be read as one".repeat(100) });
  const { code, stderr } = await theLoop(box).cli(["list"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/store/i);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a reader that leaves early is no error", async () => {
  const run = theLoop(scratch()).launch(["graph", "show"]);
  run.child.stdout.destroy();
  expect(await run.done).toMatchObject({ code: 0, stderr: "" });
});

test("the launcher, which every command parses first, holds no library and no command", () => {
  expect(readFileSync(built("cli.js"), "utf8").match(/^\/\/ (node_modules|src\/cli\/commands)\/.*/gm)).toBeNull();
});
