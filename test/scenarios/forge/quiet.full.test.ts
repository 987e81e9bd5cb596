import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../../../src/config/repo.js";
import { Engine } from "../../../src/engine/engine.js";
import { Intake } from "../../../src/engine/intake/intake.js";
import { itemView, watchedPull } from "../../../src/engine/present.js";
import { openSqlite } from "../../../src/store/sqlite.js";
import { createStore } from "../../../src/store/store.js";
import { createSources } from "../../../src/trackers/sources.js";
import { createSandbox } from "../../../src/workspace/sandbox.js";
import { createWorkspaces } from "../../../src/workspace/workspace.js";
import { sharedStage } from "./stage.js";

const INTERVAL_MS = 10_000;
const stage = sharedStage();
const problems = [];
let engine;
let intake;
let waiting;

/** The daemon's own store and intake, in this process, where the clock can be moved. */
async function takeOver() {
  const { forge, box, loop } = stage;
  await loop.stop();
  const { home, env } = box;
  const sandbox = createSandbox(
    { kind: "none", read: [], passEnv: [], allowedDomains: [] },
    { home, env, secretEnv: [] },
  );
  engine = new Engine({
    rules: { authorizedUsers: ["alice"], loops: [] },
    store: createStore(await openSqlite(join(home, "store.db"))),
    source: createSources(forge.settings, forge.env),
    workspace: createWorkspaces({ home, env, sandbox, testMinutes: 1 }),
    repoConfig: { file: REPO_CONFIG_FILE, parse: parseRepoConfig },
    limits: { fileMb: 100 },
    secrets: [],
    log: (...line) => problems.push(line),
  });
  intake = new Intake(engine, INTERVAL_MS);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
}

/** Walking each item to its gate would take minutes, so the others are stored as copies of one that did walk. */
async function copy(model, number, changes = {}) {
  const { store } = engine.ports;
  const state = { ...model, ...changes, ref: `${stage.repo.ref}#${number}` };
  await store.receive([{ ref: state.ref, source: null, happening: { type: "advance" } }]);
  const nothing = { events: [], effects: [], cancelled: [], messages: [] };
  await store.advance(state.ref, (_, { at }) => ({
    ...nothing,
    state,
    item: itemView(state, at),
    watches: watchedPull(state),
  }));
}

/** The requests that this many polls make. */
async function poll(times = 1) {
  const before = stage.forge.requests.length;
  for (let count = 0; count < times; count++) {
    vi.setSystemTime(Date.now() + INTERVAL_MS);
    await intake.read(stage.repo.ref);
  }
  return stage.forge.requests.slice(before);
}

const statuses = (requests) => requests.map(({ status }) => status);
const countWaiting = async () => (await engine.ports.store.totals()).items.waiting;
let inReview;

beforeAll(async () => {
  const atChecklist = await stage.ticket();
  await atChecklist.say("the-loop start");
  await atChecklist.waitsAt("phase-selection");
  const [other] = await stage.inReview();
  await takeOver();
  [waiting, inReview] = await Promise.all([atChecklist, other].map(({ ref }) => engine.ports.store.state(ref)));
  await copy(waiting, other.number);
});

afterAll(() => {
  vi.useRealTimers();
  return engine?.ports.store.close();
});

test("1,000 items that wait on their tickets cost what two do: three requests a poll, all 304", async () => {
  await poll(2);
  expect(statuses(await poll())).toEqual([304, 304, 304]);

  for (let count = 2; count < 1000; count++) await copy(waiting, await stage.repo.mallory.openIssue());
  expect(await countWaiting()).toBe(1000);
  await poll(2);
  expect(statuses(await poll(10))).toEqual(Array(30).fill(304));
});

test("with 100 quiet pull requests of ours as well, an hour spends no quota, and a failed check is still seen", async () => {
  const { forge, repo } = stage;
  const { store, source } = engine.ports;
  const pulls = [];
  for (let count = 0; count < 100; count++) {
    const number = await repo.mallory.openIssue();
    const branch = `the-loop/issue-${number}`;
    const commit = await repo.bot.push(branch, { [`src/${number}.txt`]: "hello\n" });
    const pull = await source(repo.ref).codeHost.forge.pull(await repo.bot.openPull({ branch }));
    await copy(inReview, number, {
      pullRequest: { ...inReview.pullRequest, current: pull },
      branch: { ...inReview.branch, tip: { commit }, pushed: commit, info: { ...inReview.branch.info, branch } },
    });
    pulls.push({ ...pull, ref: `${repo.ref}#${number}` });
  }
  expect(await store.watched(repo.ref)).toHaveLength(100);
  await poll(2);

  const spent = forge.spent();
  const hour = await poll(3_600_000 / INTERVAL_MS);
  expect([forge.spent() - spent, new Set(statuses(hour))]).toEqual([0, new Set([304])]);
  const reads = hour.filter(({ line }) => line.includes(`/pulls/${pulls[0].number}/reviews`)).length;
  expect(reads).toBeGreaterThanOrEqual(12);
  expect(reads).toBeLessThanOrEqual(20);
  expect([await store.unfinished(), problems]).toEqual([[], []]);

  await repo.bob.setCheck(pulls[0].head, { state: "failure", log: "a stray tab" });
  await poll(300_000 / INTERVAL_MS);
  expect(await store.unfinished()).toEqual([pulls[0].ref]);

  // The read under way has already passed this pull request's checks when the webhook says that one failed.
  const hint = { pulls: [pulls[1].number], checks: false };
  let next;
  forge.beforeNext(new RegExp(`/commits/${pulls[1].head}/status`), async () => {
    await repo.bob.setCheck(pulls[1].head, { state: "failure", log: "another" });
    next = intake.read(repo.ref, hint);
  });
  await intake.read(repo.ref, hint);
  await next;
  expect((await store.unfinished()).sort()).toEqual([pulls[0].ref, pulls[1].ref]);
});
