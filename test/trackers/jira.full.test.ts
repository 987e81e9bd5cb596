import { Version3Client } from "jira.js";
import { expect, test } from "vitest";
import { Outage } from "../../src/errors.js";
import { doc, node, typed } from "../support/jira/adf.js";
import { startJira } from "../support/jira/index.js";
import { ours } from "./comments-contract.js";
import { connect } from "./connect.js";
import { bodies, nothing } from "./feed-contract.js";
import { configured } from "./project-contract.js";

const start = async () => connect(await startJira());

test("jira.js, which we did not write, works with the stand-in, and the adapter reads what it wrote", async () => {
  const { host, tracker, poll, alice, bot } = await start();
  const { JIRA_EMAIL: email, JIRA_TOKEN: apiToken } = host.envOf("alice");
  const authentication = { basic: { email, apiToken } };
  const jira = new Version3Client({ host: host.site, authentication, baseRequestConfig: { proxy: false } });
  await poll();

  const { issueTypes } = await jira.issues.getCreateIssueMetaIssueTypes({ projectIdOrKey: "SHOP" });
  const fields = {
    project: { key: "SHOP" },
    issuetype: issueTypes.at(-1),
    summary: "Greet",
    description: "Say hello.",
  };
  const issueIdOrKey = (await jira.issues.createIssue({ fields })).key;
  const { id } = await jira.issueComments.addComment({ issueIdOrKey, comment: "the-loop do" });
  await jira.issueComments.updateComment({ issueIdOrKey, id, body: "the-loop plan" });
  await jira.issues.editIssue({ issueIdOrKey, update: { labels: [{ add: "fix" }] } });
  await jira.issues.assignIssue({ issueIdOrKey, accountId: bot.login });
  const { transitions } = await jira.issues.getTransitions({ issueIdOrKey });
  await jira.issues.doTransition({ issueIdOrKey, transition: transitions.find(({ to }) => to.name === "Done") });
  expect(await poll()).toMatchObject({
    comments: [{ author: alice.login, body: "the-loop plan", editedAt: expect.any(String) }],
    changed: [{ number: 1, open: false, labels: ["fix"], assignees: [bot.login] }],
  });
  expect(await tracker.ticket(1)).toMatchObject({ title: "Greet", body: "Say hello." });

  await tracker.post(1, ours("Hello"));
  const { comments } = await jira.issueComments.getComments({ issueIdOrKey, orderBy: "-created" });
  const { values } = await jira.issueComments.getCommentsByIds({ ids: [Number(comments[0].id)], expand: "properties" });
  expect(values).toMatchObject([{ properties: [{ key: "the-loop", value: { markers: ours("") } }] }]);
  expect((await jira.issues.getChangeLogs({ issueIdOrKey })).values).toHaveLength(3);
  expect(await jira.userSearch.findAssignableUsers({ project: "SHOP", query: "al" })).toEqual([
    await jira.myself.getCurrentUser(),
  ]);

  const search = (jql) => jira.issueSearch.searchForIssuesUsingJqlEnhancedSearchPost({ jql, fields: ["updated"] });
  expect((await search("project = SHOP")).issues).toMatchObject([{ key: "SHOP-1" }]);
  await expect(search("order by key")).rejects.toMatchObject({ status: 400 });
  await expect(jira.issueSearch.searchForIssuesUsingJql({ jql: "project = SHOP" })).rejects.toMatchObject({
    status: 410,
  });
  const headingInQuote = doc(node("blockquote", { ...node("heading"), attrs: { level: 1 } }));
  await expect(jira.issueComments.addComment({ issueIdOrKey, comment: headingInQuote })).rejects.toMatchObject({
    status: 400,
  });
});

test("a comment that the search shows minutes late arrives once, though later changes were shown first", async () => {
  const { host, poll, alice } = await start();
  const [slow, quick] = [await alice.openIssue(), await alice.openIssue()];
  await poll();
  await alice.comment(slow, "slow");
  const unindexed = host.world.issues[0].updates.pop();
  host.advance(300);
  await alice.comment(quick, "quick");
  expect(bodies(await poll())).toEqual(["quick"]);
  expect(await poll()).toMatchObject(nothing);
  host.world.issues[0].updates.push(unindexed);
  expect(bodies(await poll())).toEqual(["slow"]);
  expect(await poll()).toMatchObject(nothing);
});

test("a lagging search never brings back a status that the ticket has left", async () => {
  const { host, poll, alice } = await start();
  const number = await alice.openIssue();
  await poll();
  host.world.lagSeconds = 100;
  await alice.close(number);
  host.advance(60);
  await alice.move(number, "To Do");
  expect(await poll()).toMatchObject(nothing);
  host.advance(60);
  expect((await poll()).changed).toMatchObject([{ open: true }]);
  host.advance(60);
  expect(await poll()).toMatchObject(nothing);
});

