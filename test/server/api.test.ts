import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { LoopError, Outage } from "../../src/errors.js";
import { createClient } from "../../src/server/client.js";
import { scratch, write } from "../support/scratch.js";
import { send, serve, TOKEN } from "./serve.js";

/** Each operation answers with its name and what it was given. */
const echo = new Proxy({}, { get: (_, name) => async (given) => ({ name, given }) });
const json = { "content-type": "application/json" };
const workItem = "local:100% 店/a?b&c#12/pr-3";

test("every operation arrives as it was asked, whatever is in its ref", async () => {
  const { client } = await serve(echo);
  const requests = {
    resolve: { item: "#12", dir: "/a b/c", pr: 3 },
    list: { status: "waiting", repo: "github:acme/shop", search: "a+b & 100%", offset: 0, limit: 5 },
    show: { workItem },
    create: { dir: "/shop", title: "<b>", body: "a\r\nb" },
    comment: { workItem, body: "ok 👍", agent: "codex" },
    transcript: { workItem, after: 7 },
    artifacts: { workItem },
    events: { workItem, after: 0, limit: 2 },
    health: undefined,
    graph: { loop: "adhoc" },
    context: { workItem },
    check: { workItem, recompute: true },
    skip: { workItem, nodes: ["a", "b"], reason: "small", actor: "alice" },
    allow: { workItem, paths: [".travis.yml"], reason: "asked for", actor: "alice" },
    force: { workItem, toNode: "a", reason: "stuck", actor: "alice" },
    start: { workItem, dir: "/shop", loop: "adhoc" },
    complete: { workItem, node: "a" },
    advance: { workItem },
    loops: undefined,
    viewer: undefined,
    answer: { workItem, request: "review.1", verdict: "done", remarks: "Thanks", idempotencyKey: "one" },
    changes: { workItem, since: "a".repeat(40) },
    diff: { workItem, from: "a".repeat(40), to: "b".repeat(40), path: "a b&c.js", oldPath: "?.js" },
    checklist: { workItem },
    stats: { days: 7, repo: "local:shop" },
    retryEffect: { workItem, key: 3 },
    dismissEffect: { workItem, key: 3 },
  };
  expect(Object.keys(client).sort()).toEqual([...Object.keys(requests), "follow"].sort());
  for (const [name, given] of Object.entries(requests)) expect(await client[name](given)).toEqual({ name, given });
});

test("the client brings no library and nothing of Node's into a page", async () => {
  const options = { bundle: true, write: false, metafile: true, platform: "browser" } as const;
  const { metafile } = await build({ entryPoints: ["src/server/client.ts"], ...options });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("src/"))).toEqual([]);
});

describe("errors", () => {
  test.each([
    [new LoopError("misuse", "Give a reason."), 400],
    [new LoopError("unknown", "No such item."), 404],
    [new LoopError("refused", "Not now."), 409],
    [new Outage("The forge is down."), 503],
    [new Error("A fault."), 500],
  ])("%s comes back as itself", async (error, status) => {
    const { url, client, logged } = await serve({ list: () => Promise.reject(error) });
    const reply = await send(url, "/api/v1/work-items");
    expect(reply.headers["content-type"]).toBe("application/problem+json");
    expect(JSON.parse(reply.body)).toEqual({
      type: "about:blank",
      title: expect.any(String),
      status,
      detail: error.message,
    });
    const caught = await client.list().catch((thrown) => thrown);
    expect([caught.name, caught.kind, caught.message]).toEqual([error.name, error.kind, error.message]);
    expect(logged.length > 0).toBe(status === 500);
  });

  test("a wrong request names what is wrong with it", async () => {
    const { url, client } = await serve(echo);
    await expect(client.create({ dir: "shop", title: "A" })).rejects.toThrow("dir: must be an absolute path");
    await expect(client.list({ limit: -1 })).rejects.toMatchObject({
      kind: "misuse",
      message: expect.stringContaining("limit"),
    });
    const broken = await send(url, "/api/v1/graph/skip", { method: "POST", headers: json, body: "{" });
    expect(JSON.parse(broken.body)).toMatchObject({ status: 400, detail: expect.stringContaining("JSON") });
    const form = await send(url, "/api/v1/graph/skip", { method: "POST", body: "workItem=1" });
    expect(JSON.parse(form.body).detail).toContain("application/json");
    expect(JSON.parse((await send(url, "/api/v1/nothing")).body)).toMatchObject({ status: 404 });
  });

  test("a daemon that is down is an outage that names its address", async () => {
    const { url, client, cut } = await serve(echo);
    await cut();
    await expect(client.list()).rejects.toMatchObject({ name: "Outage", message: expect.stringContaining(url) });
    await expect(client.follow().next()).rejects.toMatchObject({ name: "Outage" });
  });

  test("a comment of 256 KB is taken however it is escaped, and one byte more is refused by name", async () => {
    const { url, client } = await serve(echo);
    expect((await client.comment({ workItem, body: "\u0001".repeat(256 * 1024) })).name).toBe("comment");
    for (const body of [`${"é".repeat(128 * 1024)}a`, "a".repeat(3_000_000)])
      await expect(client.comment({ workItem, body })).rejects.toThrow("256 KB");

    const inChunks = (body) => send(url, "/api/v1/work-items/a/comments", { method: "POST", headers: json, body });
    expect((await inChunks(['{"body":', '"a"}'])).status).toBe(201);
    expect((await inChunks(['{"body":"', "a".repeat(2_100_000), '"}'])).status).toBe(413);
  });
});

