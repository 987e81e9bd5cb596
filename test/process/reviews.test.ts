import { describe, expect, test } from "vitest";
import { loadLoop, shippedLoops } from "../../src/config/loops/shipped.js";
import { compileLoop } from "../../src/process/compile/compile.js";
import { evidenceOf } from "../../src/process/evidence/summary.js";
import { quotesOf, quoteText } from "../../src/process/words/people.js";
import { reviewerPrompt } from "../../src/process/words/reviewer-prompt.js";
import { story } from "../support/walk.js";
import { at, SPEC_CHAIN } from "../support/walk-work.js";

const BLOCKER = { severity: "blocker", file: "app.js", line: 40, text: "An empty cart divides by zero." };
const MINOR = { severity: "minor", file: "cart.js", line: 3, text: "This name misleads." };
const finds = (...findings) => ({ findings });

/** An item of the `plan` loop whose plan waits for approval. */
const planned = (options?) =>
  story(options)
    .agent("plan", { write: { [at("plan.md")]: "Add one line.\n" } })
    .say("the-loop plan");

/** The `plan` loop with its review step changed. */
function withReview(review) {
  const steps = [
    { id: "plan", agent: "Plan.", produces: "plan.md" },
    { id: "plan-approval", ask: "Right?" },
    { id: "build", agent: "Build." },
    { id: "review", reviewers: { correctness: "Break it." }, ...review },
    { id: "approval", ask: "Ready?" },
  ];
  const { loop, problems } = compileLoop({ version: 2, name: "plan", steps }, {});
  expect(problems).toEqual([]);
  return { loops: [...shippedLoops().filter((it) => it !== loadLoop("plan")), loop] };
}

describe("a panel", () => {
  test("an honest feature takes four turns, and a rework three", () => {
    const item = planned().say("approved");
    expect(item.stands).toBe("waiting at approval");
    expect(item.turns).toEqual(["plan", "build", "review/correctness", "review/security"]);
    expect(item.state.spend.total).toMatchObject({ turns: 4, usd: 0.04 });
    expect(item.lastPost).toContain("**Reviews:** no blocker open (correctness, security)");
    expect(evidenceOf(item.state)).toMatchObject({ cautions: [], findings: [] });

    item.say("Changes requested: say it louder");
    expect(item.turns.slice(4)).toEqual(["build", "review/correctness", "review/security"]);
    expect(item.say("approved").stands).toBe("complete at complete");
  });

  test("a blocker goes back to the author, and a minor finding to the person", () => {
    const item = planned().agent("review/correctness", finds(BLOCKER)).agent("review/security", finds(MINOR));
    item.say("approved");
    expect(item.prompts("build")[1]).toContain("correctness found a blocker at app.js:40: An empty cart divides");
    expect(item.prompts("build")[1]).not.toContain(MINOR.text);
    expect(evidenceOf(item.state).findings).toEqual([
      { by: "security", ...MINOR, state: "open" },
      { by: "correctness", ...BLOCKER, state: "fixed" },
    ]);
    expect(item.lastPost).toMatch(
      /\*\*Minor\*\* \(security, `cart.js:3`\)\n {4}> This name misleads.\n.*Blocker, fixed/,
    );
  });

  test.each([
    ["The code still divides by zero when the cart is empty.", ["open"]],
    ["A negative total is now accepted.", ["open", "fixed"]],
  ])("on the line of an earlier blocker, %j leaves the findings %j", (text, states) => {
    const item = planned(withReview({ rounds: 2 }))
      .agent("review/correctness", finds(BLOCKER), finds({ ...BLOCKER, text }))
      .say("approved");
    const { findings } = evidenceOf(item.state);
    expect([findings[0].text, findings.map(({ state }) => state)]).toEqual([text, states]);
  });

  test.each([1, 3])("after round %i it escalates, and resuming sends the work back", (rounds) => {
    const item = planned(withReview({ rounds })).agent("review/correctness", ...Array(rounds).fill(finds(BLOCKER)));
    expect(item.say("approved").stands).toBe("escalated at review");
    expect(item.lastPost).toContain(BLOCKER.text);
    expect(item.prompts("build")).toHaveLength(rounds);

    const before = item.turns.length;
    expect(item.say("the-loop resume").stands).toBe("waiting at approval");
    expect(item.turns.slice(before)).toEqual(["build", "review/correctness"]);
  });

  test("a person who disputes a blocker is heard by its reviewer first", () => {
    const reviewers = { correctness: "Break it.", style: { agent: "Read it.", use: "other" } };
    const item = planned(withReview({ rounds: 1, reviewers })).agent("review/correctness", finds(BLOCKER));
    item.say("approved").say("the-loop resume\n\nA cart is never empty here.");
    expect(item.stands).toBe("waiting at approval");
    expect(item.seen.turns.slice(2).map(({ node, agent }) => `${node} ${agent}`)).toEqual([
      "review/correctness coder",
      "review/style other",
      "review/correctness coder",
    ]);
  });

  test("a fault is never a pass, and only the reviewer that had it is asked again", () => {
    const fault = { fault: { kind: "error", message: "It gave no verdict." } };
    const item = planned().agent("review/security", fault, fault, fault).say("approved");
    expect(item.stands).toBe("escalated at review");
    expect(item.turns.slice(2)).toEqual(["review/correctness", ...Array(3).fill("review/security")]);
  });

  test("code that is pushed after the review is named", () => {
    const item = planned().say("approved").someonePushes({ "late.js": "1", "NOTES.md": "1" }).pullIs();
    expect(evidenceOf(item.state).cautions).toEqual([
      { kind: "changed-after-review", text: expect.stringMatching(/no reviewer saw it: `late.js`\.$/) },
    ]);
    expect(item.lastPost).toContain("**Changed after the review** by correctness, security: `NOTES.md`");
  });
});

