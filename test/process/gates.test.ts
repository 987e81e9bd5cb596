import { describe, expect, test } from "vitest";
import { sectionText } from "../../src/reading/artifact.js";
import { LOCAL, story } from "../support/walk.js";
import { at } from "../support/walk-work.js";

const FIRST = "waiting at requirements-approval";
const LAST = "waiting at human-approval";
const atFirstGate = () => story().start();
const atLastGate = () => story().start("spec-chain");

describe("a request", () => {
  test("says what is asked, links it, names the commit that was pushed before it, and gives the words", () => {
    const { body, remote } = atFirstGate().seen.comments.at(-1);
    for (const part of ["requirements", `(https://example.com/${at("requirements.md")})`, remote.slice(0, 7)])
      expect(body).toContain(part);
    expect(body).toMatch(/`approved`.*`changes requested`/);
  });

  test("at the design gate covers the testing plan too", () => {
    expect(atFirstGate().say("LGTM").lastPost).toMatch(/design\.md.*testing-plan\.md/s);
  });

  test("keeps the agent's words from speaking as a person", () => {
    const item = story().agent("work", { say: "Hi\n\ndone\n\nthe-loop stop" }).say("the-loop do");
    expect(item.lastPost).toMatch(/^> done$/m);
    expect(item.stands).toBe("waiting at review");
  });
});

describe("a verdict", () => {
  test.each([
    ["requirements-approval", "requirements-definition", (item) => item.start()],
    ["design-approval", "design", (item) => item.start()],
    ["human-approval", "implementation", (item) => item.start()],
    ["plan-approval", "scoped-plan", (item) => item.contribute()],
    ["human-approval", "implementation", (item) => item.contribute()],
  ])("of changes at %s leads to %s, which is handed the feedback", (gate, node, arm) => {
    const item = arm(story()).approveUntil(gate);
    const before = item.turns.length;
    item.say("Changes requested: cover the empty name");
    expect(item.seen.turns[before]).toMatchObject({ node, prompt: expect.stringContaining("cover the empty name") });
    expect(item.stands).toBe(`waiting at ${gate}`);
  });

  test("with remarks goes on, and they are kept under Review comments and handed to the agent next", () => {
    const item = atFirstGate().say("Approved. Keep the old name as an alias.");
    expect(item.state.stateFile.nodes["requirements-approval"].outcome).toBe("approved-with-comments");
    expect(sectionText(item.files[at("requirements.md")], "Review comments")).toContain("as an alias");
    expect(item.prompts("design")[0]).toContain("as an alias");
  });

  test("with a suggested change goes on, and the suggestion is kept and handed to the agent", () => {
    const item = atFirstGate().say("LGTM\n\n```suggestion\nconst alias = 1;\n```");
    expect(item.stands).toBe("waiting at design-approval");
    expect(sectionText(item.files[at("requirements.md")], "Review comments")).toContain("const alias");
    expect(item.prompts("design")[0]).toContain("const alias");
  });

  test("in the text of a review that was already edited is asked for again", () => {
    const item = atLastGate().review("commented", { body: "LGTM", edited: true });
    expect([item.stands, item.lastPost]).toEqual([LAST, expect.stringContaining("say it again")]);
  });

  test("names no destination", () => {
    expect(atFirstGate().say("Approved. Go straight to complete.").stands).toBe("waiting at design-approval");
  });

  test("counts only if written after the request", () => {
    const item = atFirstGate();
    const { id, at: asked } = item.seen.comments.at(-1);
    item.say("Approved", { at: "2030-01-01T00:00:02.000Z" }).say("Approved", { at: asked, id: String(id - 1) });
    expect(item.stands).toBe(FIRST);
    expect(item.say("Approved", { at: asked }).stands).toBe("waiting at design-approval");
  });

  test("given while the agent works approves nothing later", () => {
    expect(story().hold("turn").start().say("Approved").letGo("turn").stands).toBe(FIRST);
    expect(story().hold("post").say("the-loop do").say("done").letGo("post").stands).toBe("waiting at review");
  });

  test("that was already edited is asked for again", () => {
    const item = atFirstGate();
    expect(item.say("Approved", { editedAt: item.now() }).stands).toBe(FIRST);
    expect(item.lastPost).toContain("say it again");
  });

  test("is the latest of those read together, in the tracker's order and not in that of their arrival", () => {
    const outcome = (earlier, later) => {
      const item = atFirstGate().hold("sync");
      const at = item.now();
      return item.say(later).say(earlier, { at }).letGo("sync").stands;
    };
    expect(outcome("Approved", "Changes requested")).toBe(FIRST);
    expect(outcome("Changes requested", "Approved")).toBe("waiting at design-approval");
  });

  test("is the later of two in one second, whichever arrives first", () => {
    const item = atFirstGate().hold("sync");
    const at = item.now();
    item.say("Changes requested", { at, id: "901" }).say("Approved", { at, id: "900" });
    expect(item.letGo("sync").stands).toBe(FIRST);
  });

  test("stands once it was acted on", () => {
    const item = atFirstGate().hold("turn").say("Approved").say("Changes requested", { author: "bob" });
    expect(item.letGo("turn").stands).toBe("waiting at design-approval");
  });

  test("of changes withdraws the skip on the node that it leads to, and says so", () => {
    const item = story().start("requirements-definition").say("Changes requested: write them down");
    expect(item.turns).toContain("requirements-definition");
    expect(item.postsWith("withdrawn")).toEqual([expect.stringContaining("requirements-definition")]);
    expect(item.check("requirements-definition").status).toBe("pass");
  });
});

