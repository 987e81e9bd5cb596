import { expect, test } from "vitest";
import { adapterOf } from "../../src/trackers/adapters.js";
import { asWritten, withoutQuickActions } from "../../src/trackers/gitlab/quick-actions.js";
import { oauthFlow } from "../../src/trackers/oauth.js";
import { createSources } from "../../src/trackers/sources.js";
import { chance } from "../engine/simulation/chance.js";
import { OAUTH_APP } from "../support/github/oauth.js";
import { startGitLab } from "../support/gitlab/index.js";
import { addStatus } from "../support/gitlab/project-routes.js";
import { connect } from "./connect.js";
import { bodies, nothing } from "./feed-contract.js";
import { withPull } from "./pull-contract.js";

// Where GitLab differs from the other forges. What it shares with them is in gitlab-contract.full.test.ts.

const start = async () => connect(await startGitLab());

const PIECES = ["/merge", "/close", "/APPROVE", "/label ~x", "/cl\rose", "/usr/bin/env", "/", "text", " ", "\t", "\r"];
const BREAKS = [
  "\n",
  "\n",
  "\n\n",
  "\r\n",
  "\n```\n",
  "\n````\n",
  "\n~~~\n",
  "\n> ",
  "\n>>>\n",
  "`",
  "\n<div>\n",
  "\u2028",
];

test("no text keeps a line that could be a quick action, and each reads back as it was written", () => {
  const random = chance(1);
  for (let count = 0; count < 3000; count++) {
    const text = Array.from({ length: 1 + random.below(12) }, () =>
      random.pick(random.odds(0.5) ? PIECES : BREAKS),
    ).join("");
    const sent = withoutQuickActions(text);
    expect(sent.replaceAll("\r", "")).not.toMatch(/^\s*\/\w+(\s|$)/m);
    expect(asWritten(sent)).toBe(text.replaceAll("\r", ""));
  }
  expect(withoutQuickActions("```\n/usr/bin/env node\n/* a comment */\n```")).not.toContain("\u200B");
});

test("nothing that we write runs a quick action, though the same words of a person's do", async () => {
  const { host, tracker, forge, number, head, request, alice } = await withPull(await start());
  const text = "````\n```\n/close\n````\n/merge\r\n/close";
  const ticket = await tracker.triggers.file({ title: "A ticket", body: text });
  await tracker.edit((await tracker.post(ticket, text)).id, text);
  await forge.comments.edit((await forge.comments.post(number, text)).id, text);
  await forge.finishPull(number, { title: "Draft: /merge", body: text });
  await forge.postReview(number, { commit: head, body: text, comments: [{ path: "cart.js", line: 1, body: text }] });
  await forge.reply(number, (await forge.reviews(number))[0].inline[0].discussion, text);
  await alice.push("other", { "a.txt": "a\n" });
  await forge.openPull({ ...request, branch: "other", body: text });
  expect(host.world.quickActions).toEqual([]);
  expect(await forge.pull(number)).toMatchObject({ state: "open", draft: false });

  await alice.comment(`!${number}`, "Fine\n/merge");
  expect((await forge.pull(number)).state).toBe("merged");
});

test("a reply that does not move updated_at is seen, even one that takes the place of a deleted note", async () => {
  const { host, repo, poll, alice } = await start();
  await poll();
  const number = await alice.openIssue();
  const { updatedAt } = repo.project.issues[0];
  const first = await alice.comment(number, "one");
  expect(bodies(await poll())).toEqual(["one"]);
  host.advance(30);
  await alice.deleteComment(first);
  await alice.comment(number, "two");
  expect(repo.project.issues[0].updatedAt).toBe(updatedAt);
  const seen = bodies(await poll());
  host.advance(45);
  seen.push(...bodies(await poll()), ...bodies(await poll()));
  expect(seen).toEqual(["two"]);
});

test("a quiet poll is three requests, however many tickets there are", async () => {
  const { host, poll, alice } = await start();
  await poll();
  for (let count = 0; count < 30; count++) await alice.comment(await alice.openIssue(), "Hello");
  expect((await poll()).comments).toHaveLength(30);
  for (const seconds of [1, 80, 80]) {
    host.advance(seconds);
    await poll();
    host.requests.length = 0;
    expect(await poll()).toMatchObject(nothing);
    expect(host.requests).toHaveLength(3);
  }
});

test("a reaction is no edit, and neither an internal note nor a system note is a comment", async () => {
  const { host, tracker, poll, alice } = await start();
  await poll();
  const number = await alice.openIssue();
  await alice.comment(number, "the-loop do");
  await alice.comment(number, "Between us", { internal: true });
  await alice.assign(number, "bob");
  host.advance(5);
  await tracker.acknowledge((await tracker.comments(number))[0].id);
  expect((await poll()).comments).toMatchObject([{ body: "the-loop do", editedAt: null }]);
});

test("a page of notes that is short by a hidden one is not taken for the last", async () => {
  const { host, repo, poll, alice } = await start();
  await poll();
  await alice.comment(await alice.openIssue(), "the-loop do");
  for (let count = 0; count < 100; count++)
    host.world.addNote(repo.project.issues[0], "bob", "mentioned in issue", { system: true, isHidden: count === 50 });
  expect(bodies(await poll())).toEqual(["the-loop do"]);
});

