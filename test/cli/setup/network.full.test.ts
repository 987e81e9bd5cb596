import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { theLoop } from "../../support/daemon.js";
import { startGitea } from "../../support/gitea.js";
import { httpServer } from "../../support/http-server.js";
import { query, startPostgres } from "../../support/postgres.js";
import { scratch, until, write } from "../../support/scratch.js";
import { newMachine, said } from "./machine.js";

const agents = { default: "mine", define: { mine: { command: ["sh"] } } };

test("after doctor's advice, an install from Gitea's npm registry works with the token outside the sandbox", async () => {
  const gitea = await startGitea();
  const box = scratch();
  // The packages of a private organization need a token.
  const token = await gitea.addToken("alice", ["write:package", "write:organization"]);
  await fetch(`${gitea.site}/api/v1/orgs/acme`, {
    method: "PATCH",
    headers: { authorization: `token ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ visibility: "private" }),
  });
  const registry = `${gitea.site}/api/packages/acme/npm/`;
  write(box.env.HOME, {
    ".npmrc": `@acme:registry=${registry}\n${registry.slice("http:".length)}:_authToken=${token}\n`,
  });
  const quiet = "audit=false\nupdate-notifier=false\n";
  const npm = (cwd, ...args) => execa("npm", args, { cwd, env: box.env, extendEnv: false });
  write(box.root, {
    "cart/package.json": '{"name": "@acme/cart", "version": "1.0.0"}',
    "cart/index.js": "",
    "cart/.npmrc": quiet,
  });
  await npm(join(box.root, "cart"), "publish");
  const search = `grep -rlsa '${token.replace(/./, "[$&]")}' /proc/[0-9]*/environ ~ . /tmp`;
  const dir = box.repo({
    ".npmrc": quiet,
    "package.json": JSON.stringify({ dependencies: { "@acme/cart": "1.0.0" }, scripts: { test: "sh test.sh" } }),
    "test.sh": `node -r @acme/cart -e 0 && [ -z "$(${search})" ]`,
  });
  await npm(dir, "install", "--package-lock-only");
  const loop = theLoop(box, { agents, sandbox: {} });

  const before = await loop.json(["doctor"], { cwd: dir });
  expect(said(before, "fail")).toContain("E401");
  expect(said(before, "warn")).toContain("The network is open");
  const advice = before.checks.find(({ name }) => name === "registry").message;
  loop.configure({ agents, ...parse(advice.slice(advice.indexOf("\n"))) });
  const after = await loop.json(["doctor"], { cwd: dir });
  expect([said(after, "fail"), said(after, "ok")]).toEqual(["", expect.stringContaining("`npm test` passed")]);
  expect(JSON.stringify([before, after])).not.toContain(token);
});

test("init restricts a new config to the repository's hosts and registries, and leaves an open network open", async () => {
  const machine = newMachine();
  write(machine.env.HOME, {
    ".npmrc": "@acme:registry=https://npm.invalid/\n//npm.invalid/:_authToken=made-up-token\n",
  });
  const node = machine.repo({ "package.json": '{"scripts": {"test": "node --test"}}' });
  const go = machine.repo({ "go.mod": "module shop\n" }, "other");
  await machine.cli(["init", "--yes"], { cwd: go });
  expect(machine.config().sandbox.registries).toEqual([]);
  for (const _twice of [1, 2]) await machine.cli(["init", "--yes"], { cwd: node });

  expect(machine.config()).toMatchObject({
    sandbox: {
      network: "restricted",
      allowedDomains: ["proxy.golang.org", "sum.golang.org", "registry.npmjs.org"],
      registries: [{ kind: "npm", url: "https://npm.invalid", name: "@acme" }],
    },
    limits: { memoryMb: expect.any(Number), diskMb: expect.any(Number), processes: expect.any(Number) },
  });
  expect(readFileSync(machine.file, "utf8")).not.toContain("made-up-token");

  const released = stringify({ sandbox: { kind: "bubblewrap" } });
  writeFileSync(machine.file, released);
  expect(said(await machine.json(["init", "--yes"], { cwd: node }), "warn")).toContain("network: restricted");
  expect(readFileSync(machine.file, "utf8")).toBe(released);
});

test("start and doctor warn of a PostgreSQL that lets anyone in, while the network is open", async () => {
  const postgres = await startPostgres();
  const url = await postgres.database();
  const config = { agents, sandbox: {}, database: { urlEnv: "STORE" } };
  const loop = theLoop(scratch(), config, { env: { STORE: url } });
  const warns = async () => said(await loop.json(["doctor"]), "warn").includes("asks for no password");
  expect(await warns()).toBe(false);

  // The URL still holds a password, which the server no longer asks for.
  const [{ hba_file }] = await query(url, "show hba_file");
  writeFileSync(hba_file, "host all all 127.0.0.1/32 trust\n");
  await query(url, "select pg_reload_conf()");
  await until(warns);
  await loop.start();
  expect(loop.log()).toContain("asks for no password");
  loop.configure({ ...config, sandbox: { network: "restricted" } });
  expect(await warns()).toBe(false);
});

test("the-loop's own requests go through HTTPS_PROXY and HTTP_PROXY, unless NO_PROXY names the host", async () => {
  const [forge, proxy] = await Promise.all([httpServer("{}"), httpServer("{}")]);
  const tunnels = [];
  proxy.server.on("connect", ({ url }, socket) => tunnels.push(url) && socket.end("HTTP/1.1 403 No\r\n\r\n"));
  const doctor = (url, env) =>
    theLoop(scratch(), { repos: ["gitea:acme/shop"], trackers: { gitea: { url } } }).cli(["doctor"], {
      env: { GITEA_TOKEN: "made-up", ...env },
    });

  await doctor(`https://${forge.host}`, { HTTPS_PROXY: proxy.url });
  await doctor(forge.url, { HTTP_PROXY: proxy.url });
  expect([tunnels[0], proxy.requests[0].url.split("/api")[0], forge.requests]).toEqual([forge.host, forge.url, []]);
  await doctor(forge.url, { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" });
  expect(forge.requests).not.toEqual([]);
});
