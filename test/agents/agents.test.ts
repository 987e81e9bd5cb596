import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { usageOf } from "../../src/agents/last-turn.js";
import { until, write } from "../support/scratch.js";
import { harness, isAlive, item } from "./harness.js";

test("the report is the last message, and the transcript has the whole turn", async () => {
  const { turn, paths, transcript } = harness([
    {
      print: "Welcome to my agent 1.0",
      steps: [{ say: "Let me look." }, { write: { "a.txt": "A" } }, { think: "Hm." }, { say: ["All ", "done."] }],
    },
  ]);
  expect(await turn("Go")).toMatchObject({ report: "All done.", usage: { inputTokens: null, usd: null } });
  expect(readFileSync(join(paths.checkout, "a.txt"), "utf8")).toBe("A");
  expect(await transcript()).toEqual([
    "prompt: [new] Go",
    "message: Let me look.",
    "tool: Write a.txt",
    "thought: Hm.",
    "message: All ",
    "message: done.",
  ]);
});

test("a process serves turns until it is released, and the next loads the conversation without repeating it", async () => {
  const { turn, agent, agents, transcript } = harness([{ when: "One", say: "First." }, { say: "Later." }], {
    definition: { model: "large" },
  });
  const { conversation } = await turn("One");
  await turn("Two", { conversation });
  await agents().release(item);
  expect(isAlive(agent.turns()[0].pid)).toBe(false);
  expect(await turn("Three", { conversation })).toMatchObject({ conversation, report: "Later." });

  const [one, two, three] = agent.turns();
  expect(two.pid).toBe(one.pid);
  expect(three).toMatchObject({ prompt: "Three", history: ["[new] One", "Two"], model: "large" });
  expect((await transcript()).filter((line) => line.includes("First."))).toHaveLength(1);
});

test.each(["fail", "crash"])("a conversation whose loading ends in a %s gives way to a new one", async (load) => {
  const { turn, agent, transcript } = harness([{}], { script: { load } });
  const result = await turn("Go", { conversation: "lost" });
  expect(result).toMatchObject({ report: "Done.", conversation: agent.turns()[0].conversation });
  expect(await transcript()).toEqual([
    expect.stringContaining("could not be loaded"),
    "prompt: [new] Go",
    "message: Done.",
  ]);
});

test("a stopped turn ends its whole tree, and goes on later in the conversation that it had opened", async () => {
  const { turn, agent, paths, restart } = harness([
    { times: 1, usage: { usd: 2 }, orphan: "echo $$ > pid.new; mv pid.new pid; exec sleep 600", misbehave: "silence" },
    { usage: { usd: 1 } },
  ]);
  const stop = new AbortController();
  const stopped = turn("Go", { key: "k", signal: stop.signal });
  const orphan = Number(await until(() => readFileSync(join(paths.checkout, "pid"), "utf8")));
  stop.abort();
  const { conversation, fault, usage } = await stopped;
  expect(usage.usd).toBe(2);
  expect(fault.message).toBe("The turn was stopped.");
  expect([orphan, agent.turns()[0].pid].filter(isAlive)).toEqual([]);

  await restart();
  expect(await turn("Go", { key: "k" })).toMatchObject({ conversation, usage: { usd: 1 } });
  expect(agent.turns()[1]).toMatchObject({ prompt: "[new] Go", history: ["[new] Go"] });
});

test.each([
  ["conversation", {}],
  ["process", { definition: { preset: "claude" }, script: { cost: "process" } }],
])("each turn has its own share of a cost that is totalled by %s", async (_, options) => {
  const rules = [0.1, 0.2, 0.7, 0.4].map((usd) => ({ times: 1, usage: { input: 30, output: 4, usd } }));
  const { turn, restart } = harness(rules, options);
  const { conversation, usage } = await turn("One");
  expect(usage).toEqual({ inputTokens: 30, outputTokens: 4, usd: 0.1 });
  expect((await turn("Two", { conversation })).usage.usd).toBe(0.2);
  await restart();
  expect((await turn("Three", { conversation })).usage.usd).toBe(0.7);
  expect((await turn("Four", { conversation })).usage.usd).toBe(0.4);
});

test("Claude's total is taken up from where it saved it", async () => {
  const { turn, box, restart } = harness([{ usage: { usd: 0.25 } }], { definition: { preset: "claude" } });
  const { conversation } = await turn("One");
  await restart();
  const saved = [0.125, 0.25].map((totalCostUSD) => `${JSON.stringify({ type: "cost-state", totalCostUSD })}\n`);
  write(box.env.HOME, { [`.claude/projects/shop/${conversation}.jsonl`]: saved.join("") });
  expect((await turn("Two", { conversation })).usage.usd).toBe(0.25);
});

test("cached tokens count once, and a cost of zero is an unknown one", () => {
  const expected = { inputTokens: 100, outputTokens: 5, usd: null };
  const tokens = { outputTokens: 5, cachedReadTokens: 90, totalTokens: 105 };
  expect(usageOf({ ...tokens, inputTokens: 10 }, 0, 0)).toEqual(expected);
  expect(usageOf({ ...tokens, inputTokens: 100 }, 0, null)).toEqual(expected);
});

