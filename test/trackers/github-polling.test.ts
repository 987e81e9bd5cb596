import { expect, test } from "vitest";
import { startGitHub } from "../support/github/index.js";
import { connect } from "./connect.js";
import { bodies, nothing } from "./feed-contract.js";
import { unchanged, withPull } from "./pull-contract.js";

const start = async () => connect(await startGitHub());

async function statusesOf(host, action) {
  const before = host.requests.length;
  await action();
  return host.requests.slice(before).map((request) => request.status);
}

test("a quiet repository is three 304s, however much happened just before and however long it stays quiet", async () => {
  const { host, feed, poll, alice } = await start();
  await poll();
  expect(await statusesOf(host, poll)).toEqual([304, 304, 304]);

  host.advance(600);
  for (let count = 0; count < 110; count++) await alice.comment(await alice.openIssue(), "the-loop do");
  expect((await poll()).changed).toHaveLength(110);
  const spent = host.spent();
  for (const seconds of [0, 10, 3600]) {
    host.advance(seconds);
    expect(await statusesOf(host, poll)).toEqual([304, 304, 304]);
  }
  expect(feed.quota()).toMatchObject({ limit: 5000, remaining: 5000 - spent });
});

test("a renamed repository goes back to three 304s", async () => {
  const { host, repo, poll } = await start();
  await poll();
  await repo.rename("store");
  await poll();
  expect(await statusesOf(host, poll)).toEqual([304, 304, 304]);
});

test.each([-7200, 7200])("with the forge's clock %i s from ours, the first poll starts at its now", async (seconds) => {
  const { host, poll, alice } = await start();
  host.advance(seconds - 600);
  const number = await alice.openIssue();
  const old = await alice.comment(number, "history");
  host.advance(600);
  await poll();
  await alice.editComment(old, "the-loop do");
  await alice.comment(number, "news");
  expect(bodies(await poll())).toEqual(["news"]);
});

test("a comment that shows up late, behind a newer one, is not lost", async () => {
  const { host, poll, alice } = await start();
  const number = await alice.openIssue();
  await poll();
  host.advance(600);
  await alice.comment(number, "prompt");
  await poll();
  host.advance(-30);
  await alice.comment(number, "late");
  expect(bodies(await poll())).toEqual(["late"]);
});

test("no comment is lost when the list shifts between two pages", async () => {
  const { host, poll, alice } = await start();
  const number = await alice.openIssue();
  await poll();
  const ids = [];
  for (let count = 0; count < 105; count++) ids.push(await alice.comment(number, "A comment"));
  host.beforeNext(/issues\/comments.*page=2/, () => alice.deleteComment(ids.at(-1)));
  expect((await poll()).comments.map((comment) => comment.id)).toEqual(ids);
});

test("a poll that fails halfway loses nothing", async () => {
  const { host, poll, alice } = await start();
  await poll();
  await alice.comment(await alice.openIssue(), "the-loop do");
  host.failNext(/\/commits\?/, { status: 502 });
  await expect(poll()).rejects.toThrow("502");
  expect(bodies(await poll())).toEqual(["the-loop do"]);
  expect(await poll()).toMatchObject(nothing);
});

test("a deleted account is no author, and its fork is gone", async () => {
  const { host, tracker, forge, poll, mallory } = await start();
  await poll();
  const { number } = await mallory.forkAndOpenPull({ branch: "topic", files: { "a.txt": "a\n" } });
  await mallory.comment(number, "the-loop do");
  host.deleteUser("mallory");
  expect((await poll()).comments).toMatchObject([{ author: null }]);
  expect((await tracker.ticket(number)).author).toBeNull();
  expect((await forge.pull(number)).fork).toBe("");
});

test("a comment that GitHub touched is not edited, unless GraphQL cannot say so", async () => {
  const { host, repo, tracker, poll, alice } = await start();
  await poll();
  const id = await alice.comment(await alice.openIssue(), "LGTM");
  host.advance(1);
  host.touchComment(repo, id);
  expect((await poll()).comments).toMatchObject([{ id, editedAt: null }]);
  host.failNext(/graphql/, { status: 502 });
  expect((await tracker.comment(id)).editedAt).toEqual(expect.any(String));
});

