import fc from "fast-check";
import { expect, test } from "vitest";
import { loadLoop, shippedLoops } from "../../src/config/loops/shipped.js";
import { path, position } from "../../src/process/loop.js";
import { newItem } from "../../src/process/state/item.js";
import { step } from "../../src/process/step.js";
import { sectionKey } from "../../src/reading/artifact.js";
import { OWN_MARKER } from "../../src/reading/markers.js";
import { DEFAULT_KEYWORDS } from "../support/keywords.js";
import { testedByExitCode } from "../support/walk-tests.js";

const agents = { default: "agent", critic: null, stages: {} };
const rules = {
  loops: shippedLoops(),
  graphEnabled: true,
  authorizedUsers: ["alice"],
  keywords: DEFAULT_KEYWORDS,
  agents,
  destinations: [],
};
const ticket = { title: "A task", body: "", author: null, url: null, open: true, isPull: false };
const config = {
  workflow: { specDir: "specs", phaseLabelPrefix: "", phases: [] },
  commands: { setup: null, test: "test" },
  checks: {},
  instructions: [],
};
const place = {
  branch: "b",
  fork: null,
  base: "main",
  baseCommit: "base",
  config,
  dir: "specs",
  specOffBranch: false,
  isOthersPull: false,
  byHand: false,
};
const ARMING = { "work-item": "start", adhoc: "do", contribution: "contribute", pr: "start" };

/** Each answer, and the exit hook of the gates that it may pass. */
const ANSWERS = {
  "- [ ] spec-chain\n- [ ] plan\n- [ ] security-review\n\nthe-loop execute": "classify-phase-selection",
  "- [x] design-critic-review\n\nthe-loop execute": "classify-phase-selection",
  "Goal: speed\nSuccess criteria:\n- faster": "classify-goal",
  approved: "classify-feedback classify-adhoc-reply",
  done: "classify-adhoc-reply",
};
const OTHER_WORDS = [
  "changes requested",
  "why?",
  "LGTM once it works",
  "the-loop pause",
  "the-loop resume",
  "the-loop stop",
  "the-loop cleanup",
];
const words = fc.constantFrom(...Object.keys(ANSWERS), ...OTHER_WORDS);
const nodeIds = [...new Set(Object.keys(ARMING).flatMap((name) => loadLoop(name).nodes.map(({ id }) => id)))];

const move = fc.oneof(
  { weight: 30, arbitrary: fc.record({ is: fc.constant("help"), steps: fc.integer({ min: 1, max: 25 }) }) },
  {
    weight: 10,
    arbitrary: fc.record({ is: fc.constant("result"), good: fc.boolean(), report: words, stale: fc.boolean() }),
  },
  {
    weight: 20,
    arbitrary: fc.record({
      is: fc.constant("say"),
      who: fc.constantFrom("alice", "mallory", "us", "editor", "earlier", null),
      words,
    }),
  },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("claim"), node: fc.constantFrom(null, ...nodeIds) }) },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("skip"), token: fc.constantFrom("spec-chain", ...nodeIds) }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("force"), to: fc.constantFrom(...nodeIds) }) },
);

