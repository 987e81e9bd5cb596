import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { transcriptCap } from "../../../src/agents/transcript.js";
import { scratch } from "../../support/scratch.js";
import { processesOf, stage } from "../trust/stage.js";

const half = { write: { "half.txt": "half done\n" } };

async function expectEscalated(item, cause, turns) {
  expect(await item.settled()).toMatchObject({ status: "escalated", currentNode: "work", pullRequest: null });
  expect((await item.said()).at(-1)).toMatch(cause);
  expect((await item.said()).at(-1)).toContain("`the-loop resume`");
  expect(await item.events("turn.failed")).toHaveLength(turns);
  expect(await item.events("graph.advanced")).toEqual([]);
}

test("each failed turn is tried three times and escalated with its cause, while another item goes on", async () => {
  const box = scratch();
  const cases = {
    dressed: [{ say: "API Error: 400 Bad Request" }, /3 times in a row[\s\S]*400 Bad Request/],
    refusing: [{ say: "I will not.", stop: "refusal" }, /Reword the ticket[\s\S]*I will not/],
    garbage: [{ misbehave: "garbage" }, /ACP mode[\s\S]*Segmentation fault/],
    endless: [{ misbehave: "endless-output" }, /output would not end/],
    unbroken: [{ misbehave: "endless-line" }, /line of more than 32 MB/],
    orphaning: [{ orphan: `sleep 600; : ${box.root}`, crash: "out of memory" }, /code 3[\s\S]*out of memory/],
  };
  const rules = Object.values(cases).map(([rule], at) => ({ when: `issue-${at + 1}`, ...half, ...rule }));
  const env = { NODE_OPTIONS: "--max-old-space-size=128" };
  const world = await stage({ box, env, rules: [...rules, { write: { "hi.txt": "hi\n" } }] });
  const items = {};
  for (const name of Object.keys(cases)) items[name] = await world.arm(`Be ${name}`);

  const healthy = await world.arm("Add a greeting");
  await world.loop.reaches(items.endless.ref, ({ settled }) => settled, 200_000);
  for (const [name, [, cause]] of Object.entries(cases)) await expectEscalated(items[name], cause, 3);
  expect(await healthy.settled()).toMatchObject({ currentNode: "review", usage: { turns: 1 } });
  expect(processesOf(box)).toEqual([]);
  expect(statSync(items.endless.paths.transcript).size).toBeLessThanOrEqual(transcriptCap);

  world.agent.follow([{}]);
  expect(await items.dressed.reply("the-loop resume")).toMatchObject({ currentNode: "review" });
  expect(await world.repo.file(items.dressed.branch, "half.txt")).toBe("half done\n");
});

test.each([
  ["silence", "idleMinutes", /of silence.*raise limits.idleMinutes/],
  ["overrun", "turnMinutes", /Split the task, or raise limits.turnMinutes/],
])("%s is ended by limits.%s", async (misbehave, limit, cause) => {
  const world = await stage({ rules: [{ ...half, misbehave }], config: { limits: { [limit]: 0.01 } } });
  await expectEscalated(await world.arm("Take your time"), cause, 3);
  expect(processesOf(world.box)).toEqual([]);
});

test("a missing login is said at once, a usage limit is waited out, and a lost conversation begins again", async () => {
  const world = await stage({
    rules: [
      { when: "Log in", misbehave: "no-login" },
      // More than the three attempts that a fault gets.
      { when: "issue-2", times: 4, fail: "Usage limit reached. Try again in 1 second." },
      { write: { "hi.txt": "hi\n" } },
    ],
  });
  const [locked, limited] = [await world.arm("Log in"), await world.arm("Wait your turn")];
  await expectEscalated(locked, /not logged in.*agents.define.scripted.passEnv/, 1);

  expect(await limited.settled()).toMatchObject({ currentNode: "review", status: "waiting" });
  expect(limited.turns().at(-1).prompt).toContain("Wait your turn");
  expect(await limited.events("turn.failed")).toHaveLength(4);
  expect((await limited.said()).filter((body) => body.includes("I will go on by myself at"))).toHaveLength(1);

  world.agent.follow([{}], { load: "fail" });
  expect(await limited.reply("Now in French")).toMatchObject({ currentNode: "review", status: "waiting" });
  expect(limited.turns().at(-1)).toMatchObject({
    history: [],
    prompt: expect.stringMatching(/Wait your turn.*French/s),
  });
  expect(await limited.events("conversation.restarted")).toHaveLength(1);
  expect(processesOf(world.box)).toEqual([]);
});
