import { expect, test } from "vitest";
import { requestOf } from "../../src/process/request.js";
import { story } from "../support/walk.js";
import { DIR } from "../support/walk-work.js";

let lastId = 0;
const openRequest = (item) => requestOf(item.state)?.id;
const answer = (item, verdict, remarks = "", { request = openRequest(item), login = "bob" } = {}) =>
  item.happens({ type: "answer", id: `answer-${++lastId}`, request, verdict, remarks, login });
const remark = (item, body) => {
  const comment = { id: `remark-${++lastId}`, thread: 1, author: "operator", body, at: item.now(), editedAt: null };
  return item.happens({ type: "comment", comment, operator: { agent: null, remark: true } });
};
const refusals = (item) => item.events("graph.refused").map(({ result }) => result);

test.each([
  ["approved", "Please change the title when you get there", "waiting at design-approval"],
  ["approved", "the-loop stop", "waiting at design-approval"],
  ["changes-requested", "Looks good", "waiting at requirements-approval"],
])("%s stands beside the remarks %j, which reach the agent", (verdict, remarks, stands) => {
  const item = story().start();
  const { commit } = item.state.gate.request;
  const request = openRequest(item);
  expect(answer(item, verdict, remarks).stands).toBe(stands);
  expect(item.prompts().join()).toContain(remarks);
  expect(item.events("gate.answered").slice(1)).toMatchObject([
    { by: "@bob", verdict, commit, request, node: "requirements-approval" },
  ]);
});

test("done and more-work stand whatever is said beside them", () => {
  const item = story().say("the-loop do");
  expect(answer(item, "more-work", "Looks good").stands).toBe("waiting at review");
  expect(answer(item, "done", "No, not yet: do not merge").state.life).toBe("complete");
});

test("an answer to an earlier request is refused, and leaves no trace on the ticket", () => {
  const item = story()
    .agent("work", {}, { write: { "more.txt": "more" } })
    .say("the-loop do");
  const request = openRequest(item);
  answer(item, "more-work", "Add more");
  const { posts } = item;
  expect(answer(item, "done", "", { request }).stands).toBe("waiting at review");
  expect([refusals(item), item.posts]).toEqual([["stale"], posts]);
});

test("a push that is found while an answer is judged withdraws the request", () => {
  const item = story().say("the-loop do").someonePushes({ "unseen.txt": "unseen" });
  const request = openRequest(item);
  expect(answer(item, "done").stands).toBe("waiting at review");
  expect(openRequest(item)).not.toBe(request);
  expect([item.events("gate.answer_refused").length, item.events("gate.answered")]).toEqual([1, []]);
});

test("an approval does not overtake a request for changes that is being judged", () => {
  const item = story().start().hold("sync");
  answer(answer(item, "changes-requested", "Too vague"), "approved", "", { login: "alice" });
  expect(refusals(item)).toEqual(["stale"]);
  expect(item.letGo("sync").stands).toBe("waiting at requirements-approval");
});

test("a verdict that is not on offer, or lacks its remarks, is refused with the cause", () => {
  const item = answer(answer(story().start(), "done"), "changes-requested", " ");
  expect(item.events("graph.refused").map(({ message }) => message)).toEqual([
    expect.stringContaining("approved or changes-requested"),
    expect.stringContaining("needs remarks"),
  ]);
});

test("a selection with no boxes takes the ticks on the ticket, and one with boxes takes those", () => {
  const unticked = () =>
    story()
      .say("the-loop start")
      .editChecklist((body) => body.replace("[x] `design`", "[ ] `design`"));
  expect(answer(unticked(), "selected").progress("design")).toBe("skipped");
  expect(answer(unticked(), "selected", "- [x] design").progress("design")).toBe("pending");
});

test("a goal and a question have a request too", () => {
  const goal = story().say("the-loop contribute");
  expect(refusals(answer(goal, "defined", "Just do it"))).toEqual(["misuse"]);
  const text = "Goal: greet\nSuccess criteria:\n- it greets";
  expect(remark(goal, text).stands).toBe("waiting at goal-definition");
  expect(answer(goal, "defined", text).stands).toBe("waiting at phase-selection");

  const asks = (say) => ({ say, write: {} });
  const item = story().agent("work", asks("QUESTION: Which?"), asks("QUESTION: Why?")).say("the-loop do");
  const request = openRequest(item);
  answer(answer(item, "answered", "The first"), "answered", "The second", { request });
  expect(refusals(item)).toEqual(["stale"]);
  expect(item.prompts().at(-1)).toContain("The first");
});

test("a remark is no yes and no command, also when it is made while paused", () => {
  const item = story().say("the-loop do");
  remark(remark(item, "Looks good, thanks"), "the-loop stop");
  expect(remark(item.say("the-loop pause"), "Done").say("the-loop resume").stands).toBe("waiting at review");
  expect(remark(story().start(), "Approved").stands).toBe("waiting at requirements-approval");
});

test("a comment on the forge that was written before the plan changed approves nothing", () => {
  const plan = `${DIR}/contribution.md`;
  const item = story().contribute();
  const before = item.now();
  item.agent("scoped-plan", { also: { [plan]: `${item.files[plan]}\nAlso drop the orders table.\n` } });
  item.say("Changes requested: too vague").say("Approved", { author: "bob", at: before });
  expect(item.stands).toBe("waiting at plan-approval");
  expect(item.lastPost).toContain("say it again");
});

test("a skip or a force that was meant for another node is refused", () => {
  const order = { by: "olga", reason: "in a hurry", seenAt: "phase-selection" };
  const item = story().start();
  item
    .happens({ type: "force", to: "brainstorming", ...order })
    .happens({ type: "skip", tokens: ["design"], ...order });
  expect([refusals(item), item.stands]).toEqual([["stale", "stale"], "waiting at requirements-approval"]);
  expect(item.progress("design")).toBe("pending");
});
