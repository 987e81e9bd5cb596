import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { scratch } from "../support/scratch.js";
import { scriptedAgent } from "../support/scripted-agent.js";

test("an answer names its request and is given once, and stats counts what it sent back", async () => {
  const box = scratch();
  const agent = scriptedAgent(box, [{ run: "echo more >> hi.txt", usage: { usd: 0.5 } }]);
  const loop = theLoop(box, { agents: { default: "scripted", define: { scripted: { command: agent.command } } } });
  await loop.start();
  const { ref } = await loop.client.create({ dir: box.repo(), title: "Greet" });
  await loop.client.comment({ workItem: ref, body: "the-loop do" });
  await loop.settled(ref, "review");

  const { request, verdicts } = await loop.json(["show", ref]);
  expect(verdicts).toEqual(["done", "more-work"]);
  const more = [
    "answer",
    ref,
    "more-work",
    "--request",
    request,
    "--remarks",
    "Done",
    "--idempotency-key",
    "1",
    "--wait",
  ];
  expect(await loop.json(more)).toEqual(await loop.json(more));
  expect(agent.prompts()).toHaveLength(2);
  expect(await loop.cli(["answer", ref, "done", "--request", request])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no longer open"),
  });
  const force = ["graph", "force", ref, "--to", "complete", "--reason", "Fine", "--at", "work"];
  expect(await loop.cli(force)).toMatchObject({ code: 1, stderr: expect.stringContaining("no longer at work") });

  expect(await loop.json(["stats"])).toMatchObject({
    total: { started: 1, underWay: 1, turns: 2, usd: 1 },
    sentBack: [{ node: "review", times: 1, visits: 2 }],
  });
  expect((await loop.cli(["stats", "local:shop"])).stdout).toMatch(/review +pdlc-adhoc-loop +2 +█+ 1/);
});
