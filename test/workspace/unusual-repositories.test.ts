import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signal, world } from "./world.js";

test("a checkout and a test copy have the tags as they now stand", async () => {
  const w = world();
  w.git(w.repo, "tag", "v1");
  await w.head();
  w.git(w.repo, "tag", "-d", "v1");
  w.git(w.repo, "tag", "-am", "A release", "v1/版");
  w.commit(w.repo, { "b.txt": "" });
  await w.begin();
  expect(w.git(w.paths.checkout, "tag")).toBe("v1/版");
  const ran = await w.ws.run(
    { commit: await w.head(), setup: null, commands: ["git describe"], byHand: false },
    signal,
  );
  expect(ran.output).toMatch(/^v1\/版-1-g/);
});

test("a blobless clone is named, and the command that is given mends it", async () => {
  const w = world();
  w.commit(w.repo, { "a.txt": "two\n" });
  w.git(w.repo, "config", "uploadpack.allowFilter", "true");
  w.remote.url = join(w.root, "blobless");
  w.git(w.root, "clone", "-q", "--filter=blob:none", `file://${w.repo}`, w.remote.url);
  const { message } = await w.head().catch((error) => error);
  expect(message).toContain("is a partial (blobless) clone");
  for (const command of message.split("`")[1].split(" && ")) w.git(w.remote.url, ...command.split(" ").slice(1));
  expect(await w.head()).toBe(w.git(w.repo, "rev-parse", "HEAD"));
});

test("a SHA-256 repository, a repository that was moved and a branch that is in the way are each named", async () => {
  const w = world();
  const head = await w.head();
  w.git(w.repo, "branch", "the-loop");
  await expect(w.ws.push(head, "the-loop/issue-1")).rejects.toThrow("while the branch the-loop exists");

  renameSync(w.repo, join(w.root, "moved"));
  await expect(w.head()).rejects.toThrow(`no longer at ${w.repo}`);
  await expect(w.ws.push(head, "work")).rejects.toThrow(`no longer at ${w.repo}`);

  w.git(w.root, "init", "-q", "-b", "main", "--object-format=sha256", w.repo);
  w.commit(w.repo, { "a.txt": "" });
  await expect(w.head()).rejects.toThrow("works only with SHA-1 repositories");
});
