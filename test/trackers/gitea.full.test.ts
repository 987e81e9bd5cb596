import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { OWN_MARKER } from "../../src/reading/markers.js";
import { createSources } from "../../src/trackers/sources.js";
import { startGitea } from "../support/gitea.js";
import { until } from "../support/scratch.js";
import { connect } from "./connect.js";
import { nothing } from "./feed-contract.js";
import { forgeContract } from "./forge-contract.js";
import { withPull } from "./pull-contract.js";

let gitea;
beforeAll(async () => {
  gitea = await startGitea({ keep: true });
});
afterAll(() => gitea?.stop());

forgeContract(() => gitea);

test("once more tickets than a page holds have been read, a quiet poll is three requests", async () => {
  const { poll, alice } = await connect(gitea);
  await poll();
  for (let count = 0; count < 55; count++) await alice.openIssue();
  expect((await poll()).changed).toHaveLength(55);

  using requests = vi.spyOn(globalThis, "fetch");
  await until(async () => {
    await new Promise((resolve) => setTimeout(resolve, 500));
    requests.mockClear();
    expect(await poll()).toMatchObject(nothing);
    return requests.mock.calls.length === 3;
  });
});

test("a thread goes on through our answer when its line has changed, and otherwise starts anew", async () => {
  const { repo, forge, watch, number, alice, bot } = await withPull(await connect(gitea));
  const comment = (body) => alice.review(number, "commented", "", [{ path: "cart.js", line: 2, body }]);
  async function change(line) {
    const head = await bot.push("work", { "cart.js": `one\n${line}\nthree\n` });
    await until(async () => (await repo.git("ls-remote", repo.cloneUrl, repo.headRef(number))).includes(head));
  }
  const earlier = async () => (await forge.reviews(number)).at(-1).inline[0].earlier.map(({ author }) => author);

  await comment("Use a digit");
  const [{ discussion }] = (await watch()).reviews[0].inline;
  await change("2");
  await forge.reply(number, discussion, `${OWN_MARKER}\nDone.`);
  await comment("And in the other file?");
  expect(await earlier()).toEqual(["alice", "bot"]);
  await alice.replyTo(number, "Use a digit", "Better");
  expect(await earlier(), "a reply on the old code").toEqual(["alice", "bot"]);

  await change("something else");
  await comment("What is this?");
  expect(await earlier()).toEqual([]);
});

test("a request for changes that its author's next one replaced is still read, and one that was dismissed is not", async () => {
  const { forge, number, alice } = await withPull(await connect(gitea));
  const states = async () => (await forge.reviews(number)).map(({ state }) => state);
  await alice.review(number, "changes-requested", "First");
  const second = await alice.review(number, "changes-requested", "Second");
  expect(await states()).toEqual(["changes-requested", "changes-requested"]);
  await alice.dismissReview(number, second);
  expect(await states()).toEqual(["dismissed", "dismissed"]);
});

test("a file's link opens its page", async () => {
  const { forge, alice } = await connect(gitea);
  const commit = await alice.push("dev", { "docs/a b#1.md": "Found me\n" });
  expect(await (await fetch(forge.fileUrl(commit, "docs/a b#1.md"))).text()).toContain("Found me");
});

test("an upload that the text does not link is listed beside it", async () => {
  const { tracker, alice } = await connect(gitea);
  const number = await alice.openIssue();
  const [linked, url] = [await alice.upload(number, "a.txt", "a"), await alice.upload(number, "b.txt", "b")];
  await alice.editIssue(number, { body: `[a](${linked})` });
  expect((await tracker.ticket(number)).attachments).toEqual([{ name: "b.txt", url }]);
});

test.each([
  ["a writer, in a public repository", "bot"],
  ["an owner, in a private one", "alice"],
])("a failed Actions job gives its log to %s", async (_, login) => {
  const story = await connect(gitea, { env: gitea.envOf(login) });
  const workflow = "on: [pull_request]\njobs:\n  unit:\n    runs-on: linux\n    steps: [{ run: npm test }]\n";
  await story.alice.push("dev", { ".gitea/workflows/ci.yml": workflow });
  if (login === "alice") await gitea.makePrivate(story.repo);
  const { watch, forge, repo, alice } = await withPull(story);
  await gitea.failNextJob(repo, "running\nexpected 3, got 2");
  const [{ name, log, url }] = await until(
    async () => (await watch()).checks?.failed.length && (await forge.watchPull(1, null)).checks.failed,
  );
  expect([log, url]).toEqual(["running\nexpected 3, got 2", `${gitea.site}/${repo.name}/actions/runs/1/jobs/0`]);

  await alice.setStatus(await repo.head("dev"), { name: name.replace("pull_request", "push"), state: "failure" });
  expect(await forge.failingOn("dev", [name])).toEqual([name]);
});

test("a token without the issue scope is named", async () => {
  const { repo } = await connect(gitea);
  const GITEA_TOKEN = await gitea.addToken("bot", ["write:repository", "read:user"]);
  const { lacks } = await createSources(gitea.settings, { GITEA_TOKEN })(repo.ref).feed.access();
  expect(lacks).toEqual([expect.stringContaining("write:issue")]);
});

test("a team cannot be read without the scope, nor by a member of the organization who is not in it", async () => {
  const { repo, teams } = await connect(gitea);
  await expect(teams.members("acme/writers")).rejects.toThrow("read:organization");
  const asBob = createSources(gitea.settings, gitea.envOf("bob"))(repo.ref);
  await expect(asBob.teams.members("acme/Owners")).rejects.toThrow("a place in the team");
});

test("a deleted account's comment has no author", async () => {
  const own = await startGitea();
  const { poll, mallory } = await connect(own);
  await poll();
  await mallory.comment(await mallory.openIssue(), "the-loop do");
  await own.deleteUser("mallory");
  expect((await poll()).comments).toMatchObject([{ author: null, body: "the-loop do" }]);
});
