import { expect, onTestFinished, test, vi } from "vitest";
import { LoopError, Outage } from "../../src/errors.js";
import { createSources } from "../../src/trackers/sources.js";
import { startGitHub } from "../support/github/index.js";
import { connect } from "./connect.js";
import { withPull } from "./pull-contract.js";

async function start(options?) {
  const story = await connect(await startGitHub(options));
  const number = await story.alice.openIssue();
  return { ...story, failure: () => story.tracker.post(number, "Hello").catch((error) => error), ticket: number };
}

function freezeClock() {
  vi.useFakeTimers({ toFake: ["Date"], now: Math.ceil(Date.now() / 1000) * 1000 });
  onTestFinished(() => void vi.useRealTimers());
}

test("each kind of rate limit is waited out for as long as it asks, with no request meanwhile", async () => {
  const { host, failure, repo, ticket } = await start();
  freezeClock();
  host.advance(-7200);
  const limits = [
    [30, { status: 429, headers: { "retry-after": "30" } }],
    [45, { status: 403, headers: { "retry-after": "45" } }],
    [60, { status: 403, body: { message: "You have exceeded a secondary rate limit." } }],
    [120, { status: 429 }],
    [240, { status: 422, body: { message: "Validation Failed", errors: [{ message: "was submitted too quickly" }] } }],
    [20, { status: 503, headers: { "retry-after": "20" } }],
    [3600, { status: 403, headers: { "x-ratelimit-remaining": "0" } }],
  ];
  for (const [seconds, fault] of limits) {
    host.failNext(/^POST/, fault);
    const retryAt = new Date(Date.now() + seconds * 1000);
    expect(await failure()).toMatchObject({ name: "Outage", retryAt });
    const sent = host.requests.length;
    vi.setSystemTime(retryAt.getTime() - 1);
    expect(await failure()).toMatchObject({ name: "Outage", retryAt });
    expect(host.requests).toHaveLength(sent);
    vi.setSystemTime(retryAt);
  }
  await failure();
  expect(await repo.comments(ticket)).toHaveLength(1);
  host.failNext(/^POST/, { status: 429 });
  expect(await failure()).toMatchObject({ retryAt: new Date(Date.now() + 60_000) });
});

test("a spent quota holds every repository of the token", async () => {
  const host = await startGitHub();
  const open = createSources(host.settings, host.env);
  host.setQuota(0);
  await expect(open("github:acme/shop").codeHost.defaultBranch()).rejects.toThrow(Outage);
  await expect(open("github:acme/depot").codeHost.defaultBranch()).rejects.toThrow("wants no requests until");
  expect(host.requests).toHaveLength(1);
});

test("a post that lands but is not answered is an outage, and is not sent again", async () => {
  const { host, tracker, failure, ticket } = await start();
  for (const status of [500, 0]) {
    host.failNext(/^POST/, { status, lands: true });
    expect(await failure()).toBeInstanceOf(Outage);
  }
  expect(await tracker.postedByUs(ticket)).toHaveLength(2);
});

test("a forge that is down is an outage, and what it refuses is not", async () => {
  const { host, tracker, failure, ticket } = await start();
  host.outage(true);
  expect(await failure()).toBeInstanceOf(Outage);
  host.outage(false);
  for (const status of [403, 404, 410, 422]) {
    host.failNext(/^POST/, { status });
    expect(await failure()).toBeInstanceOf(LoopError);
  }
  await expect(tracker.post(ticket, "x".repeat(65_537))).rejects.toThrow("Body is too long");
  host.failNext(/^POST/, { status: 200, body: "<html>Sign in</html>" });
  expect((await failure()).message).toContain("Check trackers.github.url");
});

test("a forge that never answers times out", async () => {
  const { host, failure } = await start();
  const timer = new AbortController();
  using _timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(timer.signal);
  host.beforeNext(/^POST/, () => new Promise(() => timer.abort(new Error("timed out"))));
  expect(await failure()).toMatchObject({ name: "Outage", message: expect.stringContaining("timed out") });
});

test("a write is not sent on to another server", async () => {
  const { host, failure } = await start();
  const other = await startGitHub();
  host.failNext(/^POST/, { status: 307, headers: { location: `${other.site}/api/v3/user` } });
  expect((await failure()).message).toContain(`sent the request on to ${other.site}`);
  expect(other.requests).toEqual([]);
});

test("where drafts are refused, the pull request is an ordinary one", async () => {
  const { pull } = await withPull(await start({ drafts: false }), { draft: true });
  expect(pull).toMatchObject({ state: "open", draft: false });
});

test("GraphQL's failures, which come with status 200, are not taken for success", async () => {
  const { host, forge, number } = await withPull(await start(), { draft: true });
  const finish = (type) => {
    host.failNext(/graphql/, { status: 200, body: { errors: [{ type, message: "No" }] } });
    return forge.finishPull(number, { title: "Done", body: "" });
  };
  await expect(finish("RATE_LIMITED")).rejects.toThrow(Outage);
  await expect(finish("FORBIDDEN")).rejects.toThrow('Press "Ready for review"');
});

test("a pull request that lands between the search and the request is the one returned", async () => {
  const { host, forge, bot } = await start();
  await bot.push("work", { "a.txt": "a\n" });
  host.beforeNext(/^POST .*\/pulls$/, () => bot.openPull({ branch: "work" }));
  expect(await forge.openPull({ branch: "work", base: "dev", title: "T", body: "", draft: false })).toMatchObject({
    number: 2,
  });
});
