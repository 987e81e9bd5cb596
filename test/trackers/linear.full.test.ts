import { LinearClient, LinearErrorType } from "@linear/sdk";
import { expect, test } from "vitest";
import { LoopError, Outage } from "../../src/errors.js";
import { startLinear } from "../support/linear/index.js";
import { ours } from "./comments-contract.js";
import { connect } from "./connect.js";
import { bodies } from "./feed-contract.js";

const start = async () => connect(await startLinear());
const failure = (type, status = 400) => ({ status, body: { errors: [{ message: type, extensions: { type } }] } });

test("@linear/sdk, which we did not write, works with the stand-in, and the adapter reads what it wrote", async () => {
  const { host, tracker, poll, alice, bot } = await start();
  const clientWith = (apiKey) => new LinearClient({ apiKey, apiUrl: `${host.site}/graphql` });
  const linear = clientWith(host.envOf("alice").LINEAR_API_KEY);
  await poll();

  const [team] = (await linear.teams({ filter: { key: { eq: "ENG" } } })).nodes;
  const { issueId } = await linear.createIssue({ teamId: team.id, title: "Greet", description: "Say hello." });
  const { commentId } = await linear.createComment({ issueId, body: "the-loop do" });
  await linear.updateComment(commentId, { body: "the-loop plan" });
  const { issueLabelId } = await linear.createIssueLabel({ name: "fix", teamId: team.id });
  await linear.updateIssue(issueId, { addedLabelIds: [issueLabelId], assigneeId: bot.login });
  expect(await poll()).toMatchObject({
    comments: [{ author: alice.login, body: "the-loop plan", editedAt: expect.any(String) }],
    changed: [{ number: 1, open: true, labels: ["fix"], assignees: [bot.login] }],
  });
  expect(await tracker.ticket(1)).toMatchObject({ title: "Greet", body: "Say hello." });

  await tracker.post(1, ours("Hello"));
  const { nodes } = await (await linear.issue("ENG-1")).comments();
  expect(nodes.map(({ body }) => body)).toEqual(["Posted by the-loop `key:k1`\n\nHello", "the-loop plan"]);
  await poll();
  await linear.deleteIssue(issueId);
  expect((await poll()).changed).toMatchObject([{ number: 1, open: false }]);

  await expect(linear.issue("ENG-2")).rejects.toMatchObject({ type: LinearErrorType.InvalidInput });
  await expect(clientWith("stale").viewer).rejects.toMatchObject({ type: LinearErrorType.AuthenticationError });
});

test("a comment that is posted again is the same comment, and so is a reaction", async () => {
  const { host, repo, tracker, alice } = await start();
  const number = await alice.openIssue();
  host.failNext(/PostComment/, { status: 0, lands: true });
  await expect(tracker.post(number, ours("Hello"))).rejects.toThrow(Outage);
  const { id } = await tracker.post(number, ours("Hello"));
  await tracker.post(number, ours("Hello", "k2"));
  await tracker.acknowledge(id);
  await tracker.acknowledge(id);
  expect([repo.shown(number).length, host.world.reactions.length]).toEqual([2, 1]);
});

test("a label is made once, also for two tickets at a time, and one of another team's is not taken", async () => {
  const { host, repo, tracker, alice } = await start();
  const other = host.createRepo().alice;
  await other.label(await other.openIssue(), "loop:design");
  host.world.labels.push({ id: "of-the-workspace", name: "Loop:Verification" });
  const numbers = [await alice.openIssue(), await alice.openIssue()];
  await Promise.all(numbers.map((number) => tracker.setLabel(number, "loop:design", [])));
  await tracker.setLabel(numbers[0], "loop:verification", ["loop:design"]);
  expect(await Promise.all(numbers.map(repo.labels))).toEqual([["Loop:Verification"], ["loop:design"]]);
  expect(host.world.labels.map(({ team }) => team?.key)).toEqual(["ENG2", undefined, "ENG"]);
});

test("a sub-team's ticket gets the team's own copy of an inherited label", async () => {
  const { host, repo, tracker, alice } = await start();
  host.createRepo();
  const [team, parent] = host.world.teams;
  team.parent = parent;
  host.world.labels.push({ id: "copy", name: "fix", team }, { id: "original", name: "fix", team: parent });
  const number = await alice.openIssue();
  await tracker.setLabel(number, "fix", []);
  expect(repo.stored(number).labelIds).toEqual(["copy"]);
});

test("another team's comments are not read", async () => {
  const { host, poll, alice } = await start();
  const other = host.createRepo().alice;
  await poll();
  await other.comment(await other.openIssue(), "there");
  await alice.comment(await alice.openIssue(), "here");
  expect(bodies(await poll())).toEqual(["here"]);
});

test("a label from an issue's first three minutes is credited to nobody", async () => {
  const { host, tracker, alice, mallory } = await start();
  host.world.unrecordedSeconds = 180;
  const number = await alice.openIssue();
  await mallory.label(number, "early");
  host.advance(180);
  await alice.label(number, "late");
  expect(await tracker.triggers.events(number)).toMatchObject([{ name: "late", by: alice.login }]);
});

test("an issue that was moved to another team says where to", async () => {
  const { repo, tracker, alice } = await start();
  Object.assign(repo.stored(await alice.openIssue()), { identifier: "OPS-7", oldIdentifier: "ENG-1" });
  await expect(tracker.ticket(1)).rejects.toThrow("ENG-1 was moved, and is now OPS-7");
});

test("errors are told apart by their type, and after a rate limit nothing is asked for a while", async () => {
  const { host, feed, poll } = await start();
  await poll();
  expect(feed.quota()).toMatchObject({ remaining: 2499, limit: 2500 });
  for (const [fault, thrown] of [
    [failure("internal error", 200), Outage],
    [failure("forbidden", 200), LoopError],
    [failure("ratelimited"), Outage],
  ]) {
    host.failNext(/Touched/, fault);
    await expect(poll()).rejects.toThrow(thrown);
  }
  const asked = host.requests.length;
  await expect(poll()).rejects.toThrow("Linear wants no requests until");
  expect(host.requests).toHaveLength(asked);
});
