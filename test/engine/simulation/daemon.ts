import { dispatchLocally } from "../../../src/engine/dispatcher.js";
import { Engine } from "../../../src/engine/engine.js";
import { Intake } from "../../../src/engine/intake/intake.js";
import { createSlots } from "../../../src/engine/slots.js";
import { LoopError, Outage } from "../../../src/errors.js";
import { simulatedAgents } from "./agent.js";
import { simulatedWorkspace } from "./git.js";

const config = {
  workflow: {
    specDir: "docs/specs",
    phaseLabelPrefix: "loop:",
    phases: ["phase-selection", "implementation", "complete", "cleanup"],
  },
  commands: { setup: null, test: "test" },
  checks: {},
  instructions: [],
};
export const POLL_MS = 20_000;

/**
 * The real engine, dispatcher and intake on the real store. Every call that reaches outside, and every write to the
 * store, stops in `paused` until the simulation lets it go on. So a crash can come between any two of them.
 */
export async function startDaemon(world) {
  const { random, forge, store, layout } = world;
  const paused = [];
  const pause = () => new Promise((resolve) => paused.push(resolve));
  const wrap = (port, around) =>
    Object.fromEntries(
      Object.entries(port).map(([name, call]) => [name, (...args) => around(name, () => call(...args))]),
    );

  async function overNetwork(name, call) {
    await pause();
    const fault = world.calm
      ? "none"
      : random.weighted({ none: 90, down: 3, limited: 1, lost: 3, late: 1, refused: 0.5 });
    if (fault === "refused" && name === "setLabel") throw new LoopError("refused", "404");
    if (fault === "down") throw new Outage("503");
    if (fault === "limited") throw new Outage("429", new Date(Date.now() + 30_000));
    if (fault === "late" && name === "post") {
      world.late.push(call);
      throw new Outage("timed out");
    }
    const result = call();
    if (name === "post" || name === "push" || name === "openPull") await pause();
    if (fault === "lost") throw new Outage("connection reset");
    return result;
  }
  async function onDisk(name, call) {
    if (name === "fetch" || name === "push") return overNetwork(name, call);
    if (["begin", "capture", "run", "release"].includes(name)) await pause();
    return call();
  }
  async function inStore(name, call) {
    if (["receive", "advance", "finish"].includes(name)) await pause();
    return call();
  }

  const codeHost = {
    ...wrap(forge.codeHost, overNetwork),
    forge: {
      ...wrap(forge.forge, overNetwork),
      comments: wrap(forge.onPulls, overNetwork),
      fileUrl: () => "url",
      headRef: (number) => `refs/pull/${number}/head`,
    },
  };
  const tracker = { ...wrap(forge.tracker, overNetwork), ticketAt: () => null };
  const source = (name) => ({
    tracker: name === layout.tickets ? tracker : {},
    codeHost: name === layout.repo ? codeHost : null,
    feed: {
      ...wrap(forge.feedOf(name), overNetwork),
      clockAhead: () => (name === layout.tickets ? layout.trackerAheadMs : layout.hostAheadMs),
    },
  });
  const advance = (ref, decide) =>
    store.advance(ref, (state, input) => {
      world.rulesAt.set(JSON.stringify([ref, input]), { ...world.rules });
      return decide(state, input);
    });
  const engine = new Engine({
    rules: world.rules,
    store: wrap({ ...store, advance }, inStore),
    source,
    workspace: (site) => wrap(simulatedWorkspace(world, site), onDisk),
    agents: simulatedAgents(world, pause),
    slots: createSlots(1),
    notifiers: {},
    repoConfig: { file: ".the-loop/harness-config.yaml", parse: () => config, suggest: async () => "adopted" },
    brief: () => "Do it.",
    template: () => "",
    protectedPaths: [".the-loop/**"],
    limits: { turnsPerItem: null, usdPerItem: null, usdPerDay: null },
    secrets: [],
    log: (level, message, fields) => level === "error" && world.errors.push({ message, ...fields }),
  });
  await dispatchLocally(engine, true);
  const intake = new Intake(engine, POLL_MS);
  for (const name of layout.sources) {
    intake.watch(name);
    intake.read(name).catch(() => {});
  }
  return { engine, intake, paused };
}