test("two stamps a moment apart on a new comment are no edit", async () => {
  const { host, tracker } = await start();
  const stamps = { created_at: "2026-01-01T00:00:00.999Z", updated_at: "2026-01-01T00:00:01.001Z" };
  host.failNext(/issues\/comments\/1$/, { status: 200, body: { id: 1, issue_url: "/issues/1", ...stamps } });
  expect((await tracker.comment("1")).editedAt).toBeNull();
});

test("a transferred ticket says where it went", async () => {
  const { host, repo, tracker, alice } = await start();
  const number = await alice.openIssue();
  host.transferIssue(repo, number, await host.createRepo({ name: "depot" }));
  await expect(tracker.ticket(number)).rejects.toThrow(`transferred to ${host.site}/acme/depot/issues/1`);
  await expect(tracker.post(number, "Ready?")).rejects.toThrow("transferred to");
  host.failNext(/^POST/, { status: 404 });
  await expect(tracker.post(number, "Ready?")).rejects.toThrow("transferred to");
});

test("a quiet pull request spends no quota, and a review past a full page is still seen", async () => {
  const { host, watch, number, head, alice } = await withPull(await start());
  await alice.setCheck(head, { state: "failure", log: "red" });
  for (let count = 0; count < 100; count++) await alice.review(number, "commented", "A remark");
  await watch();
  expect(await statusesOf(host, watch)).toEqual([304, 304, 304, 304, 304]);
  await alice.review(number, "approved");
  const { reviews, checks } = await watch();
  expect([reviews.length, reviews.at(-1).state, checks]).toEqual([101, "approved", null]);
});

test("a push to another branch costs a quiet pull request nothing, and one to its own is seen", async () => {
  const { host, watch, alice, bot } = await withPull(await start());
  await watch();
  const sameSecond = await bot.push("work", { "cart.js": "again\n" });
  expect((await watch()).pull.head).toBe(sameSecond);
  host.advance(60);
  await watch();
  await watch();

  for (const name of ["one", "two"]) {
    host.advance(60);
    await alice.push(name, { "other.txt": name });
    expect(await statusesOf(host, watch)).toEqual([304, 304, 304, 304]);
  }
  const head = await bot.push("work", { "cart.js": "later\n" });
  expect((await watch()).pull.head).toBe(head);
});

test("a job that timed out has failed, and one that was called off or may fail has not", async () => {
  const { host, repo, watch, head } = await withPull(await start());
  const job = (name, state, more) => host.addCheckRun(repo, head, { name, state, log: "", ...more });
  await job("hung", "cancelled", {
    log: "waiting",
    annotation: "The job has exceeded the maximum execution time of 5m0s",
  });
  await job("called off", "cancelled", { annotation: "The run was canceled by @alice." });
  const mayFail = await job("nightly", "failure", { workflow: 1, workflowState: "pending" });
  const mustPass = await job("unit", "failure", { workflow: 2, workflowState: "pending" });
  expect((await watch()).checks.failed).toMatchObject([
    { name: "hung", log: expect.stringMatching(/^waiting.*of 5m0s$/s) },
  ]);

  mayFail.workflowState = "success";
  mustPass.workflowState = "failure";
  expect((await watch()).checks.failed).toMatchObject([{ name: "hung" }, { name: "unit" }]);
});

test("a log that cannot be fetched is tried at three reads, and then the failure is told without it", async () => {
  const { host, repo, watch, head } = await withPull(await start());
  await host.addCheckRun(repo, head, { name: "unit", state: "failure", log: "boom", summary: "Red" });
  host.failNext(/^GET \/logs/, { status: 502, times: 2 });
  expect([(await watch()).checks, (await watch()).checks]).toEqual([null, null]);
  expect((await watch()).checks.failed[0].log).toContain("boom");

  await host.addCheckRun(repo, head, { name: "lint", state: "failure", log: "" });
  host.failNext(/^GET \/logs/, { status: 0, times: 100 });
  expect([(await watch()).checks, (await watch()).checks]).toEqual([null, null]);
  expect((await watch()).checks.failed).toMatchObject([{ log: "Red" }, { name: "lint" }]);
});

