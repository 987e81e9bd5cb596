import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LoopError, Outage } from "../../src/errors.js";
import { newItem } from "../../src/process/state/item.js";
import { step } from "../../src/process/step.js";
import { until } from "../support/scratch.js";
import { REPO, rig } from "./rig.js";

/** What the engine promises on either database. */
export function engineSuite(database) {
  async function begin(options?) {
    const world = await rig(await database());
    return { ...world, ...(await world.machine(options)) };
  }

  test("an item is carried to its end, and replaying its inputs gives its state", async () => {
    const { say, turn, rests, github, box, store, engine } = await begin();
    await say(1, "the-loop do");
    (await turn(1)).finish({ "hello.txt": "hello\n" });
    await rests(1, "waiting");
    await say(1, "done");
    const { state } = await rests(1, "complete");

    expect(box.git(github.url, "show", "the-loop/issue-1:hello.txt")).toBe("hello");
    const history = await store.history(state.ref);
    const replayed = history.reduce((now, input) => step(engine.ports.rules, now, input).state, newItem(state.ref));
    expect(replayed).toEqual(state);
  });

  test("a comment that is delivered twice is heard once", async () => {
    const { engine, comment, turn, store } = await begin();
    const arming = comment(1, "the-loop do");
    await Promise.all([engine.receive([arming]), engine.receive([arming])]);
    await turn(1);
    expect((await store.history(arming.ref)).filter(({ type }) => type === "comment")).toHaveLength(1);
  });

  test("output that fails holds up no turn, is tried again after a wait, and lands in order", async () => {
    const { say, turn, rests, github, store } = await begin();
    const calls = [];
    let down = true;
    github.before = async (call) => {
      calls.push({ call, at: Date.now(), down });
      if (down) throw new Outage("GitHub is down.");
    };
    await say(1, "the-loop do");
    (await turn(1)).finish();
    await until(() => calls.length > 1);
    expect((await store.totals()).failing).toMatchObject([{ ref: `${REPO}#1`, error: "GitHub is down." }]);
    down = false;
    await until(async () => (await store.totals()).failing.length === 0);
    await rests(1, "waiting");

    expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(1000);
    const throughFirstSuccess = calls.slice(0, calls.findIndex((call) => !call.down) + 1);
    expect(new Set(throughFirstSuccess.map(({ call }) => call)).size).toBe(1);
  });

  test("an effect that is refused is given up, and its lane goes on", async () => {
    const { say, turn, rests, github, events } = await begin();
    github.before = async (call) => call === "label" && Promise.reject(new LoopError("refused", "No labels."));
    await say(1, "the-loop do");
    (await turn(1)).finish();
    await rests(1, "waiting");
    expect(await events(1, "effect.failed")).toMatchObject([{ effect: "label", error: "No labels." }]);
  });

  test("stop ends a turn at once, and keeps no result of it", async () => {
    const { say, turn, rests, events } = await begin();
    await say(1, "the-loop do");
    const { signal } = await turn(1);
    await say(1, "the-loop stop");
    await rests(1, "stopped");
    expect(signal.aborted).toBe(true);
    expect(await events(1, "turn.failed")).toEqual([]);
  });

  test("turns over the cap say that they are queued, and start in order; a queued one can be stopped", async () => {
    const { say, turn, turns, rests, events } = await begin({ slots: 1 });
    await say(1, "the-loop do");
    await turn(1);
    for (const number of [2, 3, 4]) {
      await say(number, "the-loop do");
      await until(async () => (await events(number, "work.queued")).length > 0);
    }
    await say(2, "the-loop stop");
    await rests(2, "stopped");
    expect(turns).toHaveLength(1);

    turns[0].finish();
    (await turn(3)).finish();
    await turn(4);
    expect(turns.map(({ item }) => item.at(-1))).toEqual(["1", "3", "4"]);
  });

  test("the day's budget is spent by today's turns alone", async () => {
    const { say, turn, rests, db } = await begin({ limits: { usdPerDay: 1 } });
    await say(1, "the-loop do");
    (await turn(1)).finish(undefined, { usd: 1 });
    await rests(1, "waiting");
    await say(1, "More, please");
    await rests(1, "paused");

    const beforeMidnight = new Date(new Date().setUTCHours(0, 0, 0, -1)).toISOString();
    await db.updateTable("turns").set({ at: beforeMidnight }).execute();
    await say(1, "the-loop resume");
    (await turn(1, 2)).finish();
    await rests(1, "waiting");
  });

  test("a turn that a shutdown interrupts goes on in its checkout after the next start", async () => {
    const { say, turn, close, machine, box } = await begin();
    await say(1, "the-loop do");
    const before = await turn(1);
    box.git(before.checkout, "mv", "README.md", "HALF.md");
    await close();

    const again = await machine();
    const after = await turn(1, 2);
    expect(after.key).toBe(before.key);
    expect(readFileSync(join(after.checkout, "HALF.md"), "utf8")).toBe("# Shop\n");
    after.finish();
    await again.rests(1, "waiting");
    expect(await again.events(1, "turn.ended")).toHaveLength(1);
  });

  test("a command carries its own item and no other", async () => {
    const { say, turn, turns, rests, dispatcher, store } = await begin({ daemon: false });
    await say(1, "the-loop do");
    await say(2, "the-loop do");
    dispatcher.carry(`${REPO}#2`);
    (await turn(2)).finish();
    await rests(2, "waiting");
    expect(turns).toHaveLength(1);
    expect(await store.unfinished()).toEqual([`${REPO}#1`]);
  });
}