test.each([400, 403])("a comment is edited also where Jira answers a silent edit with %i", async (status) => {
  const { host, repo, tracker, alice } = await start();
  const { id } = await tracker.post(await alice.openIssue(), ours("working"));
  host.failNext(/^PUT/, { status, body: { errorMessages: ["Admin permissions are required."] } });
  expect([await tracker.edit(id, ours("waiting")), repo.shown(1)]).toEqual([true, ["waiting"]]);
});

test("our comments are all read when Jira gives their properties in pages", async () => {
  const { host, tracker, alice } = await start();
  host.world.mostById = 2;
  const number = await alice.openIssue();
  const posted = ["k1", "k2", "k3"].map((key) => ours("Hello", key));
  for (const body of posted) await tracker.post(number, body);
  expect((await tracker.postedByUs(number)).map(({ body }) => body)).toEqual(posted);
});

test("a change that meets another one is worth trying again", async () => {
  const { host, repo, alice } = await start();
  const { tracker } = configured({ host, repo }, {});
  const number = await alice.openIssue();
  for (const change of [() => tracker.setLabel(number, "loop:design", []), () => tracker.finish(number)]) {
    host.failNext(/^(PUT|POST) \/issue/, { status: 409 });
    await expect(change()).rejects.toThrow(Outage);
    await change();
  }
  expect([await repo.labels(number), repo.status(number)]).toEqual([["loop:design"], "Done"]);
});

test("a restricted comment is never read", async () => {
  const { tracker, poll, alice } = await start();
  await poll();
  const number = await alice.openIssue();
  await alice.comment(number, "the-loop do", { visibility: { type: "role", value: "Administrators" } });
  expect([bodies(await poll()), await tracker.comments(number)]).toEqual([[], []]);
});

test("a comment has the files that it shows, and the ticket has them all", async () => {
  const { tracker, alice, mallory } = await start();
  const number = await alice.openIssue();
  const picture = await alice.upload(number, "shot.png", "png");
  const log = await alice.upload(number, "log.txt", "log");
  await mallory.upload(number, "shot.png", "not hers");
  const media = (more) => ({ type: "media", attrs: { id: "made-up", type: "file", collection: "", ...more } });
  const body = doc(...typed("See").content, node("mediaGroup", media({ alt: "shot.png" }), media({})));
  const { attachments } = await tracker.comment(await alice.comment(number, body));
  expect(attachments.map(({ url }) => url)).toEqual([picture, log]);
  expect((await tracker.ticket(number)).attachments).toHaveLength(3);
});

test("a label that a ticket was created with is its creator's doing", async () => {
  const { tracker, alice, bob } = await start();
  const number = await alice.openIssue("A ticket", "", { labels: ["fix"] });
  await bob.label(number, "urgent");
  expect(await tracker.triggers.events(number)).toMatchObject([
    { name: "fix", added: true, by: alice.login },
    { name: "urgent", added: true, by: bob.login },
  ]);
});

test("a ticket that was moved to another project says where to", async () => {
  const { repo, tracker, alice } = await start();
  Object.assign(repo.stored(await alice.openIssue()), { key: "OPS-7", oldKey: "SHOP-1", project: "OPS" });
  await expect(tracker.ticket(1)).rejects.toThrow("SHOP-1 was moved, and is now OPS-7");
});

test("a missing permission, e-mail address or issue type is named, and so is a field that Jira wants", async () => {
  const { host, repo, tracker } = await start();
  const as = (env, entry = {}) => configured({ host, repo }, entry, env);
  expect((await as(host.envOf("mallory")).feed.access()).lacks).toEqual([
    expect.stringContaining('Mallory Stranger lacks the permission "Edit issues"'),
    expect.stringContaining('"Transition issues"'),
  ]);
  await expect(as(host.envOf("mallory")).feed.findPeople("alice")).rejects.toThrow('"Browse users and groups"');
  await expect(as({ ...host.env, JIRA_EMAIL: "" }).feed.access()).rejects.toThrow("Put it in JIRA_EMAIL");
  const ticket = { title: "Weekly", body: "" };
  await expect(as(host.env, { issueType: "Story" }).tracker.triggers.file(ticket)).rejects.toThrow("one of: Task.");
  host.failNext(/^POST \/issue$/, { status: 400, body: { errors: { components: "Component is required." } } });
  await expect(tracker.triggers.file(ticket)).rejects.toThrow("components: Component is required.");
});

test("after a 429 nothing is asked until Jira's time has come", async () => {
  const { host, poll } = await start();
  await poll();
  host.failNext(/search/, { status: 429, headers: { "retry-after": "600" } });
  await expect(poll()).rejects.toThrow(Outage);
  const asked = host.requests.length;
  await expect(poll()).rejects.toThrow("Jira wants no requests until");
  expect(host.requests).toHaveLength(asked);
});