test("writes go one at a time and apart, and reads do not wait for them", async () => {
  const host = await startGitHub();
  const { tracker, alice } = await connect(host, {
    settings: { github: { ...host.settings.github, writeIntervalSeconds: 0.2 } },
  });
  const number = await alice.openIssue();
  const arrivals = [];
  let letFirstEnd;
  const firstMayEnd = new Promise((resolve) => (letFirstEnd = resolve));
  for (const held of [firstMayEnd, null, null]) {
    host.beforeNext(/^POST/, async () => {
      await held;
      arrivals.push(performance.now());
    });
  }
  const posts = ["one", "two", "three"].map((body) => tracker.post(number, body));
  expect(await tracker.comments(number)).toEqual([]);
  letFirstEnd();
  await Promise.all(posts);
  expect((await tracker.comments(number)).map(({ body }) => body)).toEqual(["one", "two", "three"]);
  expect(Math.min(arrivals[1] - arrivals[0], arrivals[2] - arrivals[1])).toBeGreaterThan(190);
});

test("an outside collaborator's fine-grained token is named as the cause", async () => {
  const host = await startGitHub();
  const { feed } = await connect(host, { env: { GITHUB_TOKEN: host.fineGrainedToken() } });
  await expect(feed.access()).rejects.toThrow("only an outside collaborator");
});

test("an upload that is redirected to another host is not fetched", async () => {
  const { host, tracker, alice } = await start();
  const link = await alice.upload(await alice.openIssue(), "a.png", "a");
  host.failNext(/user-attachments/, { status: 302, headers: { location: `${host.world.logHost}/logs/1` } });
  await expect(tracker.attachment(link, 10)).rejects.toThrow("not one of the tracker's own hosts");
  expect(host.requests.filter(({ line }) => line.includes("/logs/"))).toEqual([]);
});

test("a failed job gives the end of its log, and any other failed run its summary", async () => {
  const { host, repo, watch, head } = await withPull(await start());
  host.addCheckRun(repo, head, {
    name: "long",
    state: "timed_out",
    log: `${"noise\n".repeat(5000)}\u001b[31mboom\u001b[0m`,
  });
  host.addCheckRun(repo, head, { name: "expired", state: "failure", log: null, summary: "Too old" });
  host.addCheckRun(repo, head, { name: "outside", state: "failure", app: "coverage", summary: "Down 3%" });
  host.addCheckRun(repo, head, { name: "superseded", state: "cancelled", log: "" });
  const [long, ...rest] = (await watch()).checks.failed;
  expect(long.log).toHaveLength(8000);
  expect(long.log).toMatch(/\nnoise\nboom\n##\[error\]Process completed with exit code 1\.$/);
  expect(rest.map((check) => check.log)).toEqual(["Too old", "Down 3%"]);
});

test("a failure is replaced by a later run of the same workflow, and not by another's job of that name", async () => {
  const { host, repo, watch, head } = await withPull(await start());
  const run = (name, workflow, state) => host.addCheckRun(repo, head, { name, workflow, state, log: "" });
  run("title", 1, "failure");
  run("title", 1, "success");
  run("build", 2, "failure");
  run("build", 3, "success");
  expect((await watch()).checks.failed).toMatchObject([{ name: "build" }]);
});

test("checks that are unknown for a moment are asked for again", async () => {
  const { host, watch, head, alice } = await withPull(await start());
  await alice.setCheck(head, { state: "failure" });
  host.failNext(/check-runs/, { status: 422 });
  expect((await watch()).checks.failed).toEqual([]);
  expect((await watch()).checks.failed).toHaveLength(1);
});

test("a token that cannot read check runs still gets statuses, spends no quota on asking, and is told", async () => {
  const { host, feed, watch, head, alice } = await withPull(await start());
  host.deny("checks");
  await alice.setStatus(head, { name: "deploy", state: "failure" });
  expect((await watch()).checks.failed).toMatchObject([{ name: "deploy" }]);
  expect(await statusesOf(host, async () => expect(await watch()).toMatchObject(unchanged))).toEqual([304, 304, 304]);
  expect((await feed.access()).lacks).toEqual([expect.stringContaining("cannot read check runs")]);
});
