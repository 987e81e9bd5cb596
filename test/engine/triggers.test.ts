import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { catalogOf } from "../../src/config/loops/catalog.js";
import { parseOperatorConfig } from "../../src/config/operator.js";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../../src/config/repo.js";
import { spentBudget } from "../../src/engine/effects/budget.js";
import { Engine } from "../../src/engine/engine.js";
import { Intake } from "../../src/engine/intake/intake.js";
import { itemOf } from "../../src/engine/intake/triggers.js";
import { findLoop } from "../../src/process/catalog.js";
import { openSqlite } from "../../src/store/sqlite.js";
import { createStore } from "../../src/store/store.js";
import { createSources } from "../../src/trackers/sources.js";
import { startGitHub } from "../support/github/index.js";
import { scratch, write } from "../support/scratch.js";

const repoConfig = { file: REPO_CONFIG_FILE, parse: parseRepoConfig };
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const NIGHTLY = { schedule: { cron: "0 3 * * *", title: "Update the dependencies", body: "Minor versions only." } };

const branchLoop = (on) => ({
  on,
  steps: [
    { id: "work", agent: "Do it." },
    { id: "review", ask: "Good?" },
  ],
});
const readOnlyLoop = (on) => ({ on, workspace: "read-only", steps: [{ id: "read", agent: "Read it." }] });

/** The real intake, store and step on the GitHub stand-in. No effect is carried out, and time moves only by `pass`. */
async function begin(loops, { login = "bot", repos = 1, opened = {} } = {}) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2030-01-01T12:00:00Z") });
  onTestFinished(() => void vi.useRealTimers());
  const [box, github] = [scratch(), await startGitHub()];
  const all = await Promise.all(Array.from({ length: repos }, () => github.createRepo()));
  const config = parseOperatorConfig(stringify({ sandbox: { network: "restricted" }, loops: { opened } }), "config");
  const rules = { graphEnabled: true, authorizedUsers: ["alice"], agents: config.agents, destinations: [] };
  function define(loops) {
    for (const [name, loop] of Object.entries(loops))
      write(box.home, { [`loops/${name}.yaml`]: stringify({ version: 2, name, ...loop }) });
    const catalog = catalogOf(config, box.home);
    expect(catalog.mistakes).toEqual({});
    Object.assign(rules, { loops: catalog.loops, keywords: catalog.keywords });
  }
  define(loops);
  const store = createStore(await openSqlite(join(box.home, "store.db")));
  const source = createSources(github.settings, github.envOf(login));
  const warnings = [];
  const log = (level, message) => level === "warn" && warnings.push(message);
  const engine = new Engine({
    rules,
    store,
    source,
    limits: config.limits,
    openedLimits: config.loops.opened,
    repoConfig,
    log,
  });

  let intake;
  async function restart() {
    await intake?.close();
    intake = new Intake(engine, DAY);
    await Promise.all(all.map(({ ref }) => intake.watch(ref).then(() => intake.read(ref))));
  }
  onTestFinished(() => intake.close().then(store.close));

  let after = 0;
  /** Gives what the triggers have armed since the last poll. */
  async function poll() {
    await Promise.all(all.map(({ ref }) => intake.read(ref)));
    for (const ref of await store.unfinished()) await engine.serve(ref, "inbox");
    const events = await store.events({ after, limit: 1000 });
    expect(events.filter(({ type }) => type === "step.failed")).toEqual([]);
    after = events.at(-1)?.id ?? after;
    return events
      .filter(({ type, effect }) => type === "control.trigger" && effect === "armed")
      .map(({ ref, loop, trigger, by }) => `${/\/([\w-]+#\d+)/.exec(ref)[1]} ${loop}: ${trigger} by ${by}`);
  }
  await restart();
  await poll();
  const refOf = (number, loop) => itemOf(all[0].ref, number, findLoop(rules.loops, loop));
  return {
    ...{ github, all, store, rules, define, restart, poll, refOf, ...all[0] },
    warnings,
    spentBudget: async (ref) => spentBudget({ ports: engine.ports, state: await store.state(ref) }),
    health: () => intake.health(all[0].ref),
    pass: (ms) => vi.setSystemTime(Date.now() + ms),
  };
}

