import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { adapterOf } from "../../src/trackers/adapters.js";
import { accessContract } from "./access-contract.js";
import { commentsContract } from "./comments-contract.js";
import { pullContract } from "./pull-contract.js";

/** What every code host with pull requests does. `start` gives what `connect` does. */
export function codeHostContract(start) {
  describe("polling", () => pollContract(start));
  describe("pull requests", () => pullContract(start));
  describe("access", () => accessContract(start));
  describe("comments on pull requests", () =>
    commentsContract(async () => {
      const { repo, forge, alice } = await start();
      let opened = 0;
      async function open() {
        const branch = `topic-${++opened}`;
        await alice.push(branch, { "a.txt": "a\n" });
        return alice.openPull({ branch });
      }
      return { comments: forge.comments, open, labels: (number) => repo.labels(repo.pullThread(number)) };
    }));
}

function pollContract(start) {
  test("a comment on a pull request is reported as that pull request's", async () => {
    const { repo, forge, poll, alice } = await start();
    const ticket = await alice.openIssue();
    await alice.push("topic", { "a.txt": "a\n" });
    const pull = await alice.openPull({ branch: "topic", title: "A change" });
    await poll();
    await alice.comment(repo.pullThread(pull), "On the pull request");
    const { comments, changed } = await poll();
    expect(comments).toMatchObject([
      { thread: pull, body: "On the pull request", ...(pull === ticket && { onPull: true }) },
    ]);
    expect(changed).toMatchObject([{ number: pull, isPull: true, open: true }]);
    expect(await forge.comments.comment(comments[0].id)).toMatchObject({ body: "On the pull request" });
    expect(await forge.asTicket(pull)).toMatchObject({ title: "A change", author: "alice", isPull: true });
  });

  test("the base is reported when the default branch moves or changes, and not when another does", async () => {
    const { repo, poll, alice } = await start();
    await poll();
    const main = await alice.push("main", { "a.txt": "a\n" });
    expect((await poll()).base).toBeNull();
    const commit = await alice.push("dev", { "b.txt": "b\n" });
    expect((await poll()).base).toEqual({ branch: "dev", commit });
    expect((await poll()).base).toBeNull();
    await repo.setDefaultBranch("main");
    expect((await poll()).base).toEqual({ branch: "main", commit: main });
  });

  test("a renamed repository is followed, for writes too, and reported", async () => {
    const { repo, tracker, codeHost, poll, alice } = await start();
    const number = await alice.openIssue();
    await poll();
    await repo.rename(`${repo.name.split("/")[1]}-renamed`);
    await tracker.post(number, "Still here");
    expect(await poll()).toMatchObject({ movedTo: repo.name, comments: [{ body: "Still here" }] });
    expect((await codeHost.remote()).url).toBe(repo.cloneUrl);
  });

  test("its webhooks name the repository and the pull request", async () => {
    const { host, repo, alice, bob } = await start();
    const heard = [];
    const server = createServer(async (request, response) => {
      const body = Buffer.concat(await request.toArray());
      heard.push(adapterOf(host.kind).readWebhook("secret", { header: (name) => request.headers[name], body }));
      response.end();
    }).listen(0, "127.0.0.1");
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, "listening");
    const number = await alice.openIssue();
    const head = await alice.push("topic", { "a.txt": "a\n" });
    const pull = await alice.openPull({ branch: "topic" });
    await repo.addWebhook(`http://127.0.0.1:${server.address().port}/`, "secret");

    async function hears(action, expected) {
      heard.length = 0;
      await action();
      const webhook = expect.objectContaining({ verified: true, repo: repo.ref, ...expected });
      await expect.poll(() => heard, { timeout: 30_000 }).toContainEqual(webhook);
    }
    await hears(() => bob.comment(number, "Hello"), { pulls: [], checks: false });
    await hears(() => bob.comment(repo.pullThread(pull), "Hello"), { pulls: [pull] });
    await hears(() => bob.review(pull, "approved"), { pulls: [pull] });
    await hears(() => bob.setCheck(head, { state: "failure" }), { checks: true });
  });
}
