import { chmodSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changedFiles, fileDiff } from "../../src/workspace/git/file-diff.js";
import { Mirror } from "../../src/workspace/git/mirror.js";
import { fetchRefs } from "../../src/workspace/git/remote.js";
import { scratch } from "../support/scratch.js";

const hundred = Array.from({ length: 100 }, (_, line) => `line ${line}\n`).join("");

test("each file is named for what happened to it, and its diff is whole whatever stands beside it", async () => {
  const box = scratch();
  const dir = box.repo({ "old name.txt": hundred, "run.sh": "true\n", "gone.txt": "old\n", config: "a\n" });
  const from = box.git(dir, "rev-parse", "HEAD");
  renameSync(join(dir, "old name.txt"), join(dir, ":new\tnäme.txt"));
  chmodSync(join(dir, "run.sh"), 0o755);
  for (const name of ["gone.txt", "config"]) rmSync(join(dir, name));
  symlinkSync("../elsewhere", join(dir, "config"));
  const to = box.commit(dir, {
    ":new\tnäme.txt": `${hundred}one more\n`,
    ".gitattributes": "*.txt -diff\n",
    "huge.lock": "x\n".repeat(3_000_000),
    "logo.png": "\0\x01",
  });
  const remote = { url: dir };
  const mirror = new Mirror(box.home, box.env, {
    item: "local:shop#1",
    repo: "local:shop",
    remote: async () => remote,
  });
  await fetchRefs(mirror, remote, ["refs/heads/main"]);

  const files = Object.fromEntries((await changedFiles(mirror, from, to)).map((file) => [file.path, file]));
  expect(files).toMatchObject({
    ":new\tnäme.txt": { status: "renamed", oldPath: "old name.txt", added: 1, removed: 0 },
    "run.sh": { status: "modified", oldMode: "file", mode: "executable", added: 0 },
    "gone.txt": { status: "deleted", mode: null, removed: 1 },
    config: { oldMode: "file", mode: "link" },
    "huge.lock": { status: "added", added: 3_000_000 },
    "logo.png": { added: null, removed: null },
  });

  const lines = async (path, oldPath?) =>
    (await fileDiff(mirror, from, to, { path, oldPath }))?.match(/^[+-][^+-].*/gm);
  expect(await lines(":new\tnäme.txt", "old name.txt")).toEqual(["+one more"]);
  expect(await lines("config")).toEqual(["-a", "+../elsewhere"]);
  expect(await lines("gone.txt")).toEqual(["-old"]);
  expect(await fileDiff(mirror, from, to, { path: "run.sh" })).toBe("");
  expect(await fileDiff(mirror, from, to, { path: "huge.lock" })).toBeNull();
});
