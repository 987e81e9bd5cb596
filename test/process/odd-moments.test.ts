import { expect, test } from "vitest";
import { LOCAL, story } from "../support/walk.js";
import { PULL } from "../support/walk-world.js";

const failed = (effect) => ({ type: "failed", effect, error: "it broke" });
const leftInCheckout = (item) => ({ type: "saved", tip: { commit: item.base }, changed: ["late.js"], config: null });

test("an objection that was edited still takes back the approval before it", () => {
  const item = story().start().hold("sync").say("LGTM");
  item.say("Changes requested: this drops the index", { editedAt: item.now() }).letGo("sync");
  expect(item.stands).toBe("waiting at requirements-approval");
  expect(item.lastPost).toContain("say it again");
});

test("resuming waives failing tests only after the escalation that offered it", () => {
  const item = story({ files: { "old.js": "BUG" } }).agent(
    "work",
    {},
    { fault: { kind: "login", message: "Log in." } },
    {},
  );
  expect(item.say("the-loop do").stands).toBe("escalated at work");
  item.hold("turn").say("the-loop resume");
  expect([item.stands, item.state.tests.waived]).toEqual(["working at work", false]);
});

test("by hand, tests that cannot be run end the claim, and are not tried again until the next", () => {
  const item = story({ ref: LOCAL });
  item.happens({ type: "start", by: "olga", dir: "/shop", loop: "adhoc", ticket: item.ticket }).hold("run");
  for (const _ of [1, 2]) {
    item.happens({ type: "claim", node: null }).result("run", failed("run"));
    expect([item.stands, item.pending("run")]).toEqual(["escalated at work", undefined]);
  }
});

test("cleanup keeps a checkout whose work could not be saved", () => {
  const item = story()
    .say("the-loop do")
    .hold("save")
    .hold("release")
    .say("the-loop cleanup")
    .result("save", failed("save"));
  expect([item.stands, item.pending("release")]).toEqual(["stopped at review", undefined]);
  expect(item.postsWith("so I kept it")).toHaveLength(1);
});

test("what is found in the checkout after the approval is not pushed", () => {
  const item = story().say("the-loop do").say("done");
  const approved = item.seen.remote;
  item.hold("save").say("the-loop cleanup").result("save", leftInCheckout(item));
  expect([item.seen.remote, item.state.branch.tip.commit]).toEqual([approved, approved]);
  expect(item.lastPost).toContain("They were not pushed");
});

test("the operator's answer about an earlier commit approves nothing", () => {
  const item = story({ ref: LOCAL }).say("the-loop do");
  const answer = (commit) => {
    const comment = {
      id: `operator-${commit}`,
      thread: 1,
      author: "operator",
      body: "done",
      at: item.now(),
      editedAt: null,
    };
    return item.happens({ type: "comment", comment, operator: { agent: null, commit } }).stands;
  };
  expect(answer(item.base)).toBe("waiting at review");
  expect(answer(item.state.branch.tip.commit)).toBe("complete at complete");
});

test.each(["Or should I say the-loop stop here?", "the-loop pause\nthe-loop stop"])(
  "an approval that is followed at once by %j decides nothing",
  (second) => {
    const item = story().start().hold("sync").say("LGTM").say(second).letGo("sync");
    expect(item.stands).toBe("waiting at requirements-approval");
    expect(item.say("LGTM").stands).toBe("waiting at design-approval");
  },
);

test("an answer on the pull request of an earlier walk decides nothing", () => {
  const item = story().say("the-loop do");
  expect(item.say("done", { thread: PULL - 1 }).stands).toBe("waiting at review");
  expect(item.say("done", { thread: PULL }).stands).toBe("complete at complete");
});

test.each([
  [[0.5, 0.25], "2 turns, $0.75"],
  [[0.5, null], "2 turns, at least $0.50"],
  [[null, 0.5, 0.25], "3 turns, at least $0.75"],
  [[null, null], "2 turns, cost unknown"],
])("turns that cost %j show as %s", (costs, shown) => {
  const item = story().agent("work", ...costs.map((usd) => ({ usd })));
  for (const _ of costs) item.say("the-loop do");
  expect(item.state.posted.statusComment.text).toContain(shown);
});

test("a wait for a usage limit is paid for, but is not one of the item's turns", () => {
  const limited = { fault: { kind: "usage-limit", message: "Later." }, usd: 0.25 };
  const item = story().agent("work", limited, limited, { usd: 0.25 }).say("the-loop do");
  expect([item.stands, item.state.spend.total]).toMatchObject(["waiting at review", { turns: 1, usd: 0.75 }]);
});
