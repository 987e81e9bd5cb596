import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { scratch, until } from "../support/scratch.js";
import { connect } from "./connect.js";

// Other tests lean on the stand-in to refuse what GitHub refuses.

const run = promisify(execFile);

async function cloned(options?) {
  const story = await connect(await startGitHub(options));
  const { url, authorization } = await story.codeHost.remote();
  const { root, env } = scratch();
  const git = (...args) =>
    run("git", ["-c", `http.extraHeader=Authorization: ${authorization}`, ...args], { cwd: join(root, "home"), env });
  await git("init");
  await git("pull", url, "dev");
  await git("commit", "--allow-empty", "-m", "Work");
  return { ...story, url, git };
}

test("the stand-ins' replies are those of GitHub's OpenAPI description, and of Gitbeaker's types", async () => {
  const options =
    "--ignoreConfig --noEmit --strict false --skipLibCheck --module nodenext --target es2023 --types node";
  const files = ["test/support/github/api.ts", "test/support/gitlab/shapes.ts"];
  const { stdout } = await run("npx", ["tsc", ...options.split(" "), "--listFiles", ...files]).catch((error) => error);
  for (const file of files) expect(stdout).toContain(file);
  // The source that they import is written for stricter options, and is checked with those.
  expect(stdout.split("\n").filter((line) => line.includes("error TS") && !line.startsWith("src/"))).toEqual([]);
});

test("a route that it does not have fails the test", async () => {
  const host = await startGitHub({ keep: true });
  await fetch(`${host.site}/api/v3/zen`);
  await expect(host.stop()).rejects.toThrow("GET /api/v3/zen");
});

test("it can require signed commits", async () => {
  const { git, url } = await cloned({ signedCommits: true });
  await expect(git("push", url, "HEAD:refs/heads/work")).rejects.toThrow("must have verified signatures");
});

test("a fork takes our push only if its pull request allows it", async () => {
  const { git, forge, mallory, bob } = await cloned();
  const pull = { branch: "topic", files: { "a.txt": "a\n" } };
  const shut = await mallory.forkAndOpenPull(pull);
  await expect(git("push", "--force", shut.cloneUrl, "HEAD:topic")).rejects.toThrow("403");
  const open = await bob.forkAndOpenPull({ ...pull, editable: true });
  await git("push", "--force", open.cloneUrl, "HEAD:topic");
  expect((await forge.pull(open.number)).head).toBe((await git("rev-parse", "HEAD")).stdout.trim());
});

test("a webhook is redelivered under the same id, and a merge closes its ticket", async () => {
  const { host, repo, alice } = await connect(await startGitHub());
  const ids = [];
  const server = createServer((request, response) => response.end(void ids.push(request.headers["x-github-delivery"])));
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  await repo.addWebhook(`http://127.0.0.1:${server.address().port}/`, "secret");
  const ticket = await alice.openIssue();
  await until(() => host.deliveries[0].status);
  expect(await host.redeliver(host.deliveries[0])).toBe(200);
  expect(ids).toEqual([host.deliveries[0].id, host.deliveries[0].id]);

  await alice.push("topic", { "README.md": null, vendor: { submodule: await repo.head("dev") } });
  await alice.merge(await alice.openPull({ branch: "topic", body: `Closes #${ticket}` }));
  expect((await repo.issue(ticket)).open).toBe(false);
  expect(await repo.git("ls-tree", "dev")).toMatch(/^160000 commit \w+\tvendor\n$/);
});