test("a label or an assignment counts only from an authorized person, on an open ticket, in the loop's repositories", async () => {
  const on = { label: "Agent-Fix", assigned: true, repos: ["github:acme/shop"] };
  const { poll, pass, all, alice, bob, bot, mallory } = await begin({ fix: branchLoop(on) }, { repos: 2 });
  for (const who of [alice, bob, bot]) {
    await who.label(await mallory.openIssue(), "agent-fix");
    await who.assign(await mallory.openIssue(), "bot");
  }
  await alice.assign(await mallory.openIssue(), "bob");
  const closed = await mallory.openIssue();
  await alice.label(closed, "agent-fix");
  await alice.close(closed);
  await all[1].alice.label(await all[1].alice.openIssue(), "agent-fix");
  expect(await poll()).toEqual(["shop#1 fix: label by @alice", "shop#2 fix: assigned by @alice"]);

  pass(1000);
  await alice.unlabel(3, "agent-fix");
  await alice.label(3, "agent-fix");
  expect(await poll()).toEqual(["shop#3 fix: label by @alice"]);
});

test("a stop reaches every loop on the thread, even one that was armed in the same poll", async () => {
  const { poll, store, refOf, alice } = await begin({});
  const number = await alice.openIssue();
  await alice.comment(number, "the-loop ask Why?");
  await poll();
  await alice.comment(number, "the-loop do");
  await alice.comment(number, "the-loop stop");
  await poll();
  for (const loop of ["ask", "adhoc"]) expect((await store.state(refOf(number, loop))).hold?.kind).toBe("stopped");
});

test("a label arms once each time that it is put on, and a stop written after it stops", async () => {
  const { poll, pass, restart, store, refOf, alice } = await begin({ fix: branchLoop({ label: "fix" }) });
  const number = await alice.openIssue();
  await alice.label(number, "fix");
  await alice.comment(number, "the-loop stop");
  expect(await poll()).toHaveLength(1);
  expect((await store.state(refOf(number, "fix"))).hold.kind).toBe("stopped");

  await restart();
  await alice.comment(number, "It still has the label");
  expect(await poll()).toEqual([]);
  pass(MINUTE);
  await alice.unlabel(number, "fix");
  await alice.label(number, "fix");
  expect(await poll()).toHaveLength(1);
});

test("a new loop does not take up old labels and old tickets when they change", async () => {
  const { poll, pass, define, alice } = await begin({});
  const number = await alice.openIssue();
  await alice.label(number, "fix");
  await poll();
  pass(DAY);
  await poll();
  define({ fix: branchLoop({ label: "fix" }), triage: readOnlyLoop({ opened: true }) });
  await alice.comment(number, "Any news?");
  expect(await poll()).toEqual([]);
});

test("a label whose event shows late, or cannot be read at first, still arms", async () => {
  const { github, poll, name, alice } = await begin({ fix: branchLoop({ label: "fix" }) });
  await alice.label(await alice.openIssue(), "fix");
  const { events } = github.world.findRepo(name).issues[0];
  const late = events.pop();
  github.failNext(/events/, { status: 502 });
  await expect(poll()).rejects.toThrow();
  expect(await poll()).toEqual([]);
  events.push(late);
  expect(await poll()).toEqual(["shop#1 fix: label by @alice"]);
});

test("on a shared account a person's label arms, and one that an item on the ticket may set does not", async () => {
  const triage = readOnlyLoop({ opened: true });
  const { poll, define, alice } = await begin({ triage: { ...triage, may: { labels: ["bug"] } } }, { login: "alice" });
  const triaged = await alice.openIssue();
  expect(await poll()).toHaveLength(1);
  define({ triage: readOnlyLoop({}), fix: branchLoop({ label: "bug" }) });
  await alice.label(triaged, "bug");
  await alice.label(await alice.openIssue(), "bug");
  expect(await poll()).toEqual(["shop#2 fix: label by @alice"]);
});

test("with every trigger set, a quiet poll is still three 304s", async () => {
  const loops = {
    fix: branchLoop({ label: "fix", assigned: true, ...NIGHTLY }),
    triage: readOnlyLoop({ opened: true }),
  };
  const { github, poll, pass, alice } = await begin(loops);
  await alice.label(await alice.openIssue(), "fix");
  await alice.assign(await alice.openIssue(), "bot");
  await poll();
  pass(10 * MINUTE);
  const before = github.requests.length;
  await poll();
  expect(github.requests.slice(before).map(({ status }) => status)).toEqual([304, 304, 304]);
});

