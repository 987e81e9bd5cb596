import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { LoopError } from "../../src/errors.js";
import { until } from "../support/scratch.js";

export const unchanged = { pull: null, reviews: null, checks: null };

const verdictsIn = (reviews) => reviews.filter(({ state }) => state !== "commented");
const inlineIn = (reviews) =>
  reviews.flatMap(({ author, commit, inline }) => inline.map((each) => ({ author, commit, ...each })));

/** Opens a pull request of ours. `watch` keeps the cursor, through JSON as the store does. */
export async function withPull(story, { draft = false } = {}) {
  const head = await story.bot.push("work", { "cart.js": "one\ntwo\nthree\n" });
  const request = { branch: "work", base: "dev", title: "Fix the cart", body: "A briefing", draft };
  const pull = await story.forge.openPull(request);
  let cursor = null;
  async function watch() {
    const activity = await story.forge.watchPull(pull.number, cursor);
    cursor = JSON.parse(JSON.stringify(activity.cursor));
    return activity;
  }
  return { ...story, head, request, pull, number: pull.number, watch };
}

export function pullContract(start) {
  test("opening twice gives one pull request, and a draft is finished", async () => {
    const { repo, forge, request, pull, number, head } = await withPull(await start(), { draft: true });
    expect(pull).toMatchObject({
      state: "open",
      draft: true,
      head,
      branch: "work",
      base: "dev",
      fork: null,
      mergedBy: null,
    });
    expect(await forge.openPull(request)).toEqual(pull);

    await forge.finishPull(number, { title: "Done", body: "The record" });
    await forge.finishPull(number, { title: "Done", body: "The record" });
    expect(await repo.pulls()).toMatchObject([{ title: "Done", body: "The record", draft: false, url: pull.url }]);
    await forge.finishPull(number, { title: "é".repeat(400), body: "" });
    expect((await repo.pulls())[0].title).toMatch(/^é{244,249}…$/);
    await expect(forge.openPull({ ...request, branch: "never-pushed" })).rejects.toThrow(LoopError);
  });

  test("submitted reviews arrive with their inline comments", async () => {
    const { host, watch, number, head, alice, bob, bot } = await withPull(await start());
    expect(await watch()).toMatchObject({ pull: { number }, reviews: [], checks: { head, failed: [] } });
    const inline = [
      { path: "cart.js", line: 2, body: "Rename this" },
      { path: "cart.js", line: 3, body: "And this" },
    ];
    const id = await alice.review(number, "changes-requested", "Two things", inline);
    await bot.review(number, "pending", "Not sent", [inline[0]]);
    await bob.review(number, "approved");
    const { reviews } = await watch();
    const whole = host.showsReviewsInParts ? {} : { body: "Two things", inline };
    expect(verdictsIn(reviews)).toMatchObject([
      { id, thread: number, author: "alice", state: "changes-requested", commit: head, ...whole },
      { author: "bob", state: "approved", commit: head, body: "" },
    ]);
    expect(inlineIn(reviews)).toMatchObject(inline.map((each) => ({ author: "alice", commit: head, ...each })));
    expect(await watch()).toMatchObject(unchanged);
  });

  test("an approval keeps its commit after a push, and can be taken back", async () => {
    const { watch, number, head, alice, bot } = await withPull(await start());
    const id = await alice.review(number, "approved");
    await watch();
    await bot.push("work", { "cart.js": "new\n" });
    await alice.dismissReview(number, id);
    expect((await watch()).reviews).toMatchObject([{ id, state: "dismissed", commit: head }]);
  });

  test("a review says if an inline comment was edited after it was submitted", async () => {
    const { watch, number, alice, bob } = await withPull(await start());
    const inline = [{ path: "cart.js", line: 2, body: "Rename this" }];
    await bob.review(number, "commented", "", inline);
    const id = await alice.review(number, "commented", "", inline);
    // Some forges keep whole seconds.
    await setTimeout(1100);
    await alice.editInline(number, id, "LGTM");
    expect((await watch()).reviews).toMatchObject([{ edited: false }, { edited: true, inline: [{ body: "LGTM" }] }]);
  });

  test("an inline comment has its side, hunk and thread, and a reply is its own author's", async () => {
    const story = await start();
    await story.alice.push("dev", { "cart.js": "zero\none\ntwo\nthree\n" });
    const { repo, forge, watch, number, alice, bob, mallory } = await withPull(story);
    await alice.review(number, "changes-requested", "One thing", [
      { path: "cart.js", line: 1, side: "old", body: "Put this back" },
    ]);
    const [{ discussion }] = (await watch()).reviews[0].inline;
    await forge.reply(number, discussion, "Shall I?");
    await mallory.replyTo(number, "Put this back", "No");
    await bob.replyTo(number, "Put this back", "Yes, do this");
    await alice.replyTo(number, "Put this back", "Agreed");

    const { reviews } = await watch();
    expect(await forge.reviews(number)).toEqual(reviews);
    const by = (login) => reviews.filter(({ author }) => author === login);
    const place = { path: "cart.js", line: 1, side: "old", hunk: expect.stringMatching(/^@@.*\n-zero$/), discussion };
    expect(inlineIn(by("alice"))).toMatchObject([{ ...place, body: "Put this back", earlier: [] }, { body: "Agreed" }]);
    expect(by("alice").at(-1).state).toBe("commented");
    const earlier = [
      { author: "alice", body: "Put this back" },
      { author: "bot", body: "Shall I?" },
      { author: "mallory", body: "No" },
    ];
    expect(by("bob")).toMatchObject([{ state: "commented", inline: [{ ...place, body: "Yes, do this", earlier }] }]);
    expect(await repo.inlineComments(number)).toHaveLength(5);
  });

  test("auto-merge is switched off, and a check is known to fail on the base too", async () => {
    const { repo, forge, number, head, alice } = await withPull(await start());
    await alice.setCheck(head, { state: "pending" });
    await alice.autoMerge(number);
    expect([await forge.stopAutoMerge(number), await forge.stopAutoMerge(number)]).toEqual([true, false]);

    await alice.setCheck(await repo.head("dev"), { name: "audit", state: "failure" });
    await alice.setCheck(await repo.head("dev"), { name: "unit", state: "success" });
    expect(await forge.failingOn("dev", ["unit", "audit", "new"])).toEqual(["audit"]);
    expect(await forge.failingOn("gone", ["audit"])).toEqual([]);
  });

  test("our review has its comments on their lines, and our status is no check", async () => {
    const { host, repo, forge, watch, number, head, alice } = await withPull(await start());
    const comments = [{ path: "cart.js", line: 2, body: "This divides by zero" }];
    await forge.postReview(number, { commit: head, body: "One finding", comments });
    expect(await forge.reviews(number)).toMatchObject([
      {
        author: "bot",
        state: "commented",
        commit: head,
        body: host.showsReviewsInParts ? "" : "One finding",
        inline: [{ ...comments[0], side: "new" }],
      },
    ]);

    expect(await forge.maySetStatus()).toBe(true);
    expect(await forge.hasStatus(head)).toBe(false);
    await forge.setStatus(head, { state: "pending", description: "Waiting" });
    expect(await forge.hasStatus(head)).toBe(true);
    expect(await repo.status(head)).toEqual({ state: "pending", description: "Waiting" });
    await alice.setStatus(head, { name: "the-loop", state: "failure" });
    expect((await watch()).checks.failed).toEqual([]);
  });

  test("open pull requests are listed, and a file of the default branch is read", async () => {
    const { forge, number, head, alice } = await withPull(await start());
    expect(await forge.openPulls()).toMatchObject([{ number, head }]);
    await alice.push("dev", { ".config/é.yaml": "status: ✓" });
    expect([await forge.file(".config/é.yaml"), await forge.file(".config/none")]).toEqual(["status: ✓", null]);
  });

  test("the forge lets nobody approve their own pull request", async () => {
    const { number, bot } = await withPull(await start());
    await expect(bot.review(number, "approved")).rejects.toThrow(/422|401/);
  });

  test("a failed check is reported with its log until it passes or the head moves", async () => {
    const { watch, head, alice, bot } = await withPull(await start());
    await watch();
    await alice.setCheck(head, { name: "lint", state: "success" });
    await alice.setCheck(head, { name: "unit", state: "pending" });
    expect(await watch()).toMatchObject(unchanged);

    await alice.setCheck(head, { name: "unit", state: "failure", log: "expected 3, got 2" });
    const unit = { name: "unit", log: expect.stringContaining("expected 3, got 2") };
    expect((await watch()).checks).toMatchObject({ head, failed: [unit] });
    expect(await watch()).toMatchObject(unchanged);
    await alice.setStatus(head, { name: "deploy", state: "error", log: "no space" });
    expect((await watch()).checks.failed).toMatchObject([unit, { name: "deploy", log: "no space" }]);
    await alice.setCheck(head, { name: "unit", state: "success" });
    expect((await watch()).checks.failed).toMatchObject([{ name: "deploy" }]);

    const next = await bot.push("work", { "cart.js": "fixed\n" });
    expect(await until(async () => (await watch()).checks)).toEqual({ head: next, failed: [] });
  });

  test("a merge names who merged, and closing is not merging", async () => {
    const { repo, forge, watch, number, request, alice } = await withPull(await start());
    await alice.close(repo.pullThread(number));
    expect((await watch()).pull).toMatchObject({ state: "closed", mergedBy: null });

    const again = await forge.openPull(request);
    await alice.merge(again.number);
    expect(await forge.pull(again.number)).toMatchObject({ state: "merged", mergedBy: "alice", branch: "work" });
    expect(await repo.file("dev", "cart.js")).toBe("one\ntwo\nthree\n");
  });

  test("a fork's pull request names the fork, and is not taken for ours from a branch of the same name", async () => {
    const { repo, forge, mallory, bot } = await start();
    const branch = "修正/表示";
    const { number, head, cloneUrl } = await mallory.forkAndOpenPull({ branch, files: { "a.txt": "theirs\n" } });
    expect(await forge.pull(number)).toMatchObject({ head, branch, fork: cloneUrl });
    expect(await repo.git("ls-remote", "origin", forge.headRef(number))).toContain(head);

    await bot.push(branch, { "a.txt": "ours\n" });
    const ours = await forge.openPull({ branch, base: "dev", title: "Ours", body: "", draft: false });
    expect(ours).toMatchObject({ number: number + 1, branch, fork: null });
  });
}
