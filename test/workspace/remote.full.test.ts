import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LoopError, Outage } from "../../src/errors.js";
import { fetchedRef } from "../../src/workspace/git/remote.js";
import { write } from "../support/scratch.js";
import { gitServer } from "./git-server.js";
import { world } from "./world.js";

const TOKEN = "Basic bWFkZS11cC10b2tlbg";
const next = async (w, text = "new") =>
  (await w.ws.commit({ commit: await w.head() }, { "b.txt": text }, "Add b")).commit;

async function forge() {
  const w = world();
  const server = await gitServer(w);
  Object.assign(w.remote, { url: `${server.url}/shop`, authorization: TOKEN });
  return { w, server };
}

function hooks(folder, names, body) {
  for (const name of names) {
    write(folder, { [name]: `#!/bin/sh\n${body}\n` });
    chmodSync(join(folder, name), 0o755);
  }
}

test("any valid ref is fetched and pushed, and a missing one is null", async () => {
  const w = world();
  const refs = ["refs/heads/修正/表示", "refs/heads/--force", "refs/pull/7/head", "refs/heads/a'$(b)"];
  for (const ref of refs) w.git(w.repo, "update-ref", ref, "HEAD");
  const head = w.git(w.repo, "rev-parse", "HEAD");
  expect(await w.ws.fetch(["refs/heads/無い", ...refs])).toEqual([null, head, head, head, head]);
  await expect(w.ws.fetch(["refs/heads/*"])).rejects.toThrow("not a valid name");
  const commit = await next(w);
  expect(await w.ws.push(commit, "--force")).toBe("pushed");
  expect(w.git(w.repo, "rev-parse", "refs/heads/--force")).toBe(commit);
  await w.begin({ branch: "-修正/'表示" });
  expect(w.git(w.paths.checkout, "symbolic-ref", "HEAD")).toBe("refs/heads/-修正/'表示");
});

test("items that start together share one mirror, past what a crash left behind", async () => {
  const w = world();
  write(`${w.mirror}.new`, { "config.lock": "" });
  const heads = await Promise.all([1, 2, 3, 4].map((n) => w.open(`local:shop#${n}`).fetch(["refs/heads/main"])));
  expect(new Set(heads.flat())).toEqual(new Set([w.git(w.repo, "rev-parse", "HEAD")]));
  write(w.mirror, { [`${fetchedRef("refs/heads/main")}.lock`]: "" });
  const moved = w.commit(w.repo, { c: "c" });
  expect(await w.head()).toBe(moved);
  expect(await w.ws.isSite()).toBe(true);
  w.remote.url = w.newRepo(undefined, "other");
  expect(await w.ws.isSite()).toBe(false);
});

test("a shallow repository gets its branch", async () => {
  const w = world();
  w.commit(w.repo, { c: "c" });
  w.remote.url = join(w.root, "shallow");
  w.git(w.root, "clone", "--depth=1", `file://${w.repo}`, w.remote.url);
  await w.begin();
  expect(w.git(w.paths.checkout, "rev-list", "--count", "HEAD")).toBe("1");
  w.edit({ d: "d" });
  expect(await w.ws.push((await w.capture()).tip.commit, "work")).toBe("pushed");
});

test("a push never overwrites, and never moves a branch that any worktree has checked out", async () => {
  const w = world();
  w.git(w.repo, "config", "receive.denyCurrentBranch", "updateInstead");
  w.git(w.repo, "worktree", "add", "-b", "side", join(w.root, "side"));
  const [commit, rival] = [await next(w), await next(w, "rival")];
  expect([await w.ws.push(commit, "main"), await w.ws.push(commit, "side")]).toEqual(["checked-out", "checked-out"]);
  expect(existsSync(join(w.repo, "b.txt"))).toBe(false);
  expect([await w.ws.push(commit, "work"), await w.ws.push(rival, "work")]).toEqual(["pushed", "moved"]);
  expect(await w.ws.push(await w.head(), "work")).toBe("pushed");
  expect(w.git(w.repo, "rev-parse", "work")).toBe(commit);
});

test("no hook runs, be it the operator's or the receiving repository's", async () => {
  const w = world();
  const canary = join(w.root, "ran");
  const names = ["pre-push", "pre-receive", "post-receive", "reference-transaction", "post-index-change"];
  hooks(join(w.root, "hooks"), names, `touch ${canary}`);
  w.git(w.root, "config", "--global", "core.hooksPath", join(w.root, "hooks"));
  await w.begin();
  w.edit({ b: "b" });
  const { commit } = (await w.capture()).tip;
  await w.ws.push(commit, "work");
  await w.ws.folder(w.repo).snapshot();
  expect(existsSync(canary)).toBe(false);
  w.inMirror("push", w.repo, `${commit}:refs/heads/plain`);
  expect(existsSync(canary)).toBe(true);
});

