import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { adapterOf } from "../../src/trackers/adapters.js";
import { createForges } from "../../src/trackers/forges.js";
import { until } from "../support/scratch.js";
import { accessContract } from "./access-contract.js";
import { trackerContract } from "./contract.js";
import { pullContract } from "./pull-contract.js";
import { triggerContract } from "./trigger-contract.js";

/** A repository whose default branch is `dev`, and its tracker. `poll` keeps the cursor, through JSON as the store does. */
export async function connect(host, { settings = host.settings, env = host.env } = {}) {
  const repo = await host.createRepo({ defaultBranch: "dev" });
  const tracker = createForges(settings, env)(repo.ref);
  let cursor = null;
  async function poll(through = tracker) {
    const activity = await through.forge.poll(cursor);
    cursor = JSON.parse(JSON.stringify(activity.cursor));
    return activity;
  }
  return { host, repo, tracker, forge: tracker.forge, poll, ...repo };
}

export const bodies = (activity) => activity.comments.map((comment) => comment.body);
export const nothing = { comments: [], changed: [], base: null, movedTo: null };

/** What GitHub and Gitea both do. `getHost` gives a started test forge. */
export function forgeContract(getHost) {
  const start = async () => connect(await getHost());

  describe("as a tracker", () =>
    trackerContract(async () => {
      const { tracker, repo, alice } = await start();
      return {
        tracker,
        defaultBranch: "dev",
        openTicket: alice.openIssue,
        say: alice.comment,
        labels: repo.labels,
        addLabel: alice.label,
      };
    }));
  describe("links", () => linkContract(start));
  describe("polling", () => pollContract(start));
  describe("triggers", () => triggerContract(start));
  describe("pull requests", () => pullContract(start));
  describe("access", () => accessContract(start));
}

function linkContract(start) {
  test("a link names a ticket only in this repository", async () => {
    const { host, repo, tracker } = await start();
    const here = ["#7", `${repo.name}#7`, `${host.site}/${repo.name}/issues/7#issuecomment-1`];
    const elsewhere = ["acme/other#7", `${host.site}/acme/other/issues/7`, `https://example.com/${repo.name}/issues/7`];
    expect([...here, ...elsewhere].map(tracker.ticketAt)).toEqual([7, 7, 7, null, null, null]);
  });

  test("an upload is fetched from a private repository, within its limit, and no other link is", async () => {
    const { host, repo, tracker, alice } = await start();
    await host.makePrivate?.(repo);
    const link = await alice.upload(await alice.openIssue(), "trace.txt", "0123456789");
    const { name, bytes } = await tracker.attachment(link, 10);
    expect([name, Buffer.from(bytes).toString()]).toEqual(["trace.txt", "0123456789"]);
    await expect(tracker.attachment(link, 9)).rejects.toThrow("over the limit");
    await expect(tracker.attachment(link.replace(/.{12}$/, "0".repeat(12)), 10)).rejects.toThrow("it is gone");

    using requests = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("Nothing may be asked for"));
    for (const other of [
      link.replace(host.site, "https://example.com"),
      `${host.site}/api/v1/user`,
      "#1",
      "../a.png",
    ]) {
      expect(await tracker.attachment(other, 10)).toBeNull();
    }
    expect(requests).not.toHaveBeenCalled();
  });
}

function pollContract(start) {
  test("history is passed over, and all that follows is reported once, in order, also after a restart", async () => {
    const { host, repo, poll, alice, mallory } = await start();
    const number = await mallory.openIssue();
    await alice.comment(number, "the-loop do");
    expect(await poll()).toMatchObject(nothing);

    const id = await alice.comment(number, "one");
    await mallory.comment(number, "two");
    const activity = await poll();
    expect(activity.comments).toMatchObject([
      { id, thread: number, author: "alice", body: "one", editedAt: null },
      { author: "mallory", body: "two" },
    ]);
    expect(activity.changed).toMatchObject([{ number, isPull: false, open: true }]);

    await alice.comment(number, "three");
    expect(bodies(await poll(createForges(host.settings, host.env)(repo.ref)))).toEqual(["three"]);
    expect(await poll()).toMatchObject(nothing);
  });

  test("more comments than a page holds all arrive", async () => {
    const { poll, alice } = await start();
    const number = await alice.openIssue();
    await poll();
    const written = Array.from({ length: 105 }, (_, index) => `comment ${index}`);
    for (const body of written) await alice.comment(number, body);
    expect(bodies(await poll())).toEqual(written);
  });

  test("a comment edited before it is first seen says so", async () => {
    const { host, tracker, poll, alice, bob } = await start();
    await poll();
    const id = await alice.comment(await alice.openIssue(), "Thanks");
    host.advance?.(1);
    let edits = 0;
    await until(async () => (await bob.editComment(id, `LGTM ${edits++}`)) && (await tracker.comment(id)).editedAt);
    const [comment] = (await poll()).comments;
    expect(comment.editedAt > comment.at).toBe(true);
  });

  test("closing a ticket, and comments on a pull request, are reported", async () => {
    const { tracker, poll, alice } = await start();
    const ticket = await alice.openIssue();
    await alice.push("topic", { "a.txt": "a\n" });
    const pull = await alice.openPull({ branch: "topic" });
    await poll();
    await alice.close(ticket);
    await alice.comment(pull, "On the pull request");
    const { comments, changed } = await poll();
    expect(comments).toMatchObject([{ thread: pull, body: "On the pull request" }]);
    expect(changed).toMatchObject([
      { number: ticket, isPull: false, open: false },
      { number: pull, isPull: true, open: true },
    ]);
    expect(await tracker.ticket(ticket)).toMatchObject({ open: false, author: "alice" });
    expect((await tracker.ticket(pull)).isPull).toBe(true);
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
    const { repo, tracker, poll, alice } = await start();
    const number = await alice.openIssue();
    await poll();
    await repo.rename(`${repo.name.split("/")[1]}-renamed`);
    await tracker.post(number, "Still here");
    expect(await poll()).toMatchObject({ movedTo: repo.name, comments: [{ body: "Still here" }] });
    expect((await tracker.remote()).url).toBe(repo.cloneUrl);
  });

  test("its signed webhooks name the repository and the pull request", async () => {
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
    await hears(() => bob.comment(pull, "Hello"), { pulls: [pull] });
    await hears(() => bob.review(pull, "approved"), { pulls: [pull] });
    await hears(() => bob.setCheck(head, { state: "failure" }), { checks: true });
  });
}