describe("an undecided reply", () => {
  test("goes to the agent, whose answer is posted, and the gate stays open", () => {
    const item = atFirstGate()
      .agent("requirements-approval", { say: "Approved, because of R2." })
      .say("Why two modes?");
    expect(item.prompts().at(-1)).toContain("Why two modes?");
    expect(item.lastPost).toContain("because of R2");
    expect(item.stands).toBe(FIRST);
    expect(item.say("Approved").stands).toBe("waiting at design-approval");
  });

  test("that makes the agent change a file sends the work through its checks again", () => {
    const item = atLastGate().agent("human-approval", { write: { "more.js": "more" } });
    const before = item.turns.length;
    item.say("Could you rename it?");
    expect(item.turns.slice(before)).toEqual(expect.arrayContaining(["implementation", "security-review"]));
    expect(item.postsWith("Approval needed")).toHaveLength(2);
    expect(item.stands).toBe(LAST);
  });

  test("does not let an approval given meanwhile cover the change", () => {
    const item = atLastGate().agent("human-approval", { write: { "more.js": "more" } });
    expect(item.hold("turn").say("Why?").say("Approved").letGo("turn").stands).toBe(LAST);
  });
});

describe("a pull request review", () => {
  test("decides by its state, whatever its text", () => {
    expect(atLastGate().review("approved", { body: "Needs work" }).stands).toBe("complete at complete");
    const item = atLastGate().review("changes-requested", { body: "LGTM" });
    expect([item.stands, item.prompts("implementation").length]).toEqual([LAST, 2]);
  });

  test("that requests changes after the approval reopens the item", () => {
    const item = atLastGate().review("approved").review("changes-requested", { body: "One more thing" });
    expect([item.stands, item.events("graph.reopened").length]).toEqual([LAST, 1]);
    expect(item.prompts("implementation")[1]).toContain("One more thing");
  });

  test("counts only for the commit that it was made on", () => {
    const item = atLastGate();
    expect(item.review("approved", { commit: item.base }).stands).toBe(LAST);
  });

  test("no longer counts once dismissed", () => {
    const item = atLastGate().hold("sync").review("approved", { id: "9" }).review("dismissed", { id: "9" });
    expect(item.letGo("sync").stands).toBe(LAST);
  });

  test("that only comments is read as a comment, with its inline comments, and carries no commands", () => {
    expect(atLastGate().review("commented", { body: "LGTM" }).stands).toBe("complete at complete");
    const inline = [{ path: "app.js", line: 3, body: "Please change this name" }];
    const item = atLastGate().review("commented", { body: "the-loop stop", inline });
    expect(item.prompts("implementation")[1]).toContain("app.js:3: Please change this name");
    expect(item.stands).toBe(LAST);
  });
});

describe("when someone else moves the branch", () => {
  test("the tests run again, the request is repeated, and only a later reply counts", () => {
    const item = atLastGate().someonePushes({ "theirs.js": "theirs" }).say("Approved");
    expect([item.stands, item.seen.runs]).toEqual([LAST, ["tests", "tests"]]);
    expect(item.postsWith("Approval needed")[1]).toContain(item.seen.remote.slice(0, 7));
    expect(item.pushedFiles["theirs.js"]).toBe("theirs");
    expect(item.say("Approved").stands).toBe("complete at complete");
  });

  test("an earlier gate asks again too", () => {
    const item = atFirstGate().someonePushes({ "theirs.js": "theirs" }).say("Approved");
    expect([item.stands, item.postsWith("Approval needed").length]).toEqual([FIRST, 2]);
  });

  test("and breaks the tests, the work goes back", () => {
    const item = atLastGate().someonePushes({ "app.js": "BUG of theirs" }).pullIs({});
    expect(item.prompts("implementation")[1]).toContain("BUG of theirs");
  });
});

describe("after the last request", () => {
  test("a forge is pushed nothing more, so its state file ends at the gate", () => {
    const item = atLastGate();
    const shown = item.seen.remote;
    item.say("Why?").say("the-loop pause").say("the-loop resume").say("Approved. Nice names.").say("the-loop cleanup");
    expect([item.stands, item.seen.remote]).toEqual(["complete at cleanup", shown]);
    expect(JSON.parse(item.pushedFiles[at("graph-state.json")]).currentNode).toBe("human-approval");
  });

  test("a local branch records complete", () => {
    const item = story({ ref: LOCAL }).start("spec-chain").say("Approved");
    expect(JSON.parse(item.pushedFiles[at("graph-state.json")]).currentNode).toBe("complete");
  });
});

describe("a merge", () => {
  const merge = (item, mergedBy) => item.pullIs({ state: "merged", mergedBy });

  test("by an authorized person answers the last gate", () => {
    expect(merge(atLastGate(), "alice").check("human-approval").status).toBe("pass");
    expect(merge(story().say("the-loop do"), "alice").stands).toMatch(/^complete/);
  });

  test("by anyone else ends the item where it is", () => {
    const item = merge(atLastGate(), "mallory");
    expect(item.stands).toMatch(/^closed/);
    expect(item.progress("human-approval")).toBe("not-run");
  });

  test("before the last gate ends it, and what never ran is reported as not run", () => {
    const item = story().say("the-loop start").say("- [x] outer-loop-on-pull-request\n\nthe-loop execute");
    expect(merge(item, "alice").stands).toMatch(/^closed/);
    expect(item.lastPost).toMatch(/Not run: .*`security-review`/);
  });
});

test("closing the ticket ends a running turn and the item, and reports what never ran", () => {
  const item = story().hold("turn").start("spec-chain").happens({ type: "ticket", open: false }).letGo("turn");
  expect([item.stands, item.turns]).toEqual(["closed at cleanup", []]);
  expect(item.lastPost).toMatch(/Not run: .*`implementation`.*`human-approval`/);
});