test("at the limit the longest idle process makes room, and a working one is waited for", async () => {
  const { turn, agent } = harness([{ when: "Hold", hold: "go" }, {}], { maxLive: 2 });
  const on = (number) => ({ item: `local:shop#${number}` });
  await turn("Go", on(1));
  await turn("Go", on(2));
  const third = turn("Hold", on(3));
  await until(() => agent.turns().length === 3);
  expect(agent.turns().map(({ pid }) => isAlive(pid))).toEqual([false, true, true]);

  const fourth = turn("Hold", on(4));
  const giveUp = new AbortController();
  const queued = [turn("Never", { ...on(5), signal: giveUp.signal }), turn("Last", on(6))];
  await until(() => agent.turns().length === 4);
  giveUp.abort();
  expect(await queued[0]).toMatchObject({ conversation: null, fault: { message: "The turn was stopped." } });
  expect(agent.turns()).toHaveLength(4);
  agent.letGo("go");
  expect(await Promise.all([third, fourth, queued[1]])).toMatchObject(Array(3).fill({ report: "Done." }));
  expect(agent.turns().filter(({ pid }) => isAlive(pid))).toHaveLength(2);
});

test("a review has a conversation and a process of its own, and leaves the item's conversation alone", async () => {
  const { turn, agent } = harness([{}]);
  const { conversation } = await turn("Work");
  await turn("Review", { conversation, fresh: true });
  expect(agent.turns()[1]).toMatchObject({ prompt: "[new] Review", history: [] });
  expect(isAlive(agent.turns()[1].pid)).toBe(false);
  await turn("More", { conversation });
  expect(agent.turns()[2].history).toEqual(["[new] Work"]);
});

test("a kept process is replaced when its checkout was rebuilt", async () => {
  const { turn, paths } = harness([{ write: { "a.txt": "A" } }]);
  const { conversation } = await turn("One");
  rmSync(paths.checkout, { recursive: true });
  expect(await turn("Two", { conversation })).toMatchObject({ conversation, report: "Done." });
  expect(existsSync(join(paths.checkout, "a.txt"))).toBe(true);
});

test("without a sandbox the person decides on each permission, and it is never granted for good", async () => {
  const rules = [{ steps: [{ ask: "Read notes" }, { ask: "Delete notes" }] }];
  const asked = harness(rules, { askPermission: async ({ title }) => title === "Read notes" });
  expect((await asked.turn("Go")).report).toBe("allow_once\nreject_once");
  expect((await harness(rules).turn("Go")).report).toBe("allow_once\nallow_once");
});

test("the agent gets the variables named for it, and no secret is shown, even in pieces", async () => {
  const env = { MY_KEY: "key-0123456789", GITHUB_TOKEN: "forge-0123456789" };
  const { turn, paths } = harness(
    [
      { when: "Crash", crash: "bad key key-0123456789" },
      { run: "echo $MY_KEY/$GITHUB_TOKEN # key-0123456789", say: ["{output} forge-01", "2345", "6789 forge"] },
    ],
    { env, definition: { passEnv: ["MY_KEY"] }, secrets: [env.GITHUB_TOKEN] },
  );
  expect((await turn("Use forge-0123456789")).report).toBe("[redacted]/ [redacted] forge");
  expect((await turn("Crash")).fault.message).toContain("bad key [redacted]");
  expect(readFileSync(paths.transcript, "utf8")).not.toMatch(/key-0|forge-0|6789/);
});

test("a very long report keeps its start and its end", async () => {
  const { report } = await harness([{ say: ["Start.", "x".repeat(300_000), "\nQUESTION: Which?"] }]).turn("Go");
  expect(report).toMatch(/^Start\.x+\n\n\[…\]\n\nx+\nQUESTION: Which\?$/);
  expect(report.length).toBeLessThan(41_000);
});

test("an agent is handed its MCP servers in a new conversation and in a loaded one", async () => {
  const mcpServers = [{ name: "tools", command: "sh", args: ["-s"], env: { MODE: "quiet" } }];
  const { turn, agent, restart } = harness([{ say: "Done." }], { definition: { mcpServers } });
  const { conversation } = await turn("One");
  await restart();
  await turn("Two", { conversation });

  const handed = [
    { ...mcpServers[0], command: expect.stringMatching(/^\/.*\/sh$/), env: [{ name: "MODE", value: "quiet" }] },
  ];
  expect(agent.turns()).toMatchObject([{ mcpServers: handed }, { mcpServers: handed, history: ["[new] One"] }]);
});

test.each([
  [{ command: "no-such-program" }, "no-such-program was not found"],
  [{ url: "http://127.0.0.1:1/mcp", type: "sse" }, "cannot reach an MCP server by sse"],
])("an MCP server that the agent cannot use, %j, is named before any prompt", async (server, said) => {
  const { turn, agent } = harness([], { definition: { mcpServers: [{ name: "tools", ...server }] } });
  expect((await turn("Go")).fault).toEqual({ kind: "setup", message: expect.stringContaining(said) });
  expect(agent.turns()).toEqual([]);
});
