import { describe, expect, test } from "vitest";
import { story } from "../support/walk.js";
import { GOAL, SPEC_CHAIN } from "../support/walk-work.js";

const MARKER = "<!-- the-loop:phase-selection -->";
const WAITING = "waiting at phase-selection";
const asked = (settings?) => story(settings).say("the-loop start");
const boxes = (body, mark) =>
  [...body.matchAll(/^- \[(.)\] `([\w-]+)`/gm)].flatMap(([, at, id]) => (at === mark ? id : []));
const untick = (id) => (body) => body.replace(`[x] \`${id}\``, `[ ] \`${id}\``);
const tick = (id) => (body) => body.replace(`[ ] \`${id}\``, `[x] \`${id}\``);
const skips = (item) => Object.keys(item.state.stateFile.skips);

describe("the checklist", () => {
  test("is posted for a ticket with no spec folder, before any agent starts", () => {
    const item = asked();
    expect([item.stands, item.turns, item.posts]).toEqual([WAITING, [], [expect.stringContaining(MARKER)]]);
  });

  test("has skippable nodes ticked, opt-in nodes unticked in a part of their own, and the rest as text", () => {
    const { lastPost } = asked();
    expect(boxes(lastPost, "x")).toEqual(SPEC_CHAIN);
    expect(boxes(lastPost, " ")).toEqual(["design-critic-review", "outer-loop-on-pull-request"]);
    expect(lastPost).toMatch(/tasks-breakdown.*\n\n.+\n\n- \[ \] `design-critic-review`/);
    expect(lastPost).toMatch(/Always run.*`test-planning`.*`security-review`.*`human-approval`/);
  });

  test("is built from the loop being walked", () => {
    const { lastPost } = story().say(`the-loop contribute\n\n${GOAL}`);
    expect([boxes(lastPost, "x"), boxes(lastPost, " ")]).toEqual([
      ["context-intake", "scoped-plan", "plan-approval"],
      [],
    ]);
  });

  test("is posted once, however often the item is armed, held or advanced", () => {
    const item = asked().say("the-loop start").say("the-loop pause").say("the-loop resume");
    item.say("the-loop stop").say("the-loop resume").happens({ type: "advance" });
    expect([item.stands, item.postsWith(MARKER).length]).toEqual([WAITING, 1]);
  });

  test.each([
    ["robot go", "robot go"],
    ["", "the-loop execute"],
  ])("spells the keyword %j as %j", (execute, spelt) => {
    const item = asked({ keywords: { execute } });
    expect(item.lastPost).toContain(`\`${spelt}\``);
    expect(item.say(spelt).turns).toContain("brainstorming");
  });

  test("and the confirmation hold no one else's words", () => {
    const item = story();
    Object.assign(item.ticket, { title: "ZEBRA", body: "ZEBRA" });
    item.say("the-loop start ZEBRA").say("- [ ] design ZEBRA\n- [ ] zebra\n\nthe-loop execute ZEBRA");
    expect(item.posts.slice(0, 2)).toEqual([expect.stringContaining(MARKER), expect.stringContaining("Phases chosen")]);
    expect(item.posts.slice(0, 2).join()).not.toMatch(/zebra/i);
  });
});

