import { describe, expect, test, vi } from "vitest";
import { project } from "../../src/config/tracker-schema.js";
import { keyIn } from "../../src/engine/effects/comments.js";
import { Outage } from "../../src/errors.js";
import { isOwn } from "../../src/reading/markers.js";
import { createSources, repoOfUrl } from "../../src/trackers/sources.js";
import { ours } from "./comments-contract.js";
import { connect } from "./connect.js";
import { bodies, feedContract, nothing } from "./feed-contract.js";
import { trackerContract } from "./tracker-contract.js";
import { triggerContract } from "./trigger-contract.js";

/** A project's ports under an entry of `projects`. */
export function configured({ host, repo }, entry, env = host.env) {
  const projects = () => [project.parse({ tickets: repo.ref, repo: "gitea:acme/shop", ...entry })];
  return createSources(host.settings, env, { projects })(repo.ref);
}

/** Every contract, for a tracker that holds no code. `limits` are those of `commentsContract`. */
export function projectContract(startHost, limits = {}) {
  const start = async (options?) => ({ ...(await connect(await startHost(options))), ...limits });

  describe("as a tracker", () =>
    trackerContract(async () => {
      const { tracker, repo, alice } = await start();
      const people = { openTicket: alice.openIssue, say: alice.comment, addLabel: alice.label };
      return { tracker, labels: repo.labels, ...people, ...limits };
    }));
  describe("its feed", () => feedContract(start));
  describe("triggers", () => triggerContract(start));
  describe("as a project", () => {
    markerTests(start);
    pollTests(start);
    setUpTests(start);
  });
}

function markerTests(start) {
  test("on a shared account our markers show as no HTML, come back on every read, and tell ours from hers", async () => {
    const { host, repo, alice } = await start();
    const { tracker, feed } = configured({ host, repo }, {}, host.envOf("alice"));
    const number = await alice.openIssue();
    const { cursor } = await feed.poll(null);
    const { id } = await tracker.post(number, ours("<!-- the-loop:status -->\n\napproved"));
    await alice.comment(number, "approved");
    await tracker.edit(id, ours("<!-- the-loop:status -->\n\nLGTM", "k2"));

    const marks = (comments) => comments.map(({ body }) => [isOwn(body), keyIn(body)]);
    const expected = [
      [true, "k2"],
      [false, null],
    ];
    expect(marks((await feed.poll(cursor)).comments)).toEqual(expected);
    expect(marks(await tracker.comments(number))).toEqual(expected);
    expect(marks(await tracker.postedByUs(number))).toEqual(expected);
    expect((await tracker.comment(id)).body).toContain("<!-- the-loop:status -->");
    expect(repo.shown(number).join()).not.toMatch(/<!|agent-comment/);
  });

  test("the markers of another account's comment are not put back", async () => {
    const { host, repo, tracker, alice } = await start();
    const number = await alice.openIssue();
    await configured({ host, repo }, {}, host.envOf("mallory")).tracker.post(number, ours("Hello"));
    expect((await tracker.comments(number)).map(({ body }) => isOwn(body))).toEqual([false]);
  });

  test("a person whom we have read is shown by name", async () => {
    const { repo, tracker, alice } = await start();
    const number = await alice.openIssue();
    await tracker.ticket(number);
    await tracker.post(number, ours(`Phases chosen by ${alice.login}.`));
    expect(repo.shown(number)[0]).toContain(`Phases chosen by ${alice.name}.`);
  });
}

function pollTests(start) {
  test("a quiet poll is one request, with 3 tickets and with 120", async () => {
    const { host, poll, alice } = await start();
    await poll();
    for (const count of [3, 117]) {
      for (let made = 0; made < count; made++) await alice.openIssue();
      expect((await poll()).changed).toHaveLength(count);
      host.advance(660);
      // One poll learns of the clock's jump, and the next moves the cursor past the tickets.
      await poll();
      const { cursor } = await poll();
      const before = host.requests.length;
      expect(await poll()).toEqual({ ...nothing, cursor });
      expect([host.requests.length - before, cursor.seen]).toEqual([1, {}]);
    }
  });

  test.for([-3_600_000, 3_600_000])(
    "a clock that is %i ms ahead loses nothing, and replays no history",
    async (aheadMs) => {
      const { host, feed, poll, alice } = await start({ aheadMs });
      const number = await alice.openIssue();
      await alice.comment(number, "before");
      // Replies tell the time in whole seconds.
      host.advance(2);
      await poll();
      host.advance(2);
      await alice.comment(number, "after");
      expect(bodies(await poll())).toEqual(["after"]);
      expect(Math.abs(feed.clockAhead() - aheadMs)).toBeLessThan(10_000);
    },
  );

  test("a poll that fails loses nothing, and a token that is revoked later is not taken for silence", async () => {
    const { host, repo, poll, alice } = await start();
    await poll();
    await alice.comment(await alice.openIssue(), "one");
    host.failNext(/./, { status: 503 });
    await expect(poll()).rejects.toThrow(Outage);
    const variable = host.trackers[host.kind].tokenEnv;
    const revoked = configured({ host, repo }, {}, { ...host.env, [variable]: "stale" });
    await expect(poll(revoked)).rejects.toThrow(variable);
    await expect(revoked.tracker.edit("1/1", "Gone?")).rejects.toThrow(variable);
    expect(bodies(await poll())).toEqual(["one"]);
  });
}