test("new tickets arm up to the hour's cap, which repositories share, and until the day's budget is spent", async () => {
  const limits = { repos: 2, opened: { perHour: 3, usdPerDay: 2 } };
  const { all, poll, pass, store, refOf, spentBudget, mallory } = await begin(
    { triage: readOnlyLoop({ opened: true }) },
    limits,
  );
  await mallory.openIssue();
  expect(await poll()).toEqual(["shop#1 triage: opened by operator"]);
  for (const repo of [...all, ...all, ...all]) await repo.mallory.openIssue();
  expect(await poll()).toHaveLength(2);

  const spend = (ref, usd) =>
    store.receive([
      { ref, source: null, happening: { type: "result", key: 0, result: { type: "turned", usage: { usd } } } },
    ]);
  const armedAfter = async (ms) => {
    pass(ms);
    await mallory.openIssue();
    return (await poll()).length;
  };
  await spend(`${all[0].ref}#99`, 50);
  expect(await armedAfter(61 * MINUTE)).toBe(1);
  expect(await spentBudget(refOf(1, "triage"))).toBeNull();
  await spend(refOf(1, "triage"), 2);
  expect(await spentBudget(refOf(1, "triage"))).toContain("loops.opened.usdPerDay");
  expect(await armedAfter(MINUTE)).toBe(0);
  expect(await armedAfter(DAY)).toBe(1);
});

test("a schedule files one ticket for a slot, none while that is under way, and one for all the slots that were missed", async () => {
  const loops = { deps: branchLoop(NIGHTLY), triage: readOnlyLoop({ opened: true }) };
  const { poll, pass, restart, issue, alice } = await begin(loops);
  pass(15 * 60 * MINUTE - 1000);
  expect(await poll()).toEqual([]);
  pass(1000);
  expect(await poll()).toEqual(["shop#1 deps: schedule by operator"]);
  expect(await issue(1)).toMatchObject({
    title: NIGHTLY.schedule.title,
    body: expect.stringContaining("Minor versions"),
  });
  await restart();
  expect(await poll()).toEqual([]);

  pass(DAY);
  expect(await poll()).toEqual([]);
  await alice.comment(1, "the-loop stop");
  expect([await poll(), await poll()]).toEqual([[], []]);
  pass(5 * DAY);
  expect([await poll(), await poll()]).toEqual([["shop#2 deps: schedule by operator"], []]);
});

test("a scheduled ticket is not reported as a new one that came over the limit", async () => {
  const loops = { deps: branchLoop(NIGHTLY), triage: readOnlyLoop({ opened: true }) };
  const { poll, pass, warnings, mallory } = await begin(loops, { opened: { usdPerDay: 0 } });
  pass(DAY);
  expect(await poll()).toHaveLength(1);
  await mallory.openIssue();
  expect([await poll(), warnings]).toEqual([[], ["a new ticket was passed over"]]);
});

test("closing the ticket of a read-only loop that is stuck lets its schedule go on", async () => {
  const { poll, pass, alice } = await begin({ report: readOnlyLoop(NIGHTLY) });
  function armedNextDay() {
    pass(DAY);
    return poll();
  }
  expect([await armedNextDay(), await armedNextDay()]).toEqual([["shop#1 report: schedule by operator"], []]);
  await alice.close(1);
  expect(await armedNextDay()).toEqual(["shop#2 report: schedule by operator"]);
});

test.for([true, false])("a scheduled ticket whose filing failed (it landed: %s) is filed once", async (lands) => {
  const { github, poll, pass, restart, health, name } = await begin({ deps: branchLoop(NIGHTLY) });
  github.failNext(/^POST \S+\/issues$/, { status: 502, lands });
  pass(DAY);
  expect(await poll()).toEqual([]);
  expect(health().error).toContain("The scheduled ticket of deps could not be filed");
  pass(2 * DAY);
  await restart();
  expect(await poll()).toEqual(["shop#1 deps: schedule by operator"]);
  expect(github.world.findRepo(name).issues).toHaveLength(1);
});

test("with the graph disabled no trigger fires", async () => {
  const loops = { fix: branchLoop({ label: "fix", ...NIGHTLY }), triage: readOnlyLoop({ opened: true }) };
  const { poll, pass, rules, store, alice } = await begin(loops);
  rules.graphEnabled = false;
  await alice.label(await alice.openIssue(), "fix");
  pass(DAY);
  await poll();
  expect((await store.items({ offset: 0, limit: 1 })).total).toBe(0);
});