describe("a review node of the work item loop", () => {
  const built = (node, ...turns) =>
    story()
      .agent(node, ...turns)
      .start(...SPEC_CHAIN);

  test("sends a blocker back, and is told of it on the next round", () => {
    const item = built("security-review", finds(BLOCKER));
    expect(item.stands).toBe("waiting at human-approval");
    expect(item.prompts("implementation")[1]).toContain(BLOCKER.text);
    expect(item.prompts("security-review").map((prompt) => prompt.includes(BLOCKER.text))).toEqual([false, true]);
    expect(item.lastPost).not.toContain("Caution");
  });

  test("with no block it passes, and the request carries its own report", () => {
    const item = built("security-review", { findings: null, say: "CRITICAL, not fixed. Verdict: FAIL" });
    expect(item.lastPost).toMatch(/security-review gave no verdict.*\s+> CRITICAL, not fixed. Verdict: FAIL/);
    expect(item.state.posted.statusComment.text).toContain("✓ critic-review → security-review (gave no verdict)");
  });

  test("code that is added while briefing draws a caution", () => {
    const item = built("reviewer-briefing", { also: { "late.js": "1" } });
    expect(item.lastPost).toContain(
      "**Caution:** Code changed after the last review, and no reviewer saw it: `late.js`",
    );
  });

  test("a blocker in the design goes back to the design", () => {
    const item = story().agent("design-critic-review", finds(BLOCKER)).say("the-loop start");
    item.say("- [x] design-critic-review\n\nthe-loop execute").approveUntil("human-approval");
    expect(item.prompts("design")[1]).toContain(BLOCKER.text);
    expect(item.lastPost).not.toContain("Changed after the review");
  });
});

describe("a yes with other words beside it", () => {
  test("costs no turn, and its words go with the answer", () => {
    const item = planned().say("LGTM, though I wonder about the cache");
    expect([item.stands, item.turns]).toEqual(["waiting at plan-approval", ["plan"]]);
    expect(item.lastPost).toContain("Reply `approved`");
    expect(item.say("approved").prompts("build")[0]).toContain("I wonder about the cache");
  });

  test("does not keep a question from its answer", () => {
    const item = planned().say("Looks good. DNM").say("Why one line?");
    expect(item.prompts("plan-approval")).toEqual([expect.stringMatching(/DNM.*Why one line/s)]);
  });
});

describe("the commit status", () => {
  const config = { workflow: { specDir: "docs/specs", phaseLabelPrefix: "loop:", phases: [], status: true } };
  const statusOf = (item) => item.seen.statuses[item.seen.remote];

  test("is pending until the last gate is approved, and again after a push or a request for changes", () => {
    const item = planned({ config }).say("approved");
    expect(statusOf(item)).toBe("pending");
    expect(statusOf(item.say("approved"))).toBe("success");

    item.someonePushes({ "late.js": "1" }).pullIs();
    expect([item.stands, statusOf(item)]).toEqual(["waiting at approval", "pending"]);
    expect(item.lastPost).toContain("The branch moved");
    expect(statusOf(item.say("approved"))).toBe("success");
    expect(statusOf(item.hold("turn").review("changes-requested", { body: "No" }))).toBe("pending");
  });

  test("stays pending when the last gate is forced past, and is not set without the key", () => {
    expect(statusOf(planned({ config }).say("approved").force("complete"))).toBe("pending");
    expect(planned().say("approved").seen.statuses).toEqual({});
  });
});

test("a reviewer who gets the thread is told that the author's side of it is left out", () => {
  const { state } = planned();
  const promptWith = (thread) =>
    reviewerPrompt({
      ...{ state, node: {}, reviewer: "correctness", context: "", instructions: [], approved: {}, documents: {} },
      ...{ changed: [], cautions: [], agentFiles: [], earlier: null },
      said: quotesOf(state, [], thread, [])
        .map((quote) => quoteText(quote))
        .join("\n\n"),
    });
  expect(promptWith("alice:\nWhy a map?")).toMatch(/Why a map\?.*The author's answers are left out/s);
  expect(promptWith("")).not.toContain("answers are left out");
});

test("a request with a long report, a long document and many findings still fits in a comment", () => {
  const steps = [
    { id: "build", agent: "Build.", produces: "plan.md" },
    { id: "review", reviewers: { correctness: "Break it." } },
    { id: "approval", ask: "Ready?" },
  ];
  const { loop } = compileLoop({ version: 2, name: "plan", steps }, {});
  const long = "Many words. ".repeat(4000);
  const item = story({ loops: [...shippedLoops().filter((it) => it !== loadLoop("plan")), loop] })
    .agent("build", { write: { [at("plan.md")]: "Plan.", "app.js": "code" }, say: long })
    .agent("review/correctness", finds(...Array.from({ length: 15 }, (_, line) => ({ ...MINOR, line, text: long }))))
    .hold("record")
    .say("the-loop plan");
  const shown = { changes: [], moreChanges: 0, files: [{ path: at("plan.md"), url: null, text: long }] };
  const { lastPost } = item.result("record", { type: "recorded", tip: item.state.branch.tip, shown, changed: [] });
  expect(lastPost).toMatch(/^### Approval needed.*plan\.md.*the-loop's record.*Reply `approved`/s);
  expect(lastPost.length).toBeLessThan(65_000);
});