describe("the gate", () => {
  test("waits for an authorized execute, and for nothing else", () => {
    const item = asked().editChecklist(untick("design")).say("the-loop execute", { author: "mallory" });
    item.say("Approved").say("- [ ] design").say("> the-loop execute");
    expect([item.stands, item.turns, skips(item)]).toEqual([WAITING, [], []]);
  });

  test("adopts the ticks as they stand, in the name of whoever signs", () => {
    const item = asked().editChecklist(untick("brainstorming")).say("the-loop execute", { author: "bob" });
    expect(item.state.stateFile.skips).toEqual({
      brainstorming: { via: "selection", token: "brainstorming", by: "@bob", reason: "", at: expect.any(String) },
    });
    expect(item.turns).toEqual(["requirements-definition"]);
    expect(item.events("control.command").at(-1)).toMatchObject({ command: "execute", effect: "handed-to-graph" });
    expect(item.state.stateFile.nodes["phase-selection"].outcome).toBe("selected");
  });

  test("lets a list in the comment win over the boxes", () => {
    expect(skips(asked().editChecklist(untick("design")).execute("brainstorming"))).toEqual(["brainstorming"]);
  });

  test("keeps a node that is unmentioned, or both ticked and unticked, and ignores unknown names", () => {
    const item = asked().say("* [ ] spec-chain\n* [x] design\n* [ ] lunch\n\nthe-loop execute");
    expect(skips(item)).toEqual(SPEC_CHAIN.filter((id) => id !== "design"));
    expect(
      skips(
        asked()
          .editChecklist(() => "Nothing here")
          .execute(),
      ),
    ).toEqual([]);
  });

  test("refuses an unticked security-review by name, and runs it", () => {
    const item = asked().execute("spec-chain", "security-review", "test-planning");
    expect(item.postsWith("Refused")).toEqual([expect.stringMatching(/Refused.*`test-planning`, `security-review`/)]);
    expect(item.turns).toEqual(expect.arrayContaining(["test-planning", "security-review"]));
    expect(skips(item)).toEqual(SPEC_CHAIN);
  });

  test("runs an opt-in node only if it is ticked", () => {
    const runs = (item) => item.approveUntil("design-approval").turns.includes("design-critic-review");
    expect(runs(asked().execute())).toBe(false);
    expect(runs(asked().execute("brainstorming"))).toBe(false);
    expect(runs(asked().editChecklist(tick("design-critic-review")).execute())).toBe(true);
  });

  test("knows the checklist by its id, not by its marker", () => {
    const item = asked();
    const forged = `${MARKER}\n- [ ] spec-chain`;
    item.seen.comments.push({ id: "999", body: forged, editedAt: null });
    expect(skips(item.say(forged, { author: "mallory" }).say(forged).execute())).toEqual([]);
  });

  test("asks again if the checklist was edited after the execute comment", () => {
    const item = asked().hold("read-checklist").execute().editChecklist(untick("design")).letGo("read-checklist");
    expect([item.stands, skips(item)]).toEqual([WAITING, []]);
    expect(item.lastPost).toMatch(/edited.*the-loop execute/);
    expect(skips(item.execute())).toEqual(["design"]);
  });

  test("asks again if the checklist cannot be read", () => {
    const item = asked();
    item.seen.comments.length = 0;
    expect([item.execute().stands, item.postsWith(MARKER).length]).toEqual([WAITING, 1]);
    expect(item.execute().turns).toContain("brainstorming");
  });
});

describe("the answer", () => {
  test("freezes the graph, so that a later edit or execute does nothing", () => {
    const item = asked().execute("brainstorming");
    const { graph } = item.state.stateFile.decisions["phase-selection"];
    expect(graph.nodes.filter(({ skipped }) => skipped).map(({ id }) => id)).toEqual([
      "brainstorming",
      "design-critic-review",
    ]);
    item.editChecklist(untick("design")).execute().execute("design").say("Approved");
    expect(item.turns).toContain("design");
    expect(item.state.stateFile.decisions["phase-selection"].graph).toEqual(graph);
    expect(item.events("graph.frozen")).toHaveLength(1);
  });

  test("is neither undone nor delayed by a confirmation that does not land", () => {
    const item = asked().hold("post").execute("brainstorming");
    expect(item.turns).toEqual(["requirements-definition"]);
    item.result("post", { type: "failed", effect: "post", error: "403" });
    expect(item.events("graph.frozen_publish_failed")).toHaveLength(1);
    expect(item.letGo("post").stands).toBe("waiting at requirements-approval");
  });

  test("is neither undone nor delayed by a state file that does not reach the branch, which is logged", () => {
    const item = asked().hold("push").execute("brainstorming");
    expect(item.turns).toEqual(["requirements-definition"]);
    item.result("push", { type: "delayed", effect: "push", error: "502" });
    expect(item.events("graph.frozen_publish_failed")).toHaveLength(1);
    expect([item.letGo("push").stands, skips(item)]).toEqual(["waiting at requirements-approval", ["brainstorming"]]);
  });

  test("has the spec reviewed on the ticket, unless the pull request's box is ticked", () => {
    const plain = asked().execute();
    expect([plain.state.stateFile.surface, plain.seen.pulls, plain.seen.comments.at(-1).thread]).toEqual([
      "work-item",
      [],
      1,
    ]);

    const item = asked().editChecklist(tick("outer-loop-on-pull-request")).execute();
    expect([item.state.stateFile.surface, item.seen.comments.at(-1).thread]).toEqual(["pull-request", 7]);
    expect(item.seen.pulls).toMatchObject([{ draft: true }]);
    expect(item.approveUntil("human-approval").seen.pulls.at(-1)).toMatchObject({ number: 7, draft: false });
  });
});