test("auto-merge that GitLab fails to cancel, though it answers 201, is not taken for stopped", async () => {
  const { repo, forge, number, alice } = await withPull(await start());
  await alice.autoMerge(number);
  repo.project.merge_requests[0].cannotBeSaved = true;
  await expect(forge.stopAutoMerge(number)).rejects.toThrow(/Auto-merge is on.*Can't cancel/);
});

test("a person who writes GitLab's words for an approval has not approved", async () => {
  const { forge, number, alice } = await withPull(await start());
  await alice.comment(`!${number}`, "approved this merge request");
  expect(await forge.reviews(number)).toEqual([]);
});

test("a review that broke off is finished without a double, on unchanged lines and on those outside the diff too", async () => {
  const story = await start();
  await story.alice.push("dev", { "cart.js": "zero\none\nthree\n" });
  const { host, repo, forge, number, head } = await withPull(story);
  const comments = [1, 2, 40].map((line) => ({ path: "cart.js", line, body: `On line ${line}` }));
  const review = { commit: head, body: "Three findings", comments };
  host.failNext(/^POST .*discussions$/, { status: 502, lands: true });
  await expect(forge.postReview(number, review)).rejects.toMatchObject({ name: "Outage" });
  await forge.postReview(number, review);
  await forge.postReview(number, review);
  expect((await repo.inlineComments(number)).map(({ position }) => [position.old_line, position.new_line])).toEqual([
    [2, 1],
    [null, 2],
  ]);
  expect(await repo.comments(`!${number}`)).toMatchObject([
    { body: "On line 40\n\n`cart.js:40`" },
    { body: "Three findings" },
  ]);
});

test("a pipeline on the merged result counts while it is the head's, and a job that may fail does not", async () => {
  const { host, repo, watch, head, alice, bot } = await withPull(await start());
  const { project } = repo;
  const who = ["-c", "user.name=GitLab", "-c", "user.email=gitlab@example.com"];
  const sha = host.world.git(project, ...who, "commit-tree", `${head}^{tree}`, "-p", "dev", "-p", head, "-m", "Merge");
  project.merge_requests[0].pipeline = { project_id: project.id, sha };
  const trace = "2030-01-01T00:00:00.000001Z 01O \x1b[31mexpected 3\x1b[0m\n";
  const { id } = addStatus(host.world, project, { sha, name: "unit", state: "failed", trace });
  await alice.setCheck(head, { name: "audit", state: "failure", mayFail: true });
  expect((await watch()).checks.failed).toEqual([
    { name: "unit", log: "expected 3", url: expect.stringContaining(`/-/jobs/${id}`) },
  ]);

  await bot.push("work", { "cart.js": "fixed\n" });
  expect((await watch()).checks.failed).toEqual([]);
});

test("success is never a commit's first status, and one that is pending may be set again", async () => {
  const { repo, forge, head } = await withPull(await start());
  await forge.setStatus(head, { state: "success", description: "Not ours" });
  expect(await repo.status(head)).toBeNull();
  for (const state of ["pending", "pending", "success"]) await forge.setStatus(head, { state, description: state });
  expect(await repo.status(head)).toEqual({ state: "success", description: "success" });
});

test("a token that can only read is named, and a project with no issues is still polled", async () => {
  const { host, repo, poll } = await start();
  host.world.tokens.set("reader", { login: "bot", scopes: ["read_api"] });
  await repo.switchIssuesOff();
  const { lacks } = await createSources(host.settings, { GITLAB_TOKEN: "reader" })(repo.ref).feed.access();
  expect(lacks).toEqual([
    expect.stringContaining("GITLAB_TOKEN can only read"),
    expect.stringContaining("issues switched off"),
  ]);
  expect(await poll()).toMatchObject(nothing);
});

test("a person signs in with a token that can only name them, and a Guest reads no item", async () => {
  const { host, forge } = await start();
  const site = adapterOf("gitlab").oauth(host.settings.gitlab);
  const flow = oauthFlow(site, { ...OAUTH_APP, callbackUrl: "https://loop.example/auth/callback/gitlab" });
  const { url, attempt } = await flow.begin();
  const callback = new URL((await fetch(`${url}&login=bob`, { redirect: "manual" })).headers.get("location"));
  expect(await flow.finish(callback.search, attempt)).toBe("bob");
  expect([...host.world.tokens.values()].at(-1).scopes).toEqual(["read_user"]);
  expect(await Promise.all(["bob", "mallory", "nobody"].map(forge.canRead))).toEqual([true, false, false]);
});

test("a download that hangs ends when the daemon closes", async () => {
  const { host, repo, alice } = await start();
  const link = await alice.upload(await alice.openIssue(), "trace.txt", "text");
  const closing = new AbortController();
  const { tracker } = createSources(host.settings, host.env, { closing: closing.signal })(repo.ref);
  host.failNext(/uploads/, { before: () => new Promise(() => closing.abort(new Error("Closing"))) });
  await expect(tracker.attachment(link, 10)).rejects.toThrow(/cannot be reached.*Closing/);
});
