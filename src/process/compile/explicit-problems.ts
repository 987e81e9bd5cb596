import { entryHooks } from "../hooks/entry.js";
import { exitHooks } from "../hooks/exit.js";
import { END, findNode, type GateKind, type Loop, type LoopNode, lastGate, leadsBack, position } from "../loop.js";
import type { ExplicitSource } from "./explicit-form.js";
import type { LoopProblem } from "./problem.js";

/** Every way in which a graph that was written out could strand an item, or let it past a node. */

/** For each kind of gate: the entry hook that opens it, the outcomes that go on, and the one that goes back. */
const GATES: Record<GateKind, { opener: string; on: string[]; back?: string }> = {
  selection: { opener: "post-phase-selection", on: ["selected"] },
  goal: { opener: "post-goal-request", on: ["defined"] },
  approval: { opener: "request-review", on: ["approved", "approved-with-comments"], back: "changes-requested" },
  review: { opener: "request-review", on: ["done"], back: "more-work" },
};

const NOTIFICATIONS = ["phase-approval-pending", "pr-review-pending", "decision-pending", "conflict-escalated"];

export function* explicitProblems(source: ExplicitSource, loop: Loop): Generator<LoopProblem> {
  const naming = [...namingProblems(source, loop)];
  yield* naming;
  for (const [at, { id, exit }] of source.nodes.entries()) {
    const node = findNode(loop, id);
    if (!node) continue;
    const lacksExit = !exit && !node.terminal ? ['has no "exit". List its exit hooks, or write "exit: []"'] : [];
    // A wrong name would be reported again by every edge that passes it.
    const edges = naming.length > 0 ? [] : edgeProblems(loop, node);
    for (const message of [...lacksExit, ...hookProblems(node), ...edges])
      yield { path: ["nodes", at], message: `"${id}" ${message}` };
  }
  const gate = lastGate(loop);
  if (naming.length === 0 && !(gate?.gate && GATES[gate.gate].back && !gate.skippable && !gate.optIn)) {
    const message = `must reach "complete" from a person's approval that cannot be skipped. Add that gate as the last node`;
    yield { path: ["edges"], message };
  }
}

function* namingProblems(source: ExplicitSource, loop: Loop): Generator<LoopProblem> {
  for (const [at, { id }] of source.nodes.entries()) {
    if (source.nodes.findIndex((node) => node.id === id) < at)
      yield { path: ["nodes", at, "id"], message: `"${id}" is declared twice. Give each node its own` };
  }
  if (!findNode(loop, loop.start)) yield { path: ["start"], message: `names "${loop.start}", which is no node` };
  if (!findNode(loop, END.complete)?.terminal)
    yield { path: ["nodes"], message: 'must hold the node "complete", with "terminal: true"' };
  for (const [at, { from, to, on }] of loop.edges.entries()) {
    for (const end of [from, to].filter((end) => !findNode(loop, end)))
      yield { path: ["edges", at], message: `names the unknown node "${end}"` };
    if (loop.edges.findIndex((edge) => edge.from === from && edge.on === on) < at)
      yield { path: ["edges", at], message: `gives "${from}" two edges on "${on}". Keep one` };
  }
  for (const [set, ids] of Object.entries(loop.skipSets)) {
    for (const id of ids.filter((id) => !findNode(loop, id)?.skippable))
      yield { path: ["skipSets", set], message: `names "${id}", which is not a skippable node` };
  }
}

function* hookProblems(node: LoopNode): Generator<string> {
  if (node.required && (node.skippable || node.optIn))
    yield `cannot be both required and ${node.skippable ? "skippable" : "optIn"}`;
  if (node.terminal !== Object.hasOwn(END, node.id))
    yield `must ${node.terminal ? "not " : ""}be terminal: the terminal nodes are ${Object.keys(END).join(", ")}`;
  if (node.terminal && (node.skippable || node.optIn)) yield "is terminal, so it cannot be skipped";
  if (node.command && !node.brief && !node.terminal) yield `names the command "${node.command}", which does not exist`;

  for (const { hook, with: params } of node.exit) {
    const known = Object.hasOwn(exitHooks, hook) && exitHooks[hook];
    if (!known) yield `has the unknown exit hook "${hook}". The hooks are ${Object.keys(exitHooks).join(", ")}`;
    else if (known.actor !== node.actor) yield `has "${hook}", which belongs on a node whose actor is ${known.actor}`;
    else if (known.readsFile && !params.file && node.produces.length === 0)
      yield `has "${hook}" with no file to read: give it "produces" or "file"`;
  }
  const answers = node.exit.filter(({ hook }) => exitHooks[hook]?.gate);
  if (!node.terminal && node.actor !== "agent" && answers.length !== 1)
    yield 'must be an agent\'s node, or a gate with exactly one "classify-" exit hook';

  const begins = node.terminal ? null : node.gate ? GATES[node.gate].opener : "deliver-assignment";
  const beginsAt = node.entry.findIndex(({ hook }) => hook === begins);
  if (begins && beginsAt < 0) yield `would never begin. Add the entry hook "${begins}"`;
  for (const [at, { hook, with: params }] of node.entry.entries()) {
    if (!Object.hasOwn(entryHooks, hook))
      yield `has the unknown entry hook "${hook}". The hooks are ${Object.keys(entryHooks).join(", ")}`;
    else if (hook === "notify") {
      if (!node.terminal && !(node.gate && at > beginsAt))
        yield 'can have "notify" only after the hook that opens a gate';
      if (!NOTIFICATIONS.includes(params.event ?? "")) yield `must notify of one of ${NOTIFICATIONS.join(", ")}`;
    } else if (hook !== begins && hook !== "set-phase-label" && hook !== "log-entry")
      yield `has the entry hook "${hook}", which belongs on another kind of node. Remove it`;
  }
}

function* edgeProblems(loop: Loop, node: LoopNode): Generator<string> {
  const at = position(loop, node.id);
  const { on, back } = node.gate ? GATES[node.gate] : { on: ["pass"], back: undefined };
  const skipped = node.skippable || node.optIn ? ["skipped"] : [];
  const outcomes = node.terminal ? [] : [...on, ...skipped, ...(back ? [back] : [])];
  const edges = loop.edges.filter(({ from }) => from === node.id);
  const isReached = node.id === loop.start || loop.edges.some((edge) => edge.to === node.id && !leadsBack(edge));
  if (!isReached && !node.terminal) yield "is never reached. Add an edge to it, or remove it";
  for (const outcome of outcomes.filter((outcome) => !edges.some((edge) => edge.on === outcome)))
    yield `has no edge on "${outcome}". Add one`;

  for (const edge of edges) {
    const target = findNode(loop, edge.to);
    const next = loop.nodes[at + 1];
    if (!outcomes.includes(edge.on)) {
      if (edge.on !== "skipped") yield `never has the outcome "${edge.on}". Remove that edge`;
    } else if (leadsBack(edge)) {
      if (target?.actor !== "agent" || target.optIn || position(loop, edge.to) >= at)
        yield `must go back on "${edge.on}" to an earlier agent's node that is not opt-in`;
    } else if (target !== next || (next?.terminal && next.id !== END.complete)) {
      yield `goes on "${edge.on}" to "${edge.to}", which would go round in a circle or leave a node out. Every edge that goes on must lead to the same next node`;
    }
  }
}
