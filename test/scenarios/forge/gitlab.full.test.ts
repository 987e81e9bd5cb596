import { describe, expect, test } from "vitest";
import { startGitLab } from "../../support/gitlab/index.js";
import { carryToMerge, INTAKES } from "./pull-request-story.js";
import { OWN, ownStage } from "./stage.js";

const onGitLab = (context, settings?) => ownStage(context, { startForge: startGitLab, ...(settings && { settings }) });

describe.concurrent("on GitLab", () => {
  test("a stranger's issue is carried to a merge", async (context) => {
    const stage = await onGitLab(context, INTAKES.polling);
    await carryToMerge(stage);
    expect((await stage.repo.issue(1)).open).toBe(false);
  });

  test("issue 1 and merge request 1 are two items, and no report runs a quick action", async (context) => {
    const { forge, repo, loop, ticket, started } = await onGitLab(context, INTAKES.webhooks);
    await repo.addWebhook(`${started.webhookUrl}/webhooks/gitlab`, loop.env.THE_LOOP_WEBHOOK_SECRET);
    const { alice, mallory } = repo;
    await mallory.forkAndOpenPull({ branch: "theirs", files: { "theirs.txt": "a\n" }, editable: true });
    const it = await ticket("Greet the customer", "Say hello.");
    it.on("work", { write: { [it.file]: "hello\n" }, say: "Add a greeting\n\n/merge\n/close\n\n```\n/approve\n```" });
    await it.say("the-loop do");
    await it.waitsAt("review");
    expect([it.number, (await it.pull()).number]).toEqual([1, 2]);
    expect(await it.status()).toContain("!2");
    expect(await repo.comments("!1")).toEqual([]);

    await alice.comment("!1", "done");
    await alice.comment("!1", "the-loop pause");
    await it.told("changed nothing", "!1");
    expect((await it.show()).status).toBe("waiting");
    expect(await loop.client.resolve({ item: (await it.pull()).url })).toEqual({ ref: it.ref });
    expect(await loop.client.resolve({ item: (await repo.pulls())[0].url })).toEqual({ ref: `${repo.ref}!1` });

    await alice.comment("!2", "done");
    await it.becomes("complete");
    expect(forge.world.quickActions).toEqual([]);
  });

  test("a merge request from a fork walks the inner loop of the issue that has its number", async (context) => {
    const { repo, ticket, item } = await onGitLab(context);
    const outer = await ticket();
    await outer.say("the-loop start");
    await outer.waitsAt("phase-selection");
    const theirs = { branch: "part", files: { "src/part.txt": "a part\n" }, body: "Closes #1", editable: true };
    const { number, head } = await repo.mallory.forkAndOpenPull(theirs);
    const inner = item(outer.number, number);
    await repo.alice.comment("!1", "the-loop start");
    await inner.waitsAt("pr-approval");
    expect((await repo.pulls())[0].head).not.toBe(head);
    expect([
      (await inner.posted("the-loop:status", "!1")).length,
      (await outer.posted("the-loop:status")).length,
    ]).toEqual([1, 1]);

    await repo.alice.review(number, "approved");
    await inner.becomes("complete");
    expect((await outer.show()).currentNode).toBe("phase-selection");
  });

  test("what the pipeline includes is protected", async (context) => {
    const { repo, ticket } = await onGitLab(context);
    const pipeline = {
      ".gitlab-ci.yml":
        "include: [{ local: /ci/*.yml }, 'https://example.com/a.yml']\nlint: { script: !reference [a, b] }\n",
      "ci/build.yml": "deploy: { trigger: { include: deploy/child.yml } }\n",
      "deploy/child.yml": "a: { script: ls }\n",
    };
    await repo.alice.push("main", pipeline);
    const it = await ticket();
    const changes = { "ci/new.yml": "mine\n", "deploy/child.yml": "mine\n", "deploy/notes.txt": "mine\n" };
    it.on("work", { write: changes });
    it.on("work", { when: "ci/new.yml", say: "Leave the pipeline as it is" });
    await it.say("the-loop do");
    await it.waitsAt("review");
    const pushed = await Promise.all(Object.keys(changes).map((path) => repo.file(it.branch, path)));
    expect(pushed).toEqual([null, pipeline["deploy/child.yml"], "mine\n"]);
  });

  test("on a shared account, a comment whose answer is lost to a kill is neither doubled nor read as hers", async (context) => {
    const { forge, repo, loop, ticket } = await onGitLab(context, ({ forge }) => ({ env: forge.envOf("alice") }));
    const it = await ticket();
    it.on("work", { write: { [it.file]: "hello\n" }, say: "done" });
    const killed = new Promise((resolve) => {
      forge.failNext(/^POST .*\/notes$/, { status: 0, lands: true, before: () => loop.kill().then(resolve) });
    });
    await it.say("the-loop do");
    await killed;
    await loop.start();
    await it.waitsAt("review");
    const ours = (await repo.comments(it.number)).filter(({ body }) => body.startsWith(OWN));
    const keys = ours.map(({ body }) => body.split("\n")[1]);
    expect([keys.length, new Set(keys).size]).toEqual([2, 2]);
    expect((await it.show()).comments.filter(({ own }) => !own)).toMatchObject([{ body: "the-loop do" }]);
  });
});