test("the credential reaches its own origin only, and is stored nowhere", async () => {
  const { w, server } = await forge();
  const other = await gitServer(w);
  for (const [name, url] of [
    ["near", "../near"],
    ["far", `${other.url}/far`],
  ]) {
    const commit = w.git(w.newRepo({ name }, name), "rev-parse", "HEAD");
    w.git(w.repo, "update-index", "--add", "--cacheinfo", `160000,${commit},${name}`);
    w.git(w.repo, "config", "-f", ".gitmodules", `submodule.${name}.path`, name);
    w.git(w.repo, "config", "-f", ".gitmodules", `submodule.${name}.url`, url);
  }
  w.git(w.repo, "add", ".gitmodules");
  w.git(w.repo, "commit", "-m", "Add submodules");
  await w.begin();
  expect(["near/name", "far/name"].map(w.seen)).toEqual(["near", "far"]);
  expect(await w.ws.push(await next(w), "work", `${other.url}/shop`)).toBe("pushed");
  server.intercept = (request, response) => response.writeHead(301, { location: other.url + request.url }).end();
  await expect(w.head()).rejects.toThrow("redirects elsewhere");
  expect([[...server.credentials], [...other.credentials]]).toEqual([[TOKEN], [undefined]]);
  expect(readFileSync(join(w.mirror, "config"), "utf8")).not.toContain("Basic");
});

test("a forge's repository cannot name a folder of this machine as its submodule", async () => {
  const { w } = await forge();
  const secret = w.newRepo({ canary: "x" }, "private");
  w.git(w.repo, "-c", "protocol.file.allow=always", "submodule", "add", secret, "lib");
  w.commit(w.repo, {});
  await expect(w.begin()).rejects.toThrow(/submodule lib .* not a web address/);
});

test("a forge that is down is an outage, and one that refuses says what to do", async () => {
  const { w, server } = await forge();
  const commit = await next(w);
  const cases = [
    [503, Outage, "cannot be reached"],
    [429, Outage, "cannot be reached"],
    [401, LoopError, "Use a token"],
    [403, LoopError, "Use a token"],
    [404, LoopError, "Check its name"],
  ];
  for (const [status, type, advice] of cases) {
    server.intercept = (_, response) =>
      response.writeHead(status, { "content-type": "text/plain" }).end(`no: ${TOKEN}`);
    for (const error of await Promise.all(
      [w.head(), w.ws.push(commit, "work")].map((call) => call.catch((it) => it)),
    )) {
      expect(error).toBeInstanceOf(type);
      expect(error.message).toContain(advice);
      expect(error.message).not.toContain(TOKEN);
    }
  }
  server.intercept = (request) => request.socket.destroy();
  await expect(w.head()).rejects.toBeInstanceOf(Outage);
  server.intercept = () => false;
  hooks(join(w.repo, ".git/hooks"), ["pre-receive"], "echo protected branch; exit 1");
  await expect(w.ws.push(commit, "work")).rejects.toMatchObject({
    kind: "refused",
    message: expect.stringContaining("protected branch"),
  });
  const rejected = (said) => {
    hooks(join(w.repo, ".git/hooks"), ["pre-receive"], `echo ${said}; exit 1`);
    return w.ws.push(commit, "work").catch((error) => error);
  };
  expect(await rejected("fatal error in commit_refs")).toBeInstanceOf(Outage);
  expect(await rejected("Unable to determine if workflow can be created or updated due to timeout")).toBeInstanceOf(
    Outage,
  );
  expect((await rejected("refusing to allow a GitHub App to create or update workflow")).message).toContain(
    '"Workflows"',
  );
});

test("a commit carries the repository's own identity, or a fallback when there is none", async () => {
  const w = world();
  const author = async () => w.inMirror("log", "-1", "--format=%an <%ae>", await next(w));
  w.git(w.repo, "config", "user.email", "work@example.com");
  expect(await author()).toBe("Operator <work@example.com>");
  w.git(w.repo, "config", "--unset", "user.email");
  writeFileSync(join(w.env.HOME, ".gitconfig"), "");
  expect(await author()).toBe("the-loop <the-loop@localhost>");
});
