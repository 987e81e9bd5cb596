import fc from "fast-check";
import { expect, test } from "vitest";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { matchesAny } from "../../src/process/globs.js";
import { lastGate } from "../../src/process/loop.js";
import { compiled, loopSource, validLoop } from "../support/generated-loops.js";
import { story } from "../support/walk.js";
import { DIR } from "../support/walk-work.js";

const WORDS = ["approved", "changes requested: more", "why?", "LGTM once it works", "done", "the-loop own"];
const COMMANDS = ["execute", "pause", "resume", "stop"].map((name) => `the-loop ${name}`);
const file = fc.constantFrom("a", "b", "db/schema.sql");
const text = fc.constantFrom("fine", "fine", "BUG", "LINT");

const move = fc.oneof(
  { weight: 6, arbitrary: fc.record({ is: fc.constant("help") }) },
  {
    weight: 5,
    arbitrary: fc.record({
      is: fc.constant("say"),
      author: fc.constantFrom("alice", "alice", "mallory"),
      words: fc.constantFrom(...WORDS, ...COMMANDS),
    }),
  },
  { weight: 3, arbitrary: fc.record({ is: fc.constant("work"), file, text, asks: fc.boolean() }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant("push"), file, text, isNoticed: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("skip"), token: fc.constantFrom("one", "two", "three") }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constant("edit"), loop: validLoop }) },
);

const BLOCKER = { severity: "blocker", file: null, line: null, text: "It is untidy." };

/** The same loop, with a panel in place of each command. */
const withPanels = (source, rounds) => ({
  ...source,
  steps: source.steps.map(({ run, ...step }) =>
    run ? { ...step, reviewers: { a: "Read.", b: "Read." }, rounds } : step,
  ),
});

const codeOf = (files) => Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith(DIR)));

/** Plays the moves, and then a willing person and a diligent agent, who must be able to finish. */
function play(loop, moves) {
  const item = story({ loops: [...shippedLoops(), loop], keywords: { own: "the-loop own" } });
  const mistakes = [];
  /** By gate: the code as it stood when alice last approved there. */
  const approved = {};
  let stamp = 0;

  function nextTurn(node) {
    const documents = node.produces.map((name) => [`${DIR}/${name}`, `Plan ${++stamp}`]);
    const faulty = Object.keys(item.files).filter((path) => /BUG|LINT/.test(item.files[path]));
    const mended = faulty.map((path) => [path, `Mended ${++stamp}`]);
    const { file, text, asks } = mistakes.shift() ?? {};
    const own = file ? [[file, `${text} ${++stamp}`]] : [...mended, ["app.js", `Work ${++stamp}`]];
    return { write: Object.fromEntries([...documents, ...own]), ...(asks && { say: "QUESTION: which?" }) };
  }
  item.seen.script = new Proxy(
    {},
    {
      get: (_, id) => {
        if (id.includes("/")) return [{ findings: /LINT/.test(Object.values(item.files).join()) ? [BLOCKER] : [] }];
        const node = item.state.arming.loop.nodes.find((node) => node.id === id);
        return [node.gate ? {} : nextTurn(node)];
      },
    },
  );

  function say(words, author = "alice") {
    const { gate, stateFile } = item.state;
    if (gate && author === "alice" && words === "approved")
      approved[stateFile.currentNode] = codeOf(item.seen.remote ? item.pushedFiles : item.files);
    item.say(words, { author });
  }
  function help() {
    const { hold, gate } = item.state;
    say(hold ? "the-loop resume" : gate?.kind === "selection" ? "the-loop execute" : gate ? "approved" : "The first.");
  }

  say("the-loop own");
  for (const move of moves) {
    if (item.state.life === "complete") break;
    if (move.is === "help") help();
    if (move.is === "say") say(move.words, move.author);
    if (move.is === "work") mistakes.push(move);
    if (move.is === "skip") item.skip(move.token);
    if (move.is === "edit") item.rules.loops = [...shippedLoops(), move.loop];
    if (move.is === "push" && item.state.pullRequest.current) {
      item.someonePushes({ [move.file]: `${move.text} ${++stamp}` });
      if (move.isNoticed) item.pullIs({});
    }
  }
  mistakes.length = 0;
  for (let helps = 0; item.state.life !== "complete"; helps++) {
    expect(helps, `it is stranded, ${item.stands}: ${item.lastPost}`).toBeLessThan(30);
    help();
  }

  const walked = item.state.arming.loop;
  const final = codeOf(item.seen.remote ? item.pushedFiles : item.files);
  expect(approved[lastGate(walked).id], "a person approved the final code").toEqual(final);
  const runs = ({ id, when }) =>
    !item.state.stateFile.skips[id] && (!when || Object.keys(final).some(matchesAny(when)));
  for (const node of walked.nodes.filter(runs)) {
    const touched = (files) => Object.entries(files ?? {}).filter(([path]) => matchesAny(node.when)(path));
    if (node.run) expect(Object.values(final).join(), `${node.id} passed on it`).not.toContain("LINT");
    if (node.exit.some(({ hook }) => hook === "verify-tests")) expect(Object.values(final).join()).not.toContain("BUG");
    if (node.gate && node.when) expect(touched(approved[node.id]), `${node.id} saw it`).toEqual(touched(final));
  }
}

test("no loop that validates strands an item, or finishes without a person's approval of the final code", () => {
  const counts = { valid: 0, refused: 0 };
  const moves = fc.array(move, { maxLength: 25, size: "max" });
  const property = fc.property(loopSource, moves, fc.constantFrom(0, 0, 1, 3), (source, moves, rounds) => {
    const loop = compiled(rounds ? withPanels(source, rounds) : source);
    counts[loop ? "valid" : "refused"]++;
    if (loop) play(loop, moves);
  });
  fc.assert(property, { seed: 20261229, numRuns: Number(process.env.THE_LOOP_RUNS ?? 150) });
  expect(counts.valid).toBeGreaterThan(50);
  expect(counts.refused).toBeGreaterThan(10);
});
