import { expect, test } from "vitest";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { stillNeeded } from "../../src/process/quorum.js";
import { compiled } from "../support/generated-loops.js";
import { LOCAL, story } from "../support/walk.js";

function atGate(gate, settings = {}) {
  const steps = [
    { id: "build", agent: "Build it." },
    { id: "sign-off", ask: "Ready?", ...gate },
  ];
  const loops = [...shippedLoops(), compiled({ version: 2, name: "own", steps })];
  const authorizedUsers = ["alice", "bob", "carol"];
  return story({ loops, keywords: { own: "the-loop own" }, authorizedUsers, ...settings }).say("the-loop own");
}
const WAITING = "waiting at sign-off";
const COMPLETE = "complete at complete";

test("two approvals are by two people, and each notice says who is still needed", () => {
  const item = atGate({ approvals: 2 });
  expect(item.lastPost).toContain("2 approvals, from alice, bob or carol");
  expect(item.say("approved").say("approved", { author: "ALICE" }).review("approved").stands).toBe(WAITING);
  expect(item.lastPost).toMatch(/Approved by alice.*1 approval, from bob or carol/);
  expect(item.say("approved", { author: "mallory" }).stands).toBe(WAITING);
  expect(item.say("approved", { author: "bob" }).stands).toBe(COMPLETE);
  expect(item.state.stateFile.nodes["sign-off"].note).toContain("@alice and @bob");
  expect(item.turns).toEqual(["build"]);
});

test.each([
  ["a push", (item) => item.someonePushes({ "a.js": "new" }).pullIs({})],
  ["rework", (item) => item.say("changes requested: more", { author: "carol" })],
  [
    "a change request that changes nothing",
    (item) => item.agent("build", { write: {} }).say("changes requested: more", { author: "carol" }),
  ],
  ["a second thought", (item) => item.say("Wait, does this handle an empty cart?")],
])("an approval does not outlast %s", (_, happens) => {
  const item = happens(atGate({ approvals: 2 }).say("approved"));
  expect(item.say("approved", { author: "bob" }).stands).toBe(WAITING);
  expect(item.say("approved").stands).toBe(COMPLETE);
});

test("a dismissed review no longer counts", () => {
  const item = atGate({ approvals: 2 }).review("approved", { id: "9" }).review("dismissed", { id: "9" });
  expect(item.say("approved", { author: "bob" }).stands).toBe(WAITING);
});

test("`by` narrows the authorized people, and the operator's token is none of them", () => {
  const item = atGate({ by: ["@Bob", "mallory"] });
  expect(item.say("approved").lastPost).toMatch(/alice does not count.*from bob\./);
  const comment = { id: "op", thread: 1, author: "bob", body: "approved", at: item.now(), editedAt: null };
  expect(item.happens({ type: "comment", comment, operator: { agent: null } }).stands).toBe(WAITING);
  expect(item.say("approved", { author: "mallory" }).stands).toBe(WAITING);
  expect(item.say("approved", { author: "bob" }).stands).toBe(COMPLETE);
});

test("on a local ticket the operator is enough", () => {
  expect(atGate({ by: ["bob"], approvals: 2 }, { ref: LOCAL }).say("approved").stands).toBe(COMPLETE);
});

test("a gate that too few people can answer escalates, and opens once there are enough", () => {
  const item = atGate({ approvals: 4 });
  expect([item.stands, item.lastPost]).toEqual(["escalated at sign-off", expect.stringContaining("Too few people")]);
  item.rules.authorizedUsers.push("dave");
  expect(item.say("the-loop resume").stands).toBe(WAITING);
});

test("an answer waits while the approvers cannot be read", () => {
  const item = atGate({ by: ["bob"] })
    .hold("approvers")
    .say("approved", { author: "bob" });
  expect(item.result("approvers", { type: "failed", effect: "approvers", error: "403" }).stands).toBe(
    "escalated at sign-off",
  );
  expect(item.letGo("approvers").say("the-loop resume").stands).toBe(COMPLETE);
});

test("a merge counts as its author's approval, and without the rest it is recorded as unapproved", () => {
  const merge = { state: "merged", mergedBy: "bob" };
  expect(atGate({ approvals: 2 }).say("approved").pullIs(merge).state.life).toBe("complete");
  const early = atGate({ approvals: 2 }).pullIs(merge);
  expect([early.state.life, early.progress("sign-off")]).toEqual(["closed", "not-run"]);
  expect(early.events("gate.merged_unapproved")).toMatchObject([
    { by: "bob", needed: expect.stringContaining("alice") },
  ]);
  expect(early.postsWith("without approval")).toHaveLength(1);
});

test("accounts on two systems count as two people only if the config says that they are", () => {
  const accounts = ["jira:1", "jira:2", "gitea:alice", "gitea:bob"];
  const needs = (samePerson, ...approved) =>
    stillNeeded({ approvals: 2 }, { groups: [{ name: "all", accounts }], samePerson }, approved)?.count ?? 0;
  const alice = ["jira:1", "gitea:alice"];
  expect(needs([], "jira:1", "gitea:bob")).toBe(1);
  expect(needs([alice], ...alice)).toBe(1);
  expect(needs([alice], "jira:1", "gitea:bob")).toBe(0);
});
