import { GOAL } from "../../scenarios/forge/stage.js";
import { until, write } from "../../support/scratch.js";
import { CONFIGURED } from "../deployment.js";
import { REMARK } from "../finish.js";

/** Each story takes a new ticket, `it`, to the moment that its name gives. See `itemOf` in make.ts. */

const NO_SPEC = "the-loop execute\n- [ ] spec-chain\n- [ ] test-planning";
const NO_PLAN = "the-loop execute\n- [ ] context-intake\n- [ ] scoped-plan\n- [ ] plan-approval";

const arming = (stop) => (it) => it.stopsAt(stop, () => it.say("the-loop do"));
const afterReview = (stop, act) => async (it, site) => {
  await it.reachesReview();
  await it.stopsAt(stop, () => act(it, site));
};
const saying = (body) => (it) => it.say(body);
const selecting = (stop) => async (it) => {
  await it.answers(`the-loop contribute\n\n${GOAL}`, "phase-selection");
  await it.untick("context-intake", "scoped-plan", "plan-approval");
  await it.stopsAt(stop, () => it.say("the-loop execute"));
};
const pushingToIt = (it, { repo }) => repo.bob.push(it.branch, { "src/bob.txt": "a part\n" });

async function startByHand(it, dir) {
  it.client.start({ workItem: it.ref, dir, loop: "adhoc" }).catch(() => {});
}

/** With the graph disabled. */
export const relayed = {
  "relay: waits for a person": (it) => it.answers("the-loop start", null),
  "relay: a turn is queued for a remark": async (it) => {
    await it.answers("the-loop start", null);
    await it.stopsAt({ effect: "turn" }, () => it.say(REMARK));
  },
  "relay: a push is queued": arming({ effect: "push" }),
};

/** One at a time, with one slot and a budget of a dollar for each item. */
export const alone = {
  "over its budget": async (it) => {
    it.agent("work", { write: { [it.file]: "broken\n" }, usage: { input: 10, output: 20, usd: 2 } });
    await it.answers("the-loop do", "work");
  },
  "input: queued, started and turned": async (it, { agent, item }) => {
    const other = await item("complete, with its pull request open");
    other.agent("work", { write: { [other.file]: "hello\n" }, hold: "slot" });
    await other.say("the-loop do");
    await until(() => other.hasWritten());
    await arming({ input: "queued" })(it);
    agent.letGo("slot");
    await it.hasQueued("turned");
    await other.restsAt("review");
    await other.answers("done", "complete");
  },
  "input: delayed and failed": async (it, { forge }) => {
    for (const status of [503, 422]) forge.failNext(/^POST \S+\/pulls$/, { status });
    await arming({ input: "delayed" })(it);
    await it.hasQueued("failed");
  },
};

const effects = {
  "effect: acknowledge and status, behind which all output waits": arming({ effect: "acknowledge" }),
  "effect: place": arming({ effect: "place" }),
  "effect: turn": (it) => it.stopsAt({ effect: "turn" }, () => it.say(`the-loop do\n\n${REMARK}`)),
  "effect: inspect": arming({ effect: "inspect" }),
  "effect: record": arming({ effect: "record" }),
  "effect: push": arming({ effect: "push" }),
  "effect: pull": arming({ effect: "pull" }),
  "effect: post of a gate's request": arming({ effect: "post", stage: "ask" }),
  "effect: sync before a reply is read": afterReview({ effect: "sync" }, saying("done")),
  "effect: run after someone pushed": afterReview({ effect: "run" }, pushingToIt),
  "effect: save after a clean-up": afterReview({ effect: "save" }, saying("the-loop cleanup")),
  "effect: release after a merge": afterReview({ effect: "release" }, async (it, { repo }) =>
    repo.alice.merge(await it.pull()),
  ),
  "effect: sweep": afterReview({ effect: "sweep" }, (it) => it.doubleOurComment()),
  "effect: read-checklist": selecting({ effect: "read-checklist" }),
  "effect: turn that answers at a gate, and notify": async (it) => {
    await it.answers(`the-loop contribute\n\n${GOAL}`, "phase-selection");
    await it.stopsAt({ effect: "notify" }, () => it.say(NO_PLAN));
    await until(async () => (await it.show()).asks?.kind === "approval", 300_000);
    await it.stopsAt({ effect: "turn" }, () => it.say(`Why this way? ${REMARK}`));
  },
};

