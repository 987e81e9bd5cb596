import { expect, test } from "vitest";
import { parse } from "yaml";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { compiled } from "../support/generated-loops.js";
import { story } from "../support/walk.js";
import { at, doc } from "../support/walk-work.js";

const loopOf = (steps) => compiled({ version: 2, name: "own", on: { keyword: "the-loop own" }, steps: parse(steps) });
const withLoop = (steps, settings = {}) =>
  story({ loops: [...shippedLoops(), loopOf(steps)], keywords: { own: "the-loop own" }, ...settings });
const plan = { write: { [at("plan.md")]: doc(["Approach"]) } };

const FIX = `
- { id: plan, agent: Write a short plan., produces: plan.md, sections: [Approach], skippable: true }
- { id: plan-ok, ask: Is this the right plan?, skippable: true }
- { id: build, agent: Build it., tests: true }
- { id: lint, run: npm run lint }
- { id: dba, ask: The schema changes., when: { changed: [migrations/**] } }
- { id: sign-off, ask: Ready to merge? }
`;
const built = (...turns) =>
  withLoop(FIX)
    .agent("build", ...turns)
    .say("the-loop own")
    .execute("plan", "plan-ok");

test("the steps run in order, and a `when` step that does not apply shows as skipped with the reason", () => {
  const item = withLoop(FIX).agent("plan", plan).say("the-loop own");
  expect(item.stands).toBe("waiting at phase-selection");
  expect(item.execute().stands).toBe("waiting at plan-ok");
  expect(item.prompts("plan")[0]).toMatch(/Write a short plan.*docs\/specs\/issue-1\/plan\.md/s);
  expect(item.lastPost).toContain("Is this the right plan?");
  expect(item.say("approved").stands).toBe("waiting at sign-off");
  expect(item.check("dba")).toMatchObject({ status: "skip", messages: [expect.stringContaining("migrations/**")] });
  expect(item.say("approved").stands).toBe("complete at complete");
  expect(item.turns).toEqual(["plan", "build"]);
});

test("a document without its sections goes back to its author", () => {
  const item = withLoop(FIX)
    .agent("plan", { write: { [at("plan.md")]: "# Plan\n" } }, plan)
    .say("the-loop own")
    .execute();
  expect(item.findings()).toEqual([expect.stringContaining("Approach")]);
  expect(item.stands).toBe("waiting at plan-ok");
});

test("a failed command goes back with its output, and the third failure in a row escalates", () => {
  const lint = (count) => ({ write: { "app.js": `LINT ${count}` } });
  const mended = built(lint(1));
  expect(mended.prompts("build")[1]).toContain("LINT 1");
  expect(mended.stands).toBe("waiting at sign-off");

  const stuck = built(lint(1), lint(2), lint(3));
  expect([stuck.stands, stuck.turns.length]).toEqual(["escalated at lint", 3]);
});

test("rework passes every later step again, a `when` gate included once its paths are touched", () => {
  const item = built({}, { write: { "migrations/1.sql": "create" } });
  expect(item.say("changes requested: add a table").stands).toBe("waiting at dba");
  expect(item.seen.runs).toEqual(["tests", "checks", "tests", "checks"]);
  expect(item.say("approved").stands).toBe("waiting at sign-off");
});

test("a person's push is judged by every `when` and `run` before the last gate can be answered", () => {
  const item = built();
  item.someonePushes({ "migrations/1.sql": "drop" }).pullIs({});
  expect(item.stands).toBe("waiting at dba");
  expect(item.say("approved").stands).toBe("waiting at sign-off");
  item.someonePushes({ "app.js": "LINT" }).pullIs({});
  expect(item.prompts("build").at(-1)).toContain("LINT");
});

