import { describe, expect, test } from "vitest";
import { loadLoop, shippedLoops } from "../../src/config/loops/shipped.js";
import { resolveOuterLoop } from "../../src/process/catalog.js";
import { INNER, LOCAL, story } from "../support/walk.js";
import { at, GOAL, SPEC_CHAIN } from "../support/walk-work.js";

const kinds = (node) => ["required", "skippable", "optIn", "optional", "terminal"].filter((kind) => node[kind]);
const rows = (name) => loadLoop(name).nodes.map((node) => [node.id, node.actor, ...kinds(node)].join(" "));
const hooks = (chain) => chain.map(({ hook }) => hook);
const column = (name, field) =>
  Object.fromEntries(loadLoop(name).nodes.flatMap((node) => (node[field] ? [[node.id, node[field]]] : [])));
const SHARED = ["complete agent terminal", "escalated human terminal", "cleanup code terminal"];
const REVIEWS = ["self-review agent", "critic-review agent", "security-review agent required"];

describe("the work item loop", () => {
  test("has these nodes, phases and commands", () => {
    expect(rows("work-item")).toEqual([
      "phase-selection human required",
      "brainstorming agent skippable optional",
      "requirements-definition agent skippable",
      "requirements-approval human skippable",
      "design agent skippable",
      "design-critic-review agent optIn",
      "test-planning agent",
      "design-approval human skippable",
      "tasks-breakdown agent skippable",
      "implementation agent",
      "verification agent",
      ...REVIEWS,
      ...["evidence agent", "capability-docs agent", "reviewer-briefing agent", "human-approval human required"],
      ...SHARED,
    ]);
    expect(column("work-item", "command")).toMatchObject({
      brainstorming: "brainstorm",
      "requirements-definition": "new-requirement",
      design: "create-design",
      "test-planning": "create-testing-plan",
      "tasks-breakdown": "create-tasks-plan",
      implementation: "execute-tasks",
      verification: "verify-work",
    });
    expect(loadLoop("work-item").skipSets).toEqual({ "spec-chain": SPEC_CHAIN });
  });

  test("walks each node in turn, with one label at a time and a notification at each approval", () => {
    const item = story().start().approveUntil("complete");
    expect(item.stands).toBe("complete at complete");
    const walked = loadLoop("work-item")
      .nodes.map(({ id }) => id)
      .slice(1, -2);
    expect(item.events("graph.advanced").map(({ to }) => to)).toEqual(
      walked.filter((id) => id !== "design-critic-review"),
    );
    expect(item.turns).not.toContain("complete");
    expect(item.seen.labels.join(" ").replaceAll("loop:", "")).toBe(
      "phase-selection brainstorming requirements-definition design test-planning tasks-breakdown implementation verification needs-review complete",
    );
    expect(item.seen.notifications).toEqual(["phase-approval-pending", "phase-approval-pending", "pr-review-pending"]);
    expect(item.events("graph.blocked")).toEqual([]);
  });

  test("takes its labels from the repository's prefix and phases", () => {
    const workflow = { specDir: "docs/specs", phaseLabelPrefix: "step/", phases: ["implementation", "needs-review"] };
    expect(story({ config: { workflow } }).start("spec-chain").seen.labels).toEqual([
      "step/implementation",
      null,
      "step/needs-review",
    ]);
  });
});

