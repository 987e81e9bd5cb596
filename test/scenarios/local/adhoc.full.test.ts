import { expect, test } from "vitest";
import { until, write } from "../../support/scratch.js";
import { at } from "../../support/walk-work.js";
import { BRANCH, CONFIG, configured, lastWords, shop, stands } from "./shop.js";

const file = shop();
const hello = { write: { "hi.js": "hello" }, say: "Say hello" };
const goodbye = { when: "goodbye", write: { "bye.js": "bye" }, say: "Say goodbye" };

test("tests that fail on the base too escalate, and resume goes on with them shown so", async () => {
  const item = await file([hello], { ...configured(), "old.js": "BUG of old" });
  const escalated = await item.say("the-loop do");
  expect(stands(escalated)).toBe("escalated at work");
  expect(lastWords(escalated)).toMatch(/BUG of old.*also fail on the base/s);
  expect(item.turns()[1].prompt).toContain("leave unrelated failures alone");
  const resumed = await item.say("the-loop resume");
  expect(stands(resumed)).toBe("waiting at review");
  expect(lastWords(resumed)).toContain("failing, also on the base");
});

test("a repository's check sends the work back, and is run on a clean copy of the commit", async () => {
  const files = { ...configured({ checks: { work: ["cat licence.txt"] } }), ".gitignore": "licence.txt\n" };
  const item = await file(
    [{ when: "check fails", write: { ".gitignore": "" } }, { write: { "licence.txt": "MIT", "hi.js": "hello" } }],
    files,
  );
  expect(stands(await item.say("the-loop do"))).toBe("waiting at review");
  expect(item.turns()[1].prompt).toMatch(/cat licence\.txt.*No such file/s);
});

test("an adopted item keeps the test command of the base, whatever the agent adds", async () => {
  const manifest = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const item = await file([{ write: { ...manifest("true"), "hi.js": "hello" } }], {});
  expect(lastWords(await item.say("the-loop do"))).toContain("no test command is configured");
  expect(await item.events("tests.ran")).toEqual([]);
});

test("the agent can neither weaken the config nor edit the state file", async () => {
  const forged = JSON.stringify({ currentNode: "complete" });
  const item = await file([
    { when: "the tests fail:", ...hello },
    { when: "it is a protected path", say: "Understood" },
    { write: { "hi.js": "BUG", [CONFIG]: "commands: { test: 'true' }", [at("graph-state.json")]: forged } },
  ]);
  const asked = await item.say("the-loop do");
  expect([stands(asked), item.turns().length]).toEqual(["waiting at review", 3]);
  expect(lastWords(asked)).toContain("edited `graph-state.json`");
  expect(item.git("diff", "main", BRANCH, "--", CONFIG)).toBe("");
  expect(JSON.parse(item.onBranch(at("graph-state.json"))).currentNode).toBe("review");
});

test("arming again goes on from an unmerged branch, and from the base once that is merged", async () => {
  const item = await file([goodbye, hello]);
  await item.say("the-loop do");
  await item.say("done");
  expect(await item.say("the-loop do say goodbye")).toMatchObject({ branch: BRANCH, currentNode: "review" });
  expect(item.branchFiles()).toEqual(expect.arrayContaining(["hi.js", "bye.js"]));
  expect(JSON.parse(item.onBranch(at("graph-state.json"))).decisions.arming.replaces.currentNode).toBe("complete");
  await item.say("done");

  item.git("merge", BRANCH);
  item.box.commit(item.dir, { "later.js": "later" });
  item.agent.follow([{ write: { "third.js": "third" } }]);
  const { branch } = await item.say("the-loop do a third thing");
  expect(item.git("diff", "--name-only", "main", branch).split("\n")).toEqual([at("graph-state.json"), "third.js"]);
});

test("stop ends the turn at once, and cleanup keeps what it had written", async () => {
  const item = await file([
    { when: "Carry on", say: "Finished" },
    { write: { "half.js": "half" }, hold: "never" },
  ]);
  await item.comment("the-loop do");
  await until(async () =>
    JSON.stringify(await item.loop.client.transcript({ workItem: item.ref })).includes("Write half.js"),
  );
  expect(stands(await item.say("the-loop stop"))).toBe("stopped at work");
  expect(() => process.kill(item.turns()[0].pid, 0)).toThrow(/ESRCH/);
  expect(stands(await item.say("the-loop cleanup"))).toBe("stopped at cleanup");
  expect(item.onBranch("half.js")).toBe("half");
  expect(stands(await item.say("the-loop resume\n\nCarry on"))).toBe("waiting at review");
});

test.each(["fail", "crash"])(
  "a conversation whose load ends in a %s is begun again, with what was said",
  async (load) => {
    const item = await file([hello]);
    await item.say("the-loop do");
    item.agent.follow([goodbye], { load });
    expect(stands(await item.say("Now say goodbye"))).toBe("waiting at review");
    const [first, second] = item.turns();
    expect(second.conversation).not.toBe(first.conversation);
    expect(second.prompt).toMatch(/Add a greeting.*Ready for your review.*Now say goodbye/s);
    expect(await item.events("conversation.restarted")).toHaveLength(1);
  },
);

test("a commit that conflicts with the agent's is handed to the agent to merge, and neither is lost", async () => {
  const item = await file([
    { when: "A merge to resolve", write: { "hi.js": "both" } },
    { when: "Louder", write: { "hi.js": "HELLO" }, hold: "conflict" },
    hello,
  ]);
  await item.say("the-loop do");
  await item.comment("Louder");
  await until(() => item.turns().length === 2);
  item.git("switch", BRANCH);
  write(item.dir, { "hi.js": "bonjour" });
  const mine = item.box.commit(item.dir, {});
  item.git("switch", "main");
  item.agent.letGo("conflict");
  expect(stands(await item.loop.settled(item.ref))).toBe("waiting at review");
  expect([item.onBranch("hi.js"), item.git("merge-base", mine, BRANCH)]).toEqual(["both", mine]);
});