test("two `when` steps that keep changing each other's paths escalate, and go on when a person says so", () => {
  const edits = (path) => [1, 2, 3, 4, 5].map((round) => ({ write: { [path]: `round ${round}` } }));
  const item = withLoop(`
- { id: build, agent: Build it. }
- { id: api, agent: Mend the API., when: { changed: [app.js, schema.sql] } }
- { id: db, agent: Mend the schema., when: { changed: [api.js] } }
- { id: sign-off, ask: Ready to merge? }
`)
    .agent("build", { write: { "app.js": "built" } })
    .agent("api", ...edits("api.js"))
    .agent("db", ...edits("schema.sql").slice(0, 4), { write: {} })
    .say("the-loop own");
  expect([item.stands, item.turns.length]).toEqual(["escalated at api", 9]);
  expect(item.lastPost).toContain("other steps keep changing");
  expect(item.say("the-loop resume").stands).toBe("waiting at sign-off");
});

test("the author is told that the work was sent back, and a request says when it quotes only a `when` step", () => {
  const item = withLoop(`
- { id: build, agent: Build it. }
- { id: changelog, agent: Add a line., when: { changed: [app.js] } }
- { id: sign-off, ask: Ready to merge?, back: build }
`)
    .agent("build", { write: { "app.js": "built" } }, { write: { "app.test.js": "tested" } })
    .agent("changelog", { write: { "CHANGELOG.md": "a line" } }, { write: {} })
    .say("the-loop own")
    .say("changes requested: add a test");
  expect(item.prompts("build").at(-1)).toMatch(/wrote, and with this sent your work back\n.*\n.*add a test/);
  expect(item.lastPost).toContain("report of the `changelog` step alone:\n\n> Finished changelog.");
});

test("a change request leads to its `back`, even one that was skipped", () => {
  const item = withLoop(FIX.replace("Ready to merge?", "Ready to merge?, back: plan"))
    .agent("plan", plan)
    .say("the-loop own")
    .execute("plan", "plan-ok")
    .say("changes requested: think first");
  expect(item.turns).toEqual(["build", "plan", "build"]);
});

test.each([
  ["gains a step behind it", FIX.replace("- { id: lint", "- { id: audit, agent: Audit it. }\n- { id: lint")],
  ["renames the step that it is at", FIX.replace("sign-off", "last-word")],
  ["is removed", null],
])("an item walks on as it was armed when its loop %s", (_, edited) => {
  const item = built();
  item.rules.loops = [...shippedLoops(), ...(edited ? [loopOf(edited)] : [])];
  expect(item.say("changes requested: again").stands).toBe("waiting at sign-off");
  expect(item.say("approved").stands).toBe("complete at complete");
  expect(item.turns).toEqual(["build", "build"]);
  expect(item.state.stateFile.nodes).not.toHaveProperty("audit");
});

test("a loop for other repositories is not armed here", () => {
  const loop = { ...loopOf(FIX), on: { repos: ["github:acme/web"] } };
  const item = story({ loops: [...shippedLoops(), loop], keywords: { own: "the-loop own" } }).say("the-loop own");
  expect(item.stands).toBe("unarmed");
  expect(item.lastPost).toContain("other repositories");
});

test("a force to complete on a forge pushes the work and opens its pull request", () => {
  const item = story().say("the-loop start");
  item.agent("self-review", { say: "QUESTION: which?" }).execute("spec-chain", "plan");
  expect(item.stands).toBe("waiting at self-review");
  expect(item.force("complete").stands).toBe("complete at complete");
  expect(item.pushedFiles).toHaveProperty(["app.js"]);
  expect(item.state.pullRequest.current).toMatchObject({ state: "open", draft: false });
});

test("after `done` and a closed pull request, resuming as told opens a new one", () => {
  const item = story().say("the-loop do").say("done").pullIs({ state: "closed" });
  expect(item.lastPost).toContain("the-loop resume");
  item.say("the-loop resume");
  expect(item.seen.pulls.map(({ number }) => number)).toEqual([null, null]);
  expect(item.stands).toBe("waiting at review");
});
