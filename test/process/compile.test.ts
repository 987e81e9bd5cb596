import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { filesOf } from "../../src/config/loops/files.js";
import { compileLoop } from "../../src/process/compile/compile.js";

const edge = (from, on, to) => ({ from, on, to });
const pass = edge("plan", "pass", "gate");
const gateEdges = [
  edge("gate", "approved", "complete"),
  edge("gate", "approved-with-comments", "complete"),
  edge("gate", "changes-requested", "plan"),
];
const source = (plan = {}, more = {}, gate = {}) => ({
  version: 1,
  name: "tiny",
  start: "plan",
  nodes: [
    { id: "plan", actor: "agent", entry: ["deliver-assignment"], exit: [], ...plan },
    { id: "gate", actor: "human", entry: ["request-review"], exit: ["classify-feedback"], ...gate },
    { id: "complete", actor: "agent", terminal: true },
  ],
  edges: [pass, ...gateEdges],
  ...more,
});
const withEdges = (...edges) => ({ edges: [...edges, ...gateEdges] });
const skipped = withEdges(pass, { ...pass, on: "skipped" });
const compile = (loop) => compileLoop(loop, filesOf("loops/tiny.yaml"));

test.each([
  ["a duplicate id", source({}, { nodes: [...source().nodes, { id: "plan", actor: "human" }] }), /"plan".*twice/],
  ["an unknown start", source({}, { start: "nowhere" }), /start.*"nowhere"/],
  ["an unknown entry hook", source({ entry: ["dance"] }), /"plan".*"dance"/],
  ["an unknown exit hook", source({ exit: [{ hook: "dance" }] }), /"plan".*"dance"/],
  ["an exit hook on entry", source({ entry: ["verify-tests"] }), /"plan".*"verify-tests"/],
  ["a hook named like an object's method", source({ exit: ["toString"] }), /"plan".*"toString"/],
  ["an edge to nowhere", source({}, withEdges({ ...pass, to: "nowhere" })), /unknown node "nowhere"/],
  ["an edge from nowhere", source({}, withEdges({ ...pass, from: "nowhere" })), /unknown node "nowhere"/],
  ["two edges for one outcome", source({}, withEdges(pass, { ...pass, to: "plan" })), /"plan".*two edges/],
  ["required and skippable", source({ required: true, skippable: true }, skipped), /"plan".*required and skippable/],
  ["required and opt-in", source({ required: true, optIn: true }, skipped), /"plan".*required and optIn/],
  ["a skippable node with no way round", source({ skippable: true }), /"plan".*"skipped"/],
  ["an opt-in node with no way round", source({ optIn: true }), /"plan".*"skipped"/],
  ["a protected node in a skip set", source({}, { skipSets: { all: ["plan"] } }), /all.*"plan"/],
  ["an opt-in node in a skip set", source({ optIn: true }, { ...skipped, skipSets: { all: ["plan"] } }), /"plan"/],
  ["an unknown node in a skip set", source({}, { skipSets: { all: ["nowhere"] } }), /all.*"nowhere"/],
  ["a validation of no file", source({ exit: ["validate-artifacts"] }), /"plan".*no file/],
  ["a lint of no file", source({ exit: ["lint-artifacts"] }), /"plan".*no file/],
  ["a boundary check of no file", source({ exit: ["enforces-boundaries-from"] }), /"plan".*no file/],
  ["a command that does not exist", source({ command: "dance" }), /"plan".*"dance"/],
  ["exits: for exit:", source({ exit: undefined, exits: ["verify-tests"] }), /"plan" has no "exit"/],
  ["no edges", source({}, { edges: undefined }), /"plan" has no edge on "pass"/],
  ["an edge round the gate", source({}, withEdges({ ...pass, to: "complete" })), /"gate" is never reached/],
  ["no gate", source({}, { nodes: source().nodes.toSpliced(1, 1), edges: [{ ...pass, to: "complete" }] }), /approval/],
  [
    "a last gate that can be skipped",
    source({}, withEdges(pass, edge("gate", "skipped", "complete")), { skippable: true }),
    /cannot be skipped/,
  ],
  ["a cycle of skips", source({ skippable: true }, withEdges(pass, edge("plan", "skipped", "plan"))), /"plan".*circle/],
  [
    "a skip that passes the gate",
    source({ skippable: true }, withEdges(pass, edge("plan", "skipped", "complete"))),
    /leave a node out/,
  ],
  ["a gate with no way back", source({}, { edges: [pass, ...gateEdges.slice(0, 2)] }), /"gate".*"changes-requested"/],
  [
    "a change request that completes",
    source({}, { edges: [pass, ...gateEdges.slice(0, 2), { ...gateEdges[2], to: "complete" }] }),
    /"gate" must go back/,
  ],
  ["a node that is never handed to the agent", source({ entry: [] }), /"plan" would never begin/],
  ["a gate that asks nobody", source({}, {}, { entry: [] }), /"gate" would never begin/],
  ["a gate that reads no answer", source({}, {}, { exit: [] }), /"gate".*"classify-"/],
  ["tests at a gate", source({}, {}, { exit: ["verify-tests", "classify-feedback"] }), /"gate" has "verify-tests"/],
  ["an early end", source({ terminal: true }), /"plan" must not be terminal/],
])("%s is refused by name", (_, loop, message) => {
  const said = compile(loop).problems.map(({ path, message }) => `${path.join(".")} ${message}`);
  expect(said.join("\n")).toMatch(message);
});

test("a sound loop gets its defaults, with hooks written either way", () => {
  const exit = ["lint-artifacts", { hook: "validate-artifacts", with: { locked: true } }];
  const { loop, problems } = compile(
    source({ skippable: true, produces: "plan.md", exit }, { ...skipped, skipSets: { all: ["plan"] } }),
  );
  expect(problems).toEqual([]);
  expect(loop.nodes[0]).toMatchObject({
    required: false,
    produces: ["plan.md"],
    exit: [{ hook: "lint-artifacts", with: {} }, exit[1]],
  });
});

test("nodes are walked in the order of the edges, however they are listed", () => {
  const shipped = parse(readFileSync("loops/pdlc-work-item-loop.yaml", "utf8"));
  const ids = (loop) => compile(loop).loop.nodes.flatMap(({ id, terminal }) => (terminal ? [] : id));
  expect(ids({ ...shipped, nodes: shipped.nodes.toReversed() })).toEqual(ids(shipped));
});
