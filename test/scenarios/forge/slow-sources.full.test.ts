import { expect, test } from "vitest";
import { theLoop } from "../../support/daemon.js";
import { startGitHub } from "../../support/github/index.js";
import { scratch, until } from "../../support/scratch.js";

test("a repository that hangs holds up no start, stop or other repository, and loses no command", async () => {
  const github = await startGitHub();
  const [healthy, hanging] = [await github.createRepo(), await github.createRepo({ name: "slow" })];
  const [first, second] = [await healthy.alice.openIssue(), await hanging.alice.openIssue()];
  const config = {
    repos: [healthy.ref, hanging.ref],
    trackers: github.trackers,
    polling: { intervalSeconds: 0.25 },
    routing: { authorizedUsers: ["alice"] },
  };
  const loop = theLoop(scratch(), config, { env: github.env });
  const isAnswered = async (repo, number) => (await repo.comments(number)).some(({ author }) => author === "bot");
  const asked = new Promise((resolve) => github.beforeNext(/acme\/slow/, () => new Promise(() => resolve(true))));

  await loop.start();
  await asked;
  await hanging.alice.comment(second, "the-loop pause");
  await healthy.alice.comment(first, "the-loop pause");
  await until(() => isAnswered(healthy, first));
  expect((await loop.client.health()).repos[1]).toMatchObject({ polledAt: null, error: null });
  expect((await loop.stop()).code).toBe(0);
  expect(loop.log()).not.toContain("a poll failed");

  // Its first poll is made only now, after the command.
  await loop.start();
  await until(() => isAnswered(hanging, second));
});
