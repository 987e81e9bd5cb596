import { describe, expect, test } from "vitest";
import { OWN, ownStage, sharedStage } from "./stage.js";

test("an ad-hoc task ends in one pull request, though the daemon is restarted at each step", async (context) => {
  const { repo, loop, agent, ticket } = await ownStage(context);
  const it = await ticket();
  const whileStopped = (act) => loop.stop().then(act).then(loop.start);
  it.on("work", { hold: "restarted", write: { [it.file]: "hello\n" }, say: "Add a greeting" });
  it.on("work", { when: "Say goodbye too", write: { [it.file]: "hello\ngoodbye\n" }, say: "Add a farewell" });

  await whileStopped(() => it.say("the-loop do"));
  await it.until(() => it.prompts().length === 1);
  await whileStopped(() => agent.letGo("restarted"));
  await it.waitsAt("review");
  expect(await repo.labels(it.number)).toEqual(["loop:implementation"]);
  expect(await it.status()).toContain("waiting at `review`");

  await whileStopped(() => it.say("Say goodbye too"));
  await it.waitsAt("review", 2);
  await whileStopped(() => it.say("done"));
  const done = await it.becomes("complete");

  const pulls = await repo.pulls();
  expect(pulls).toMatchObject([{ state: "open", draft: false, author: "bot", base: "main", branch: it.branch }]);
  expect(pulls[0].title).toBe("Add a greeting");
  for (const part of [`Closes #${it.number}`, "Add a farewell"]) expect(pulls[0].body).toContain(part);
  expect(pulls[0].body).toContain("chosen by alice. No automated review ran");
  expect(done.pullRequest.number).toBe(pulls[0].number);
  expect(await repo.file(it.branch, it.file)).toBe("hello\ngoodbye\n");
  expect(await repo.file("main", it.file)).toBeNull();

  const [command] = await repo.comments(it.number);
  expect(await repo.reactions(command.id)).toEqual(["eyes"]);
  expect(await repo.labels(it.number)).toEqual(["loop:complete"]);
  expect((await it.ours()).map(({ body }) => /the-loop:status|Ready for your review/.exec(body)?.[0])).toEqual([
    "the-loop:status",
    "Ready for your review",
    "Ready for your review",
  ]);
  expect(await it.status()).toContain(`#${pulls[0].number}`);
});

describe.concurrent("with the authorized person's own token", () => {
  const stage = sharedStage({ settings: ({ forge }) => ({ env: forge.envOf("alice") }) });

  test("a stranger's command and verdict do nothing, and neither do the product's own comments", async () => {
    const { repo, loop } = stage;
    const [untouched, it] = [await stage.ticket(), await stage.ticket()];
    const command = await untouched.say("the-loop do", "mallory");
    it.on("work", { write: { [it.file]: "hello\n" }, say: "Add a greeting\n\ndone\n\nthe-loop stop" });
    await it.say("the-loop do");
    await it.waitsAt("review");
    await it.say("done", "mallory");
    const marked = await it.say(`${OWN}\ndone`);
    await stage.caughtUp();

    expect(await it.told("Ready for your review")).toMatchObject({ author: "alice" });
    expect(await it.show()).toMatchObject({ status: "waiting", currentNode: "review", settled: true });
    expect(it.prompts()).toHaveLength(1);
    expect((await it.ours()).at(-1).id).toBe(marked);
    expect([await untouched.ours(), await repo.reactions(command)]).toEqual([[], []]);
    expect((await loop.client.list()).items.map(({ ref }) => ref)).not.toContain(untouched.ref);

    await it.say("LGTM");
    await it.becomes("complete");
  });

  test("the operator may spell a ref in any case, and is stopped where it is unwatched or ambiguous", async () => {
    const { box, forge, loop, repo } = stage;
    const [it] = await stage.inReview();
    const shouted = it.ref.replace(/:.*#/, (name) => name.toUpperCase());
    expect((await loop.client.show({ workItem: shouted })).ref).toBe(it.ref);

    const unwatched = await forge.createRepo({ name: "unwatched" });
    const arming = { workItem: `${unwatched.ref}#${await unwatched.alice.openIssue()}`, body: "the-loop do" };
    await expect(loop.client.comment(arming)).rejects.toThrow("is not watched");

    const dir = box.repo({ [`docs/specs/issue-${it.number - 1}/notes.md`]: "" }, "clone");
    box.git(dir, "remote", "add", "origin", repo.cloneUrl);
    const { ref } = await loop.client.create({ dir, title: "A local ticket" });
    await expect(loop.client.resolve({ item: String(it.number), dir })).rejects.toThrow(`both ${ref} and ${it.ref}`);
  });

  test("the forge refuses their Approve, and their commented reviews work", async () => {
    const { alice } = stage.repo;
    const [it, pull] = await stage.inReview();
    await expect(alice.review(pull.number, "approved")).rejects.toMatchObject({ status: 422 });
    it.on("work", { when: `${it.file}:1: Louder`, write: { [it.file]: "HELLO\n" }, say: "Shout the greeting" });
    await alice.review(pull.number, "commented", "", [{ path: it.file, line: 1, body: "Louder" }]);
    await it.waitsAt("review", 2);
    expect(await stage.repo.file(it.branch, it.file)).toBe("HELLO\n");
    await alice.review(pull.number, "commented", "LGTM");
    await it.becomes("complete");
  });
});
