import { expect, test } from "vitest";
import { GOAL, ownStage } from "./stage.js";
import { goodWork } from "./work.js";

test("a yes on the forge does not approve a plan that changed off the branch after it was written", async (context) => {
  const { ticket, agent } = await ownStage(context, {
    repo: { files: { "README.md": "# No config\n" } },
    settings: () => ({ routing: { authorizedUsers: ["alice", "bob"] } }),
  });
  const it = await ticket();
  const plan = `${it.dir}/contribution.md`;
  const rewritten = `${goodWork(it.dir, it.file)["scoped-plan"].write[plan]}\nAlso drop the orders table.\n`;
  it.on("scoped-plan", { when: "too vague", times: 1, hold: "rewriting", write: { [plan]: rewritten } });
  await it.say(`the-loop contribute\n${GOAL}`);
  await it.waitsAt("phase-selection");
  await it.say("the-loop execute");
  const first = await it.waitsAt("plan-approval");

  await it.say("Changes requested: too vague");
  await it.until(() => it.prompts("scoped-plan").length === 2);
  await it.say("Approved", "bob");
  await it.until(async () => (await it.show()).comments.some(({ author }) => author === "bob"));
  agent.letGo("rewriting");

  const second = await it.waitsAt("plan-approval", 2);
  expect([second.commit === first.commit, second.request === first.request]).toEqual([true, false]);
  expect((await it.events("gate.answered")).map(({ verdict }) => verdict)).not.toContain("approved");
});