describe("who may call", () => {
  test("every route but /health refuses a missing or wrong token", async () => {
    const { url } = await serve(echo);
    const { paths } = JSON.parse(readFileSync("schemas/openapi.json", "utf8"));
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method, `/api/v1${path.replace("{ref}", "a")}`]),
    );
    for (const [method, path] of [...routes, ["get", "/metrics"], ["get", "/health"]]) {
      for (const authorization of [null, "Bearer wrong", `Bearer ${TOKEN}x`, TOKEN]) {
        const { status } = await send(url, path, { method, headers: { authorization } });
        expect(status, `${method} ${path}`).toBe(path.endsWith("/health") ? 200 : 401);
      }
    }
    await expect(createClient({ url, token: "wrong" }).list()).rejects.toMatchObject({ kind: "refused" });
  });

  test.each([
    ["127.0.0.1", { host: "localhost:9000", origin: "http://localhost:9000" }, 200],
    ["127.0.0.1", { host: "[::1]:4114" }, 200],
    ["127.0.0.1", { host: "other.example" }, 403],
    ["127.0.0.1", { host: "127.0.0.1.other.example" }, 403],
    ["127.0.0.1", { host: "192.0.2.7:4114" }, 403],
    ["127.0.0.1", { origin: "https://other.example" }, 403],
    ["127.0.0.1", { origin: "null" }, 403],
    ["127.0.0.1", { host: "localhost:4114", origin: "http://localhost:3000" }, 403],
    ["0.0.0.0", { host: "192.0.2.7:4114", origin: "http://192.0.2.7:4114" }, 200],
    ["0.0.0.0", { host: `${hostname()}:4114` }, 200],
    ["0.0.0.0", { host: "other.example" }, 403],
    ["loop.example", { host: "Loop.example", origin: "https://loop.example" }, 200],
  ])("case %#: with service.host %s", async (host, headers, status) => {
    const { url } = await serve(echo, { host });
    expect((await send(url, "/api/v1/work-items", { headers })).status).toBe(status);
  });
});

test("the dashboard needs no token, may run only its own scripts, and is all that is served", async () => {
  const { root } = scratch();
  write(root, { "web/index.html": "<h1>the-loop</h1>", "beside.txt": "canary" });
  const { url } = await serve(echo, { dashboard: join(root, "web") });
  const page = await send(url, "/", { headers: { authorization: null } });
  expect(page.body).toBe("<h1>the-loop</h1>");
  expect(page.headers["cache-control"]).toBe("no-cache");
  const policy = page.headers["content-security-policy"];
  expect(policy).toMatch(/default-src 'self';.*frame-ancestors 'none'/);
  expect(policy).not.toContain("script-src");
  for (const path of ["/../beside.txt", "/%2e%2e/beside.txt", "/..%2fbeside.txt"])
    expect([400, 404]).toContain((await send(url, path)).status);
});

test("metrics give what is known, under the names in the manual, and leave out what is not", async () => {
  const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();
  const health = {
    sandbox: { kind: "none", problem: null },
    items: { waiting: 2, working: 0 },
    oldestWaitSince: ago(7200),
    inbox: { count: 0, oldestAt: null },
    outbox: { count: 3, oldestAt: ago(600) },
    failing: [{ retryAt: null }, { retryAt: ago(0) }, { retryAt: ago(0) }],
    repos: [
      { repo: "github:acme/shop", path: null, polledAt: ago(0), error: null, quota: { remaining: 9, limit: 50 } },
    ],
    turns: 4,
    spend: { usdToday: 1.5, usdTotal: 2, usdPerDay: 10 },
  };
  const { url } = await serve({ health: async () => health });
  const { body } = await send(url, "/metrics");
  expect(body.split("\n")).toEqual(
    expect.arrayContaining([
      'the_loop_items{status="waiting"} 2',
      'the_loop_items{status="working"} 0',
      expect.stringMatching(/^the_loop_oldest_wait_seconds 72\d\d/),
      expect.stringMatching(/^the_loop_outbox_lag_seconds 6\d\d/),
      "the_loop_inbox_lag_seconds 0",
      'the_loop_failing_effects{state="retrying"} 2',
      'the_loop_failing_effects{state="given-up"} 1',
      "the_loop_turns_total 4",
      "the_loop_spend_today_usd 1.5",
      'the_loop_forge_quota_remaining{repo="github:acme/shop"} 9',
      "the_loop_sandbox_ok 0",
    ]),
  );
  const names = (text) => new Set(text.match(/the_loop_\w+/g));
  expect(names(body)).toEqual(names(readFileSync("docs/api.md", "utf8")));

  health.spend = { usdToday: null, usdTotal: null, usdPerDay: null };
  expect((await send(url, "/api/v1/metrics")).body).not.toContain("usd");
});