describe("the ad-hoc loop", () => {
  test("is work, review and complete, with nothing to select", () => {
    const { nodes, edges, skipSets } = loadLoop("adhoc");
    expect(rows("adhoc")).toEqual(["work agent", "review human", ...SHARED]);
    expect(nodes.slice(0, 3).map(({ entry, exit }) => [hooks(entry), hooks(exit)])).toEqual([
      [["set-phase-label", "log-entry", "deliver-assignment"], ["verify-tests"]],
      [["log-entry", "request-review", "notify"], ["classify-adhoc-reply"]],
      [["set-phase-label", "log-entry"], []],
    ]);
    expect(edges.map(({ from, on, to }) => `${from} ${on} ${to}`).sort()).toEqual([
      "review done complete",
      "review more-work work",
      "work pass review",
    ]);
    expect(column("adhoc", "stage")).toEqual({ work: "implementation", complete: "complete" });
    expect(column("adhoc", "command")).toEqual({ work: "do-task" });
    expect(column("adhoc", "session")).toEqual({ review: "inherit" });
    expect([skipSets, nodes.flatMap(({ produces }) => produces)]).toEqual([{}, []]);
  });

  test("takes the ticket and the words after the keyword as its instruction, and any reply but done as more work", () => {
    const item = story().say("the-loop do in French, please");
    expect(item.prompts()[0]).toMatch(/Add a greeting.*Say hello\..*in French, please/s);
    expect(item.stands).toBe("waiting at review");
    item.say("Looks good, now add a test");
    expect(item.prompts()[1]).toContain("Looks good, now add a test");
    expect(item.say("Done, thanks").stands).toBe("complete at complete");
    expect(item.turns).toEqual(["work", "work"]);
    expect(item.seen.notifications).toEqual(["decision-pending", "decision-pending"]);
    expect(item.seen.labels).toEqual(["loop:implementation", "loop:complete"]);
  });

  test("reads only the latest of the replies that arrive together", () => {
    const together = (first, second) => story().say("the-loop do").hold("sync").say(first).say(second).letGo("sync");
    expect(together("Add a test", "done").stands).toBe("complete at complete");
    expect(together("done", "Add a test").turns).toEqual(["work", "work"]);
  });

  test("writes no log unless one exists", () => {
    const log = at("execution-log.md");
    expect(story().say("the-loop do").files[log]).toBeUndefined();
    expect(story({ files: { [log]: "# Log\n" } }).say("the-loop do").files[log]).toMatch(/`work`.*`review`/s);
  });

  test("opens one pull request, which says who chose the loop and that no review ran", () => {
    const { pulls } = story().say("the-loop do").say("More, please").seen;
    expect(pulls.filter(({ number }) => number === null)).toHaveLength(1);
    expect(pulls[0].body).toMatch(/chosen by alice.*No automated review ran/);
  });

  test("opens no pull request and pushes nothing if the agent changed no file", () => {
    const item = story().agent("work", { write: {}, say: "It is in app.js." }).say("the-loop do");
    expect(item.lastPost).toContain("It is in app.js.");
    expect(item.say("done").stands).toBe("complete at complete");
    expect(item.seen).toMatchObject({ pulls: [], remote: null });
  });
});

describe("the contribution loop", () => {
  test("has these nodes, and one skip set", () => {
    expect(rows("contribution")).toEqual([
      ...["goal-definition human required", "phase-selection human required"],
      ...["context-intake agent skippable", "scoped-plan agent skippable", "plan-approval human skippable"],
      ...["implementation agent", "verification agent", ...REVIEWS],
      ...["reviewer-briefing agent", "human-approval human required", ...SHARED],
    ]);
    expect(loadLoop("contribution").skipSets).toEqual({ plan: ["context-intake", "scoped-plan", "plan-approval"] });
    expect(column("contribution", "command").implementation).toBe("contribute-to");
  });

  test("shows the plan in full, and walks to the end", () => {
    const item = story().contribute();
    expect(item.stands).toBe("waiting at plan-approval");
    expect(item.lastPost).toContain("Some words on approach.");
    expect(item.approveUntil("complete").stands).toBe("complete at complete");
    expect(item.findings()).toEqual([]);
  });

  test("joins a pull request", () => {
    const item = story();
    item.ticket.isPull = true;
    expect(item.say(`the-loop contribute\n\n${GOAL}`).stands).toBe("waiting at phase-selection");
  });
});

test("the inner loop has these nodes, none of them skippable", () => {
  expect(rows("pr")).toEqual([
    ...["implementation agent", "verification agent", ...REVIEWS],
    ...["reviewer-briefing agent", "pr-approval human required", ...SHARED.slice(0, 2)],
  ]);
  expect(story({ ref: INNER }).say("the-loop start").state.stateFile.loop).toBe("pdlc-pr-loop");
});

test.each(["work-item", "adhoc", "contribution", "pr"])("%s enters its nodes as all loops do", (name) => {
  const { nodes, edges } = loadLoop(name);
  for (const { actor, terminal, phase, entry, exit } of nodes) {
    if (actor === "agent" && !terminal)
      expect(hooks(entry)).toEqual(
        expect.arrayContaining([...(phase ? ["set-phase-label"] : []), "log-entry", "deliver-assignment"]),
      );
    if (hooks(exit).includes("classify-feedback")) expect(hooks(entry).slice(-2)).toEqual(["request-review", "notify"]);
  }
  expect(edges.filter(({ to }) => to === "cleanup")).toEqual([]);
});

test.each([
  ["pdlc-adhoc-loop", "pdlc-adhoc-loop", false],
  ["contribution", "pdlc-contribution-loop", false],
  ["pdlc-work-item-loop", "pdlc-work-item-loop", false],
  ["pdlc-pr-loop", "pdlc-work-item-loop", true],
  ["../my-loop", "pdlc-work-item-loop", true],
])("the name %s gives %s", (asked, name, warns) => {
  expect(resolveOuterLoop(shippedLoops(), asked)).toMatchObject({
    loop: { name },
    warning: warns ? expect.stringContaining(asked) : null,
  });
});

test("a local ticket walks the same way, with no pull request", () => {
  const item = story({ ref: LOCAL }).start().approveUntil("complete");
  expect(item.stands).toBe("complete at complete");
  expect(item.seen.pulls).toEqual([]);
});
