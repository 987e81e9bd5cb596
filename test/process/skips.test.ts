import { expect, test } from "vitest";
import { story } from "../support/walk.js";
import { at, doc, SPEC_CHAIN } from "../support/walk-work.js";

const rejected = (item) => item.events("graph.skips_rejected").flatMap((event) => event.rejected);

test("the operator's skip of spec-chain skips six nodes, with provenance and one audit comment", () => {
  const item = story().say("the-loop start").skip("spec-chain");
  expect(item.events("graph.skips_declared")).toMatchObject([{ nodes: SPEC_CHAIN }]);
  expect(item.postsWith("a small fix")).toEqual([expect.stringMatching(/olga.*`brainstorming`.*`tasks-breakdown`/)]);
  expect(item.stands).toBe("waiting at phase-selection");

  expect(item.execute().stands).toBe("waiting at human-approval");
  for (const id of SPEC_CHAIN) {
    const skip = { via: "cli", token: "spec-chain", by: "olga", reason: "a small fix", at: expect.any(String) };
    expect(item.state.stateFile.skips[id]).toEqual(skip);
    expect(item.progress(id)).toBe("skipped");
    for (const recompute of [false, true]) {
      expect(item.check(id, recompute)).toMatchObject({
        status: "skip",
        outcome: "skipped",
        messages: [expect.stringContaining("skipped by declaration of olga (via cli, token spec-chain)")],
      });
    }
  }
});

test("each bad token is refused by name, and the others take effect", () => {
  const item = story().start();
  item.skip(
    "lunch",
    "constructor",
    "security-review",
    "design-critic-review",
    "requirements-approval",
    "brainstorming",
    "design",
  );
  expect(rejected(item).map(({ token, reason }) => `${token} ${reason}`)).toEqual([
    ...["lunch unknown", "constructor unknown", "security-review protected", "design-critic-review protected"],
    ...["requirements-approval already-entered", "brainstorming already-past"],
  ]);
  expect(Object.keys(item.state.stateFile.skips)).toEqual(["design"]);
  expect(item.stands).toBe("waiting at requirements-approval");
});

test("a skip that declares nothing posts nothing", () => {
  const item = story().say("the-loop do");
  const before = item.posts.length;
  expect(rejected(item.skip("review", "spec-chain"))).toMatchObject([{ reason: "protected" }, { reason: "unknown" }]);
  expect([item.posts.length, item.events("graph.skips_declared")]).toEqual([before, []]);
});

test("a gate that has asked for changes cannot be skipped on the way back to it", () => {
  const item = story().start().hold("turn").say("Changes requested").skip("requirements-approval");
  expect(item.letGo("turn").stands).toBe("waiting at requirements-approval");
});

test("a skip declared before arming holds, as far as the chosen loop allows", () => {
  expect(story().skip("spec-chain").start().stands).toBe("waiting at human-approval");
  expect(story().skip("spec-chain").say("the-loop do").state.stateFile.skips).toEqual({});
});

test("a skipped node runs no hook: only the node that is reached has a label and a log entry", () => {
  const item = story().start("spec-chain");
  const skipped = item.events("graph.node_skipped").map(({ node }) => node);
  expect(skipped.filter((id) => id !== "design-critic-review")).toEqual(SPEC_CHAIN);
  expect(item.seen.labels.slice(0, 3)).toEqual(["loop:phase-selection", "loop:test-planning", "loop:implementation"]);
  expect(item.seen.notifications).toEqual(["pr-review-pending"]);
  expect(item.files[at("execution-log.md")]).toContain("`test-planning`");
  for (const id of SPEC_CHAIN) expect(item.files[at("execution-log.md")]).not.toContain(`\`${id}\``);
});

test("a declaration on a protected node does nothing, even from the item's own record", () => {
  const item = story().say("the-loop start");
  item.state.stateFile.skips["security-review"] = {
    via: "cli",
    token: "security-review",
    by: "eve",
    reason: "",
    at: "",
  };
  expect(item.execute("spec-chain").turns).toContain("security-review");
  expect(item.check("security-review")).toMatchObject({
    status: "pass",
    messages: [expect.stringContaining("warning")],
  });
  expect(item.lastPost).not.toMatch(/Skipped.*security-review/);
});

test("the last request lists every skip and every force", () => {
  const item = story().start("brainstorming").skip("tasks-breakdown").force("design").approveUntil("human-approval");
  expect(item.lastPost).toMatch(/Skipped.*alice.*`brainstorming`/);
  expect(item.lastPost).toMatch(/Skipped.*olga.*`tasks-breakdown`/);
  expect(item.lastPost).toMatch(/Forced.*olga.*`requirements-approval`.*the build is down/);
});

test("a file that only a skipped node writes is not waited for, but is judged if it exists", () => {
  const item = story().start("spec-chain");
  expect(item.findings()).toEqual([]);
  expect(item.check("implementation", true)).toMatchObject({
    status: "pass",
    messages: [expect.stringContaining("tasks.md")],
  });
  const files = { [at("tasks.md")]: doc([["Task list", "- [ ] left over"]]) };
  expect(story({ files }).agent("implementation", { write: {} }).start("spec-chain").findings()[0]).toContain(
    "left over",
  );
});

test("deleting a file whose author ran is a finding", () => {
  const item = story()
    .agent("implementation", { also: { [at("tasks.md")]: null } })
    .start()
    .approveUntil("human-approval");
  expect(item.findings()[0]).toContain("tasks.md is missing");
});
