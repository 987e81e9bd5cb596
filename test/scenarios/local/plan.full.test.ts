import { describe, expect, test } from "vitest";
import { finds, planRules } from "../../support/findings.js";
import { until } from "../../support/scratch.js";
import { BRANCH, lastWords, shop, stands } from "./shop.js";

const BLOCKER = { severity: "blocker", file: "hi.js", line: 1, text: "It greets nobody by name." };
const as = (name) => `reviewer: ${name}\n`;

/** A reviewer's home goes with its copy, so its prompts are read from the transcript. */
async function promptsOf({ loop, ref }, name) {
  const { entries } = await loop.client.transcript({ workItem: ref });
  return entries.filter(({ node, kind }) => node === `review/${name}` && kind === "prompt").map(({ text }) => text);
}

describe("with room for every reviewer", () => {
  const file = shop();

  test("a blocker goes back, the reviewers' writing is dropped, and the branch holds only the product", async () => {
    const it = await file([
      { when: BLOCKER.text, unless: "node: review\n", write: { "hi.js": "hello, you\n" }, say: "Greet them by name" },
      { when: as("correctness"), unless: "You reviewed", write: { "hi.js": "mine" }, say: finds(BLOCKER) },
      ...planRules(),
    ]);
    expect(lastWords(await it.say("the-loop plan"))).toContain("> Add hi.js, and a test of it.");
    const aside = `Nit: ${"keep it short, ".repeat(300)}to the end.`;
    const item = await it.say(`Go ahead.\n\n${aside}`);
    expect(stands(item)).toBe("waiting at approval");
    expect(item.evidence).toMatchObject({
      cautions: [],
      findings: [{ ...BLOCKER, by: "correctness", state: "fixed" }],
    });
    expect(JSON.stringify(item.comments)).not.toContain("the-loop-result");

    const [first, second] = await promptsOf(it, "correctness");
    expect(first).toMatch(/Say hello.*Add hi.js, and a test of it/s);
    expect(first).toContain(aside);
    expect(first).toMatch(/The tests run with .*ran them on this code: passed/s);
    expect(second.trimEnd()).toMatch(/open after your last review.*End your last message with this block.*```$/s);
    expect(first).not.toContain("Greet the visitor");
    expect(second).toMatch(/Attend to what changed since.*hi\.js.*It greets nobody by name/s);

    expect(stands(await it.say("approved"))).toBe("complete at complete");
    expect(it.git("log", "--format=%s", `main..${BRANCH}`)).toBe("Greet them by name\nGreet the visitor");
    expect(it.git("diff", "--name-only", "main", BRANCH)).toBe("hi.js");
  });

  test("a reviewer with no valid block is asked once more, in the same conversation", async () => {
    const it = await file([
      { when: "cannot be counted yet", say: finds({ severity: "minor", text: "A small thing." }) },
      { when: as("security"), say: finds({ severity: "critical", text: "A small thing." }) },
      ...planRules(),
    ]);
    await it.say("the-loop plan");
    expect((await it.say("approved")).evidence.findings).toMatchObject([{ by: "security", severity: "minor" }]);
    expect((await promptsOf(it, "security"))[1]).toMatch(/^Your review cannot be counted yet.*severity/s);
  });

  test("the reviewers work at once, and a crash repeats only the one that had not answered", async () => {
    const it = await file([{ when: as("correctness"), hold: "correctness", say: finds() }, ...planRules()]);
    await it.say("the-loop plan");
    await it.comment("approved");
    await until(
      async () => (await it.events("review.given")).length + (await promptsOf(it, "correctness")).length === 2,
    );
    await it.loop.kill();
    it.agent.letGo("correctness");
    await it.loop.start();
    expect(stands(await it.loop.settled(it.ref))).toBe("waiting at approval");
    expect([(await promptsOf(it, "correctness")).length, (await promptsOf(it, "security")).length]).toEqual([2, 1]);
  });
});

describe("with one slot, and a budget of three turns", () => {
  const file = shop(({ agents }) => ({ agents: { ...agents, maxConcurrent: 1 }, limits: { turnsPerItem: 3 } }));

  test("the reviewers take turns, and each counts against the budget", async () => {
    const it = await file(planRules());
    await it.say("the-loop plan");
    const item = await it.say("approved");
    expect([stands(item), item.asks.kind]).toEqual(["paused at review", "budget"]);
    expect(await it.events("work.queued")).toHaveLength(1);
    expect(await it.events("review.given")).toMatchObject([{ by: "correctness" }]);
  });
});
