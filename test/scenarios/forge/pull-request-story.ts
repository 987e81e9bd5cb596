import { existsSync } from "node:fs";
import { expect } from "vitest";

const SECRET = "made-up-webhook-secret";

/** The settings of a stage, for each way of hearing from the forge. */
export const INTAKES = {
  polling: () => ({ polling: { intervalSeconds: 0.5 } }),
  // No poll comes while the test runs, so each step needs its webhook.
  webhooks: ({ forge }) => ({
    polling: { intervalSeconds: 3600 },
    webhooks: { enabled: true, port: 0 },
    env: { ...forge.env, THE_LOOP_WEBHOOK_SECRET: SECRET },
  }),
};

/** A stranger's ticket goes through a failed check, a review and a conflict to a merge. */
export async function carryToMerge(stage) {
  const { forge, repo, started, ticket } = stage;
  const { alice, bob } = repo;
  if (started.webhookUrl) await repo.addWebhook(`${started.webhookUrl}/webhooks/${forge.kind}`, SECRET);
  const it = await ticket();
  const writes = (when, text, say) => it.on("implementation", { when, write: { [it.file]: text }, say });
  writes("no full stop", "hello.\n", "End the greeting with a full stop");
  writes(`${it.file}:1: Use a capital`, "Hello.\n", "Begin the greeting with a capital");
  writes(["A merge to resolve", it.file], "Hello.\nWelcome.\n", "Keep both greetings");

  const command = await it.say("the-loop start");
  await it.waitsAt("phase-selection");
  const checklist = await it.told("<!-- the-loop:phase-selection -->");
  await alice.editComment(checklist.id, checklist.body.replaceAll("- [x]", "- [ ]"));
  await it.say("the-loop execute");
  await it.waitsAt("human-approval");
  const { number, head, base } = await it.pull();
  expect([base, await repo.reactions(command)]).toEqual(["main", ["eyes"]]);
  expect(await it.events("graph.skips_declared")).toMatchObject([{ nodes: { length: 6 }, by: "@alice" }]);

  await bob.setCheck(head, { name: "lint", state: "failure", log: "no full stop" });
  await it.waitsAt("human-approval", 2);
  expect(await repo.file(it.branch, it.file)).toBe("hello.\n");

  // A forge may move a pull request's head in the background, and a review is of the head that it shows.
  const review = async (...verdict) => {
    await it.until(async () =>
      (await repo.git("ls-remote", repo.cloneUrl, repo.headRef(number))).includes((await it.show()).commit),
    );
    await alice.review(number, ...verdict);
  };
  await review("changes-requested", "Nearly", [{ path: it.file, line: 1, body: "Use a capital" }]);
  await it.waitsAt("human-approval", 3);
  expect(await repo.file(it.branch, it.file)).toBe("Hello.\n");
  // GitLab makes a plain comment of a review's summary, so there the answer is a plain comment too.
  const answers = [...(await repo.inlineComments(number)), ...(await it.ours(repo.pullThread(number)))];
  expect(answers.filter(({ body }) => body.includes("with a capital"))).toHaveLength(1);

  await bob.push("main", { [it.file]: "Welcome.\n" });
  await it.waitsAt("human-approval", 4);
  expect((await it.events("graph.reopened")).map(({ cause }) => cause)).toEqual(["check", "review", "conflict"]);
  expect([it.prompts("verification").length, (await it.events("tests.ran")).length]).toEqual([4, 4]);

  await review("approved");
  await it.becomes("complete", "complete");
  expect(existsSync(it.checkout)).toBe(true);
  await alice.merge(number);
  await it.becomes("complete", "cleanup");
  expect(existsSync(it.checkout)).toBe(false);
  expect(await repo.file("main", it.file)).toBe("Hello.\nWelcome.\n");
  expect(await repo.pulls()).toMatchObject([{ state: "merged" }]);
  expect(await repo.labels(it.number)).toEqual(["loop:cleanup"]);
}
