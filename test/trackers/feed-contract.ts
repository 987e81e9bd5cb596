import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { LoopError } from "../../src/errors.js";
import { createSources } from "../../src/trackers/sources.js";
import { until } from "../support/scratch.js";

export const bodies = (activity) => activity.comments.map((comment) => comment.body);
export const nothing = { comments: [], changed: [], base: null, movedTo: null };

/** What the feed of every tracker does. `start` gives what `connect` does. */
export function feedContract(start) {
  test("history is passed over, and all that follows is reported once, in order, also after a restart", async () => {
    const { host, repo, poll, alice, mallory } = await start();
    const number = await mallory.openIssue();
    await alice.comment(number, "the-loop do");
    expect(await poll()).toMatchObject(nothing);

    const id = await alice.comment(number, "one");
    await mallory.comment(number, "two");
    const activity = await poll();
    expect(activity.comments).toMatchObject([
      { id, thread: number, author: alice.login, body: "one", editedAt: null },
      { author: mallory.login, body: "two" },
    ]);
    expect(activity.changed).toMatchObject([{ number, isPull: false, open: true }]);

    await alice.comment(number, "three");
    expect(bodies(await poll(createSources(host.settings, host.env)(repo.ref)))).toEqual(["three"]);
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

  test("a first poll that comes late reports what was written since the start", async () => {
    const { feed, alice } = await start();
    const number = await alice.openIssue();
    await alice.comment(number, "before");
    // Some services keep whole seconds.
    await setTimeout(1001 - (Date.now() % 1000));
    const startedAt = Date.now();
    await setTimeout(2);
    await alice.comment(number, "after");
    const first = await feed.poll(null, startedAt);
    expect(bodies(first)).toEqual(["after"]);
    expect(await feed.poll(first.cursor)).toMatchObject(nothing);
  });

  test("closing a ticket is reported", async () => {
    const { tracker, poll, alice } = await start();
    const number = await alice.openIssue();
    await poll();
    await alice.close(number);
    expect((await poll()).changed).toMatchObject([{ number, isPull: false, open: false }]);
    expect(await tracker.ticket(number)).toMatchObject({ open: false, author: alice.login });
  });

  test("a rejected token names its variable", async () => {
    const { host, repo } = await start();
    const variable = host.trackers[host.kind].tokenEnv;
    const rejected = createSources(host.settings, { ...host.env, [variable]: "stale" })(repo.ref).feed.poll(null);
    await expect(rejected).rejects.toThrow(LoopError);
    await expect(rejected).rejects.toThrow(`Put a current token in ${variable}.`);
  });
}