const inputs = {
  "input: comment that arms": arming({ input: "comment" }),
  "input: placed": arming({ input: "placed" }),
  "input: inspected": arming({ input: "inspected" }),
  "input: ran": arming({ input: "ran" }),
  "input: recorded": arming({ input: "recorded" }),
  "input: pushed": arming({ input: "pushed" }),
  "input: pull-opened": arming({ input: "pull-opened" }),
  "input: posted, and a reply": async (it) => {
    await arming({ input: "posted" })(it);
    await it.say(REMARK);
    await it.hasQueued("comment");
  },
  "input: synced": afterReview({ input: "synced" }, pushingToIt),
  "input: saved": afterReview({ input: "saved" }, saying("the-loop cleanup")),
  "input: done": afterReview({ input: "done" }, (it, { repo }) => repo.alice.close(it.thread)),
  "input: checklist": selecting({ input: "checklist" }),
  "input: review": afterReview({ input: "review" }, async (it, { repo }) =>
    repo.alice.review(await it.pull(), "changes-requested", "See below.", [{ path: it.file, line: 1, body: REMARK }]),
  ),
  "input: checks": afterReview({ input: "checks" }, async (it, { repo }) =>
    repo.alice.setCheck(await repo.head(it.branch), { state: "failure", log: REMARK }),
  ),
  "input: conflict": afterReview({ input: "conflict" }, (it, { repo }) => repo.bob.push("main", { [it.file]: "hi\n" })),
  "input: duplicate, pull and ticket": async (it, { repo }) => {
    await afterReview({ input: "duplicate" }, () => it.doubleOurComment())(it, {});
    await repo.alice.merge(await it.pull());
    await it.hasQueued("ticket");
  },
  "input: advance, skip and force": async (it) => {
    const [{ client }, order] = [it, { workItem: it.ref, reason: "Once more" }];
    await it.reachesReview();
    await it.stopsAt({ input: "advance" }, () => void client.advance({ workItem: it.ref }).catch(() => {}));
    client.skip({ ...order, nodes: ["work"] }).catch(() => {});
    await it.hasQueued("skip");
    client.force({ ...order, toNode: "work" }).catch(() => {});
    await it.hasQueued("force");
  },
  "input: filed": (it) =>
    it.stopsAt({ input: "filed" }, () => void it.client.advance({ workItem: it.ref }).catch(() => {})),
  "input: not-placed": (it, { box }) =>
    it.stopsAt({ input: "not-placed" }, () => startByHand(it, box.repo(CONFIGURED, "foreign"))),
};

const stages = {
  "in mid-turn, with work in its checkout": async (it) => {
    it.agent("work", { write: { "src/begun.txt": "half\n", [it.file]: "hel" }, hold: "for ever" });
    await it.say("the-loop do");
    await until(() => it.hasWritten(), 300_000);
  },
  "asks a question": async (it) => {
    it.agent("work", { say: "QUESTION: which greeting?" });
    await it.answers("the-loop do", "work");
  },
  "waits at its review": (it) => it.reachesReview(),
  "is answered while no daemon runs": async (it, { afterwards }) => {
    await it.reachesReview();
    afterwards.push(() => it.say(REMARK));
  },
  "paused, with a reply that it has yet to read": async (it) => {
    await it.reachesReview();
    await it.answers("the-loop pause", "review");
    await it.say(REMARK);
    await until(async () => (await it.show()).comments.some(({ body }) => body === REMARK));
  },
  stopped: async (it) => {
    await it.reachesReview();
    await it.answers("the-loop stop", "review");
  },
  "escalated, with failing tests": async (it) => {
    it.agent("work", { write: { [it.file]: "broken\n" } });
    await it.answers("the-loop do", "work");
  },
  closed: async (it, { repo }) => {
    await it.reachesReview();
    await repo.alice.close(it.thread);
    await until(() => it.show().then(({ status, settled }) => status === "closed" && settled));
  },
  "contribution: waits for its goal": (it) => it.answers("the-loop contribute", "goal-definition"),
  "work item: waits for the approval of its requirements, on a draft": async (it) => {
    await it.answers("the-loop start", "phase-selection");
    const ticks = "- [ ] brainstorming\n- [x] outer-loop-on-pull-request";
    await it.answers(`the-loop execute\n${ticks}`, "requirements-approval");
  },
  "work item: waits for its inner loops": async (it, { repo, item }) => {
    async function inner(name, branch) {
      await repo.bob.push(branch, { [`src/${branch}.txt`]: "a part\n" });
      return item(name, `${it.ref}/pr-${await repo.bob.openPull({ branch, body: `Fixes #${it.thread}` })}`);
    }
    await it.answers("the-loop start", "phase-selection");
    await (await inner("inner loop: waits for approval", "first")).answers("the-loop start", "pr-approval");
    await it.answers(NO_SPEC, "implementation");
    const second = await inner("inner loop: its first turn is queued", "second");
    await second.stopsAt({ effect: "turn" }, () =>
      it.stopsAt({ input: "inner-loop" }, () => second.say("the-loop start")),
    );
  },
  "work item: a label is queued": (it) => it.stopsAt({ effect: "label" }, () => it.say("the-loop start")),
};

export const onTheForge = { ...stages, ...effects, ...inputs };

/** Each has a repository of its own, with the files given first. */
export const local = {
  "local: filed": [CONFIGURED, () => {}],
  "local: escalated, with tests that fail on the base too": [
    { ...CONFIGURED, "src/old.txt": "broken\n" },
    (it) => it.answers("the-loop do", "work"),
  ],
  "local: a contribution whose plan is kept off the branch waits for approval": [
    { "README.md": "# Shop\n" },
    async (it) => {
      await it.answers(`the-loop contribute\n\n${GOAL}`, "phase-selection");
      await it.answers("the-loop execute", "plan-approval");
    },
  ],
  "by hand: start is queued": [CONFIGURED, (it) => it.stopsAt({ input: "start" }, () => startByHand(it, it.byHand()))],
  "by hand: a claim is queued": [
    CONFIGURED,
    async (it) => {
      await it.client.start({ workItem: it.ref, dir: it.byHand(), loop: "adhoc" });
      write(it.byHand(), { [it.file]: "hello\n" });
      await it.stopsAt({ input: "claim" }, () => void it.client.complete({ workItem: it.ref }).catch(() => {}));
    },
  ],
};
