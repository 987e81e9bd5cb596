import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSources, credentialProblem } from "../../src/trackers/sources.js";
import { startGitHub } from "../support/github/index.js";
import { scratch, write } from "../support/scratch.js";
import { connect } from "./connect.js";

async function asApp(options?) {
  const host = await startGitHub();
  const { settings } = host.app(options);
  const grants = () => host.requests.filter(({ line }) => line.endsWith("/access_tokens")).length;
  return { ...(await connect(host, { settings, env: {} })), settings, grants };
}

const tokenIn = ({ authorization }) => atob(authorization.split(" ")[1]).split(":")[1];

test("an App posts as its bot with one token, and names a permission that it was not granted", async () => {
  const { host, tracker, feed, alice, grants } = await asApp();
  host.deny("actions");
  const number = await alice.openIssue();
  await Promise.all([tracker.post(number, "One"), tracker.post(number, "Two")]);
  expect(await tracker.postedByUs(number)).toMatchObject([{ author: "the-loop[bot]" }, { author: "the-loop[bot]" }]);
  expect(await feed.access()).toEqual({ login: "the-loop[bot]", lacks: [expect.stringContaining("Actions: read")] });
  expect(grants()).toBe(1);
});

test("an App's token is replaced before it expires", async () => {
  const { host, codeHost } = await asApp({ tokenSeconds: 300 });
  expect(tokenIn(await codeHost.remote())).not.toBe(tokenIn(await codeHost.remote()));
  expect(host.requests.filter(({ status }) => status === 401)).toEqual([]);
});

test("an App's token that ends early is replaced, for a post and for git", async () => {
  const { host, repo, tracker, codeHost, alice } = await asApp();
  const number = await alice.openIssue();
  await codeHost.remote();
  host.expireTokens();
  await tracker.post(number, "Hello");
  expect(await repo.comments(number)).toHaveLength(1);
  host.expireTokens();
  const { url, authorization } = await codeHost.remote();
  expect((await fetch(`${url}/info/refs?service=git-receive-pack`, { headers: { authorization } })).status).toBe(200);
});

test("an App's new token that is not accepted yet is tried again later", async () => {
  const { host, tracker, alice, grants } = await asApp();
  const number = await alice.openIssue();
  for (const _ of [1, 2]) host.failNext(/^POST .*comments$/, { status: 401 });
  await expect(tracker.post(number, "Hello")).rejects.toMatchObject({ name: "Outage" });
  await tracker.post(number, "Hello");
  expect(grants()).toBe(2);
});

test("an App that is not installed, or has the wrong id, says so; a token in the variable wins over it", async () => {
  const { host, repo, settings } = await asApp();
  await expect(createSources(settings, {})("github:acme/other").codeHost.defaultBranch()).rejects.toThrow(
    "not installed on acme/other",
  );
  const wrong = { ...settings, github: { ...settings.github, app: { ...settings.github.app, id: 1 } } };
  await expect(createSources(wrong, {})(repo.ref).codeHost.defaultBranch()).rejects.toThrow(
    "Check trackers.github.app",
  );
  expect((await createSources(wrong, host.env)(repo.ref).feed.access()).login).toBe("bot");
});

test("an installation token in the variable knows its own comments", async () => {
  const { host, repo, codeHost, alice } = await asApp();
  const { tracker: lent } = createSources(host.settings, { GITHUB_TOKEN: tokenIn(await codeHost.remote()) })(repo.ref);
  const posted = await lent.post(await alice.openIssue(), "Hello");
  expect(await lent.postedByUs(posted.thread)).toEqual([posted]);
});

test("with neither, gh is asked for its login on that host", async () => {
  const host = await startGitHub();
  const { root } = scratch();
  const expected = `auth token --hostname ${new URL(host.site).host}`;
  write(root, { gh: `#!/bin/sh\n[ "$*" = "${expected}" ] && echo ${host.tokens.alice}\n` });
  chmodSync(join(root, "gh"), 0o755);
  const { feed } = await connect(host, { env: { PATH: root } });
  expect((await feed.access()).login).toBe("alice");
  expect(await credentialProblem(host.settings, { PATH: root }, "github")).toBeNull();
});

test("a missing credential is named with its fix, and the forge is not asked", async () => {
  const host = await startGitHub();
  const { settings } = host;
  const env = { PATH: scratch().root, GITHUB_TOKEN: " " };
  const problem = await credentialProblem(settings, env, "github");
  expect(problem).toContain("Put a token in GITHUB_TOKEN");
  await expect(createSources(settings, env)("github:acme/shop").tracker.ticket(1)).rejects.toThrow(problem);
  expect(await credentialProblem(settings, { GITHUB_TOKEN: "token\r\n" }, "github")).toBeNull();
  expect(await credentialProblem(settings, { GITHUB_TOKEN: "two\nlines" }, "github")).toContain("the token alone");

  const app = { id: 1, privateKeyFile: join(env.PATH, "missing.pem") };
  expect(await credentialProblem({ ...settings, github: { ...settings.github, app } }, env, "github")).toContain(
    "missing.pem",
  );
  expect(await credentialProblem(settings, env, "gitea")).toContain("Set trackers.gitea.url");
  const gitea = { url: host.site, tokenEnv: "FORGE_TOKEN" };
  expect(await credentialProblem({ ...settings, gitea }, env, "gitea")).toContain("put it in FORGE_TOKEN");
  expect(host.requests).toEqual([]);
});

test("a repository is opened once, and a name that is none is refused", async () => {
  const open = createSources((await startGitHub()).settings, {});
  expect(open("github:acme/shop")).toBe(open("github:acme/shop"));
  for (const name of ["local:shop", "github:shop", "github:acme/..", "github:acme/shop?x"]) {
    expect(() => open(name)).toThrow("Write github:owner/name");
  }
});
