import { execFile } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { installed } from "../support/forge/install.js";
import { startGitLab } from "../support/gitlab/index.js";
import { scratch, write } from "../support/scratch.js";
import { connect } from "./connect.js";

// GitLab's own client decodes each reply into GitLab's own types, so it holds the stand-in to the real API.

const create = (folder) => ["micromamba", "create", "-y", "-p", folder, "-c", "conda-forge", "--no-deps", "glab=1.91"];
const program = join(await installed("glab-1.91", create), "bin/glab");

/** Runs `glab` as one user. It knows no host but the stand-in, which is its proxy too, and sends no usage data. */
function glabAs({ host, repo }, login) {
  const { root, env } = scratch();
  const address = new URL(host.site).host;
  const hosts = { [address]: { api_protocol: "http", api_host: address, token: host.tokens[login] } };
  const config = { host: address, hosts, check_update: false, telemetry: false, no_prompt: true };
  write(root, { "glab/config.yml": stringify(config) });
  chmodSync(join(root, "glab/config.yml"), 0o600);
  const quiet = { GLAB_CHECK_UPDATE: "false", GLAB_SEND_TELEMETRY: "false", HTTPS_PROXY: host.site };
  const options = { cwd: root, env: { ...env, ...quiet, GLAB_CONFIG_DIR: join(root, "glab") } };
  return async (...args) => (await promisify(execFile)(program, [...args, "--repo", repo.name], options)).stdout;
}

test("what glab does to an issue the adapter reads, and glab reads what the adapter wrote", async () => {
  const story = await connect(await startGitLab());
  const { tracker, poll } = story;
  const glab = glabAs(story, "alice");
  await poll();

  await glab("issue", "create", "--title", "Greet", "--description", "Say hello.", "--yes");
  await glab("issue", "note", "1", "--message", "the-loop do");
  await glab("issue", "update", "1", "--label", "fix", "--assignee", "bot");
  expect(await poll()).toMatchObject({
    comments: [{ thread: 1, author: "alice", body: "the-loop do" }],
    changed: [{ number: 1, open: true, labels: ["fix"], assignees: ["bot"] }],
  });
  expect(await tracker.ticket(1)).toMatchObject({ title: "Greet", body: "Say hello.", author: "alice" });
  expect(await tracker.triggers.events(1)).toMatchObject([
    { kind: "label", name: "fix", by: "alice" },
    { kind: "assigned", name: "bot", by: "alice" },
  ]);

  await tracker.post(1, "On it");
  await tracker.setLabel(1, "loop:work", []);
  const shown = JSON.parse(await glab("issue", "view", "1", "--comments", "--output", "json"));
  expect(shown.labels).toEqual(["fix", "loop:work"]);
  expect(shown.Notes).toContainEqual(expect.objectContaining({ body: "On it", system: false }));

  await glab("issue", "close", "1");
  expect((await poll()).changed).toMatchObject([{ number: 1, open: false }]);
});

test("glab reviews and merges a merge request of the adapter's", async () => {
  const story = await connect(await startGitLab());
  const { repo, forge, bot } = story;
  const glab = glabAs(story, "alice");
  const view = async () => JSON.parse(await glab("mr", "view", "1", "--output", "json"));
  const head = await bot.push("work", { "cart.js": "one\n" });
  await forge.openPull({ branch: "work", base: "dev", title: "Greet", body: "A draft", draft: true });
  expect(await view()).toMatchObject({ draft: true, sha: head, source_branch: "work", target_branch: "dev" });
  await forge.finishPull(1, { title: "Greet", body: "Ready" });
  expect(await view()).toMatchObject({ draft: false, title: "Greet", description: "Ready" });
  expect(await glab("mr", "diff", "1", "--color", "never")).toContain("+one");

  await forge.postReview(1, {
    commit: head,
    body: "A finding",
    comments: [{ path: "cart.js", line: 1, body: "Why?" }],
  });
  const [{ notes }] = JSON.parse(await glab("mr", "note", "list", "1", "--output", "json"));
  expect(notes).toMatchObject([{ body: "Why?", position: { new_path: "cart.js", new_line: 1, head_sha: head } }]);

  const verdict = async () => (await forge.reviews(1)).at(-1);
  await glab("mr", "note", "1", "--message", "Thanks");
  expect((await forge.comments.comments(1)).at(-1)).toMatchObject({ author: "alice", body: "Thanks" });
  await glab("mr", "approve", "1");
  expect(await verdict()).toMatchObject({ author: "alice", state: "approved", commit: head });
  await glab("mr", "revoke", "1");
  expect(await verdict()).toMatchObject({ author: "alice", state: "dismissed" });

  await glab("mr", "merge", "1", "--yes", "--auto-merge=false");
  expect(await forge.pull(1)).toMatchObject({ state: "merged", mergedBy: "alice" });
  expect(await repo.file("dev", "cart.js")).toBe("one\n");
});
