import { setImmediate } from "node:timers/promises";
import { expect, vi } from "vitest";
import { createStore } from "../../../src/store/store.js";
import { chance } from "./chance.js";
import { POLL_MS, startDaemon } from "./daemon.js";
import { simulatedForge } from "./forge.js";
import { simulatedGit } from "./git.js";
import { expectAtRest, expectNothingDoubled, expectSoundHistory } from "./invariants.js";
import { layoutOf } from "./layouts.js";
import { people, someLoop } from "./people.js";
import { rulesWith } from "./rules.js";

/** One run from one seed: a storm, then calm, and then a willing person who takes every item to its end. */
export async function simulate(seed, db) {
  vi.clearAllTimers();
  vi.setSystemTime("2030-01-01T00:00:00Z");
  const random = chance(seed);
  const layout = layoutOf(seed);
  const git = simulatedGit();
  const files = { a: "a", ...(random.odds(0.7) && { ".the-loop/harness-config.yaml": "" }) };
  const forge = simulatedForge(git, random, files, layout);
  const store = createStore(db);
  const lists = { said: [], verdicts: [], late: [], errors: [], prompts: [], story: [] };
  const settings = { rules: rulesWith(someLoop(random)), rulesAt: new Map() };
  const world = {
    ...settings,
    random,
    layout,
    git,
    forge,
    store,
    ...lists,
    checkouts: new Map(),
    alive: new Set(),
    turns: 0,
    calm: true,
  };
  const numbers = random.odds(0.15) ? [1, 2] : [1];
  let daemon = await startDaemon(world);
  const folk = people(world, (number, happening) =>
    daemon.engine.receive([{ ref: layout.ref(number), source: null, happening }]),
  );
  const counts = { crashes: 0, moves: 0 };

  /** Lets one paused call go on. False if there was none. */
  async function proceed() {
    const [resume] = daemon.paused.splice(random.below(daemon.paused.length), 1);
    resume?.();
    await setImmediate();
    return Boolean(resume) || daemon.paused.length > 0;
  }
  async function quiesce() {
    for (let rounds = 0, quiet = 0; quiet < 2; rounds++) {
      if (rounds > 200)
        throw new Error(`It never comes to rest: ${JSON.stringify([world.errors[0], await store.totals()])}`);
      const events = await store.lastEventId();
      for (const name of layout.sources) daemon.intake.read(name, { pulls: [], checks: true }).catch(() => {});
      for (let calls = 0; await proceed(); calls++) if (calls > 6000) throw new Error("It spins.");
      const waits = (await store.unfinished()).length > 0;
      quiet = waits || events !== (await store.lastEventId()) ? 0 : quiet + 1;
      vi.advanceTimersByTime(waits ? 120_000 : 1000);
    }
  }

  try {
    while (await proceed());
    for (const number of numbers) {
      forge.tickets[number] = { open: true, labels: [] };
      folk.arms(number);
    }
    world.calm = false;
    for (let moves = 3 + random.below(12); moves > 0; moves--, counts.moves++) {
      // A webhook may be lost, late or repeated. It only ever brings a read forward.
      for (let hooks = random.below(3); hooks > 0; hooks--)
        daemon.intake.nudge(random.pick(layout.sources), { pulls: [], checks: true });
      for (let calls = random.pick([3, 15, 60, 150]), idle = 0; calls > 0 && idle < 3; calls--) {
        if (!(await proceed())) vi.advanceTimersByTime([200, 2500, POLL_MS][idle++]);
        if (random.odds(0.02)) world.late.shift()?.();
        if (!random.odds(0.008)) continue;
        counts.crashes++;
        world.story.push("crash");
        const now = Date.now();
        vi.clearAllTimers();
        vi.setSystemTime(now);
        world.alive.clear();
        daemon = await startDaemon(world);
      }
      vi.advanceTimersByTime(random.pick([0, 1, 1500]));
      const number = random.pick(numbers);
      folk.act(number, (await store.item(layout.ref(number)))?.item.asks?.kind);
    }

    world.calm = true;
    for (const land of world.late.splice(0)) land();
    for (let rounds = 0, helping = true; helping; rounds++) {
      expect(rounds, "a willing person can finish it").toBeLessThan(15);
      await quiesce();
      helping = false;
      for (const number of numbers) helping = folk.helps(number, await expectAtRest(world, number)) || helping;
    }
    expectNothingDoubled(world);
    for (const number of numbers) await expectSoundHistory(world, number);
    return { ...counts, items: numbers.length, turns: world.prompts.length };
  } catch (error) {
    const events = (await store.events({ after: 0, limit: 5000 }))
      .slice(-14)
      .map(({ id: _, at: __, ...event }) => JSON.stringify(event).slice(0, 220));
    error.message = `Seed ${seed} (repeat it with THE_LOOP_SEEDS=${seed}-${seed}): ${error.message}\n${world.story.join(", ")}\n${events.join("\n")}`;
    throw error;
  }
}