function setUpTests(start) {
  test("a key or a link names a ticket only in this project", async () => {
    const { host, repo, tracker, alice } = await start();
    const { url } = await tracker.ticket(await alice.openIssue());
    const key = `${repo.name}-1`;
    const elsewhere = ["OTHER-1", "#1", url.replace(key, "OTHER-1"), url.replace(host.site, "https://example.com")];
    expect([key, url, ...elsewhere].map(tracker.ticketAt)).toEqual([1, 1, null, null, null, null]);
    expect(repoOfUrl(host.settings, url)).toEqual({ repo: repo.ref, number: 1 });
  });

  test("an upload is fetched within its limit, and no other link is", async () => {
    const { host, tracker, alice } = await start();
    const link = await alice.upload(await alice.openIssue(), "trace.txt", "0123456789");
    const { name, bytes } = await tracker.attachment(link, 10);
    expect([name, Buffer.from(bytes).toString()]).toEqual(["trace.txt", "0123456789"]);
    await expect(tracker.attachment(link, 9)).rejects.toThrow("over the limit");
    host.world.files.clear();
    await expect(tracker.attachment(link, 10)).rejects.toThrow("it is gone");

    using requests = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("Nothing may be asked for"));
    for (const other of [link.replace(host.site, "https://example.com"), `${host.site}/graphql`, "#1", "../a.png"]) {
      expect(await tracker.attachment(other, 10)).toBeNull();
    }
    expect(requests).not.toHaveBeenCalled();
  });

  test("a ticket follows the phases that have a status, ends as done, and is never reopened", async () => {
    const { host, repo, alice } = await start();
    const { tracker } = configured({ host, repo }, { statuses: { design: "in progress", cleanup: "In Progress" } });
    const number = await alice.openIssue();
    const after = (step) => step.then(() => repo.status(number));
    expect(await after(tracker.showPhase(number, "design"))).toBe("In Progress");
    expect(await after(tracker.showPhase(number, "design"))).toBe("In Progress");
    expect(await after(tracker.showPhase(number, "implementation"))).toBe("In Progress");
    expect(await after(configured({ host, repo }, { doneStatus: null }).tracker.finish(number))).toBe("In Progress");
    await expect(configured({ host, repo }, { doneStatus: "Shipped" }).tracker.finish(number)).rejects.toThrow(
      `${repo.name}-1 cannot be moved to "Shipped"`,
    );
    expect(await after(tracker.finish(number))).toBe("Done");
    expect(await after(tracker.finish(number))).toBe("Done");
    expect(await after(tracker.showPhase(number, "cleanup"))).toBe("Done");
  });

  test("the account is named, with each status that will not do", async () => {
    const { host, repo, bot } = await start();
    expect(await configured({ host, repo }, {}).feed.access()).toEqual({ login: bot.login, lacks: [] });
    const wrong = { statuses: { design: "Planning", complete: "Done" }, doneStatus: "Shipped" };
    expect((await configured({ host, repo }, wrong).feed.access()).lacks).toEqual([
      expect.stringMatching(/no status "Planning".*statuses\.design.*In Progress/),
      expect.stringContaining('"Done" closes a ticket'),
      expect.stringMatching(/no status "Shipped".*doneStatus/),
    ]);
  });

  test("people are found by their id or their name", async () => {
    const { feed, alice } = await start();
    const her = [{ id: alice.login, name: alice.name }];
    expect(await Promise.all([alice.login, "alice", "nobody"].map(feed.findPeople))).toEqual([her, her, []]);
    expect(await feed.findPeople("")).toHaveLength(4);
  });

  test("an unknown project and a missing token each name the fix", async () => {
    const { host, repo } = await start();
    const unknown = createSources(host.settings, host.env)(`${host.kind}:NOWHERE`).feed;
    await expect(unknown.poll(null)).rejects.toThrow(/name is right/);
    await expect(unknown.access()).rejects.toThrow(/name is right/);
    await expect(configured({ host, repo }, {}, {}).feed.access()).rejects.toThrow(host.trackers[host.kind].tokenEnv);
  });
}