/** Plays the world for one item, and keeps its own account of which nodes have earned their way out. */
function play(name, moves) {
  const loop = loadLoop(name);
  let state = newItem(`github:acme/shop#1${name === "pr" ? "/pr-2" : ""}`);
  let [clock, asked, work] = [0, null, { commit: "c0", filesOk: false, testsOk: true }];
  const pending = new Map();
  const earned = new Set();
  const now = () => new Date(clock * 1000).toISOString();
  const hooksOf = (id) => loop.nodes.find((node) => node.id === id)?.exit.map(({ hook }) => hook) ?? [];

  function feed(happening) {
    clock++;
    const before = state;
    const next = step(rules, state, { ...happening, at: now() });
    state = next.state;
    for (const { key, effect } of next.effects) pending.set(key, effect);
    for (const event of next.events) {
      expect(event).not.toMatchObject({ type: "step.failed" });
      if (event.type !== "graph.advanced") continue;
      asked = null;
      const forward = position(loop, event.to) > position(loop, event.from);
      if (forward && happening.type !== "force") {
        expect(earned, `${event.from} was left without its verdict`).toContain(event.from);
        if (hooksOf(event.from).includes("verify-tests")) expect(work.testsOk).toBe(true);
      }
      for (const node of loop.nodes.slice(position(loop, event.to))) earned.delete(node.id);
      if (happening.type === "force")
        for (const node of loop.nodes.slice(position(loop, before.stateFile.currentNode), position(loop, happening.to)))
          earned.add(node.id);
    }
  }

  function say(who, text) {
    const author = ["us", "editor", "earlier"].includes(who) ? "alice" : who;
    const at = who === "earlier" ? new Date(0).toISOString() : now();
    if (who === "alice" && asked && hooksOf(asked).some((hook) => ANSWERS[text]?.includes(hook))) earned.add(asked);
    const body = who === "us" ? `${OWN_MARKER}\n${text}` : text;
    feed({
      type: "comment",
      ticket,
      comment: {
        id: String(1000 + clock),
        thread: name === "pr" ? 2 : 1,
        author,
        body,
        at,
        editedAt: who === "editor" ? at : null,
      },
    });
  }

  function resultOf(effect, good, report) {
    const tip = { commit: work.commit };
    const node = state.stateFile.currentNode;
    switch (effect.type) {
      case "place":
        return { type: "placed", branchInfo: place, tip, pushed: null, pull: null, kept: false, warnings: [] };
      case "turn": {
        const edits = !state.gate || !good;
        if (edits) work = { commit: `c${clock}`, filesOk: good || clock % 2 === 0, testsOk: good || clock % 2 === 1 };
        const reads =
          hooksOf(node).includes("validate-artifacts") && !["brainstorming", "implementation"].includes(node);
        if (!state.gate) earned[work.filesOk || !reads ? "add" : "delete"](node);
        const left = { tip: { commit: work.commit }, changed: edits ? ["a"] : [], refused: [], unresolved: [] };
        return {
          type: "turned",
          node,
          agent: "agent",
          conversation: null,
          lost: false,
          usage: null,
          merged: null,
          report,
          work: left,
        };
      }
      case "inspect": {
        const wanted = loop.nodes.flatMap(({ exit }) =>
          exit.flatMap((call) => [call.with.sections, call.with.adds, call.with.headings].flat()),
        );
        const sections = wanted
          .filter(Boolean)
          .map((name) => ({ key: sectionKey(name), line: 1, filled: work.filesOk, added: work.filesOk }));
        const outline = {
          status: "approved",
          frontMatterError: null,
          sections,
          boxes: 0,
          unticked: [],
          terms: [],
          diagramFaults: [],
        };
        const outlines = Object.fromEntries(effect.files.map((file) => [file, file === "bugfix.md" ? null : outline]));
        return { type: "inspected", inspection: { code: work.commit, outlines } };
      }
      case "run": {
        const run = { ok: work.testsOk, command: "test", output: "out" };
        return effect.purpose === "tests"
          ? testedByExitCode(effect.commit, run, true)
          : { ...effect, type: "ran", run };
      }
      case "record":
        return { type: "recorded", tip, changed: [], shown: { changes: [], moreChanges: 0, files: [] } };
      case "save":
        return { type: "saved", tip, changed: [], config: null };
      case "sync":
        return { type: "synced", remote: state.branch.pushed, tip, changed: [], conflict: false };
      case "push":
        return { ...effect, type: "pushed", outcome: "pushed" };
      case "pull":
        return { type: "pull-opened", pull: { number: 9, url: "", state: "open", head: tip.commit, branch: "b" } };
      case "post":
        asked = node;
        return { type: "posted", id: String(1000 + clock), at: now() };
      default:
        return { type: "done" };
    }
  }

  function answer(good, report) {
    const { key } = state.effects.awaiting;
    feed({ type: "result", key, result: resultOf(pending.get(key), good, report) });
  }

  function help() {
    if (state.effects.awaiting) answer(true, "Done.");
    else if (state.hold) say("alice", "the-loop resume");
    else if (state.gate)
      say(
        "alice",
        Object.keys(ANSWERS).find((text) => ANSWERS[text].includes(hooksOf(state.stateFile.currentNode)[0])),
      );
  }

  say("alice", `the-loop ${ARMING[name]}`);
  for (const move of moves) {
    if (move.is === "help") for (let left = move.steps; left > 0; left--) help();
    if (move.is === "say") say(move.who, move.words);
    if (move.is === "claim") feed({ type: "claim", node: move.node });
    if (move.is === "skip") feed({ type: "skip", tokens: [move.token], by: "operator", reason: "why" });
    if (move.is === "force") feed({ type: "force", to: move.to, by: "operator", reason: "why" });
    if (move.is === "result" && move.stale) {
      const run = { ok: true, command: "test", output: "" };
      feed({
        type: "result",
        key: (state.effects.awaiting?.key ?? 1) - 1,
        result: testedByExitCode(work.commit, run, true),
      });
    } else if (move.is === "result" && state.effects.awaiting) answer(move.good, move.report);
  }
  if (state.life !== "complete") return false;
  const { skips, optIns } = state.stateFile;
  const due = path(loop).filter(
    ({ id, terminal, skippable, optIn }) => !terminal && !(skippable && skips[id]) && !(optIn && !optIns[id]),
  );
  expect([...earned]).toEqual(expect.arrayContaining(due.map(({ id }) => id)));
  return state.stateFile.forced.length === 0;
}

test.each(Object.keys(ARMING))(
  "nothing completes the %s loop without each node's own verdict, or a recorded force",
  (name) => {
    let completed = 0;
    const property = fc.property(fc.array(move, { minLength: 10, maxLength: 45, size: "max" }), (moves) => {
      if (play(name, moves)) completed++;
    });
    fc.assert(property, { seed: 20261225, numRuns: 60 });
    expect(completed, `unforced walks of ${name} reached the end`).toBeGreaterThan(10);
  },
);
