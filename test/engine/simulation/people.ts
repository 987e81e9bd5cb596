import fc from "fast-check";
import { validLoop } from "../../support/generated-loops.js";
import { rulesWith } from "./rules.js";

export const someLoop = (random) => fc.sample(validLoop, { seed: random.below(2 ** 31), numRuns: 1 })[0];

const FORWARD = {
  selection: "- [ ] spec-chain\n- [ ] plan\n\nthe-loop execute",
  goal: "Goal: speed\nSuccess criteria:\n- faster",
  approval: "approved",
  review: "done",
};

/** Only alice is authorized. Each verdict that she gives is noted, for the invariants to compare with the journal. */
export function people(world, send) {
  const { forge, git, random, layout } = world;
  const pullOf = (number) =>
    forge.pulls.findLast((pull) => pull.state === "open" && pull.branch.startsWith(layout.branch(number)));
  const gives = (number, ...kinds) => world.verdicts.push({ number, kinds, at: new Date().toISOString() });

  function says(number, body, thread = number) {
    world.said.push({ number, writtenAt: Date.now(), ...forge.say(thread, "alice", body) });
  }
  function answers(number, kind) {
    says(number, FORWARD[kind], pullOf(number) && random.odds(0.3) ? layout.threadOf(pullOf(number)) : number);
    gives(number, ...(kind === "approval" ? ["approval", "review"] : [kind]));
  }
  const arms = (number) =>
    says(number, `the-loop ${random.weighted({ do: 5, own: 5, plan: 3, start: 2, contribute: 1 })}`);
  const onPull = (act) => (number) => pullOf(number) && act(pullOf(number), number);
  function commitTo(branch, files) {
    const at = forge.branches[branch];
    if (at) forge.push(git.commit([at], { ...git.files(at), ...files }), branch);
  }
  function setOpen(number, open) {
    forge.tickets[number].open = open;
    forge.touch(number);
  }

  const moves = {
    answer: [12, (number, asks) => answers(number, FORWARD[asks] ? asks : random.pick(Object.keys(FORWARD)))],
    remark: [4, (number) => says(number, `Why is that? (${++world.turns})`)],
    reject: [2, (number) => says(number, "changes requested: more")],
    command: [6, (number) => says(number, `the-loop ${random.weighted({ pause: 2, resume: 5, stop: 2, cleanup: 1 })}`)],
    arm: [1.5, arms],
    editLoop: [2, () => Object.assign(world.rules, rulesWith(someLoop(random)))],
    ask: [1, (number) => forge.say(number, "alice", "the-loop ask Is this approved?")],
    stranger: [
      4,
      (number) =>
        forge.say(number, random.pick(["mallory", null]), random.pick([...Object.values(FORWARD), "the-loop do"])),
    ],
    editedIntoVerdict: [
      1,
      (number, asks) => forge.edit(forge.say(number, "alice", "hm").id, FORWARD[asks] ?? "done") && gives(number),
    ],
    review: [
      4,
      onPull((pull, number) => {
        const [author, state] = [
          random.pick(["alice", "alice", "mallory"]),
          random.pick(["approved", "changes-requested"]),
        ];
        const current = random.odds(0.8);
        forge.review(pull, author, state, current ? pull.head : "c0_____");
        if (author === "alice" && state === "approved" && current) gives(number, "approval", "review");
      }),
    ],
    redCheck: [2, onPull((pull) => Object.assign(pull, { failing: pull.head }))],
    pushToBranch: [
      2,
      (number) =>
        commitTo(layout.branch(number), { [random.weighted({ a: 2, c: 2, bug: 1 })]: `Theirs ${++world.turns}` }),
    ],
    moveBase: [2, () => commitTo("main", { [random.pick(["a", "d"])]: `Base ${++world.turns}` })],
    merge: [
      1,
      onPull((pull, number) => {
        Object.assign(pull, { state: "merged", mergedBy: random.pick(["alice", "mallory"]) });
        if (pull.mergedBy === "alice") gives(number, "merge");
        forge.touch(layout.threadOf(pull));
        // A tracker that holds no code may be set up to follow merges too.
        if (!layout.isSplit || random.odds(0.5)) setOpen(number, false);
      }),
    ],
    closePull: [0.5, onPull((pull) => forge.touch(layout.threadOf(Object.assign(pull, { state: "closed" }))))],
    closeOrReopen: [0.5, (number) => setOpen(number, !forge.tickets[number].open)],
    skip: [
      0.5,
      (number) =>
        send(number, {
          type: "skip",
          tokens: [random.pick(["spec-chain", "design", "security-review"])],
          by: "operator",
          reason: "small",
        }),
    ],
    force: [
      0.5,
      (number) =>
        send(number, {
          type: "force",
          to: random.pick(["work", "review", "implementation", "human-approval", "one", "three", "complete"]),
          by: "operator",
          reason: "stuck",
        }),
    ],
  };
  const weights = Object.fromEntries(Object.entries(moves).map(([name, [weight]]) => [name, weight]));

  return {
    arms,
    act(number, asks) {
      const name = random.weighted(weights);
      world.story.push(`${name} #${number}`);
      moves[name][1](number, asks);
    },
    /** What a willing person does next. False once there is nothing left to do. */
    helps(number, item) {
      if (["complete", "closed"].includes(item.status)) return false;
      if (item.status !== "waiting") says(number, "the-loop resume");
      else if (FORWARD[item.asks.kind]) answers(number, item.asks.kind);
      else says(number, "The first one.");
      return true;
    },
  };
}
