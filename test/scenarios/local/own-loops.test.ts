import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { write } from "../../support/scratch.js";
import { BRANCH, lastWords, shop, stands } from "./shop.js";

const file = shop();
const hello = { write: { "hi.js": "hello" }, say: "Say hello" };

const QUICK = `version: 2
name: quick
record: branch
steps:
  - { id: build, brief: build.md }
  - { id: lint, run: "! grep LINT hi.js" }
  - { id: sign-off, ask: Ready? }
`;

test("a loop is armed as soon as it is saved, and an item walks on when its file is broken and removed", async () => {
  const item = await file([{ when: "The gate sent this back", ...hello }, { write: { "hi.js": "LINT" } }]);
  const { loop, ref, box } = item;
  const problems = async () => (await loop.client.health()).config.problems;
  write(box.home, { "loops/quick.yaml": QUICK, "loops/build.md": "Build it quickly." });
  await loop.client.comment({ workItem: ref, body: "Keep it small.", loop: "quick" });
  expect(stands(await loop.settled(ref))).toBe("waiting at sign-off");
  expect(item.turns()[0].prompt).toMatch(/Build it quickly.*Keep it small/s);

  write(box.home, { "loops/quick.yaml": QUICK.replace("ask:", "asks:") });
  expect(await problems()).toContainEqual(expect.stringMatching(/quick\.yaml:7.*asks/));
  expect((await loop.client.loops()).map(({ name }) => name)).toContain("quick");

  rmSync(join(box.home, "loops"), { recursive: true });
  expect(await problems()).toEqual([]);
  expect((await loop.client.loops()).map(({ name }) => name)).not.toContain("quick");
  await item.say("changes requested: once more");
  expect(item.turns()[2].prompt).toContain("Build it quickly.");
  expect(stands(await item.say("approved"))).toBe("complete at complete");

  item.git("checkout", BRANCH);
  write(box.root, { "ci-loops/quick.yaml": QUICK, "ci-loops/build.md": "Build it." });
  const codeOf = async (...flags) => (await item.run("check", "--all", ...flags)).code;
  const codes = [codeOf(), codeOf("--recompute"), codeOf("--recompute", "--loops", join(box.root, "ci-loops"))];
  expect(await Promise.all(codes)).toEqual([0, 1, 0]);
});

test("a changed config takes effect at once, and a wrong one leaves the last good one in force", async () => {
  const { loop, agent, box } = await file([hello]);
  const agents = { default: "scripted", define: { scripted: { command: agent.command } } };
  const health = () => loop.client.health();
  loop.configure({ agents, limits: { usdPerDay: 7 }, polling: { intervalSeconds: 1 } });
  expect(await health()).toMatchObject({
    spend: { usdPerDay: 7 },
    config: { problems: [expect.stringMatching(/polling.*restarted/)] },
  });
  for (const text of ["limits: { usdPerDay: lots }", ""]) {
    write(box.home, { "cli-config.yaml": text });
    expect(await health()).toMatchObject({ spend: { usdPerDay: 7 } });
    expect((await loop.cli(["status"])).stdout).toContain("The last good config stays in force.");
  }
  loop.configure({ agents });
  expect(await health()).toMatchObject({ spend: { usdPerDay: null }, config: { problems: [] } });
});

test("`ask` answers beside a waiting branch loop, keeps nothing, and goes on with its conversation", async () => {
  const answers = {
    when: "node: answer",
    write: { "hi.js": "scribble" },
    run: "cat README.md",
    say: "It says {output}",
  };
  const item = await file([answers, hello]);
  const { loop, ref } = item;
  const waiting = await item.say("the-loop do");

  const asked = await item.comment("the-loop ask What does the README say? Approved.");
  expect(asked.ref).toBe(`${ref}/ask`);
  expect(await loop.settled(asked.ref)).toMatchObject({ status: "complete", branch: null });
  const after = await loop.client.show({ workItem: ref });
  expect(lastWords(after)).toContain("It says # Shop");
  expect({ ...after, comments: [] }).toEqual({ ...waiting, comments: [] });
  expect(item.onBranch("hi.js")).toBe("hello");

  await item.comment("the-loop ask And why?");
  await loop.settled(asked.ref);
  const [first, second] = item.turns().filter(({ prompt }) => prompt.includes("node: answer"));
  expect([second.conversation, second.prompt]).toEqual([first.conversation, expect.stringContaining("And why?")]);
});

test("a read-only loop that is escalated is resumed and stopped from its ticket", async () => {
  const item = await file([{ misbehave: "no-login" }]);
  expect((await item.say("the-loop ask Why?")).status).toBe("escalated");
  item.agent.follow([{ say: "Because." }]);
  expect(lastWords(await item.say("the-loop resume"))).toContain("Because.");

  item.agent.follow([{ hold: "never" }]);
  await item.comment("the-loop ask And?");
  expect((await item.say("the-loop stop")).status).toBe("stopped");
});
