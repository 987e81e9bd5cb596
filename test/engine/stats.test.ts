import { expect, test } from "vitest";
import { periodStart, statsOf } from "../../src/engine/stats/stats.js";
import { walksIn } from "../../src/engine/stats/walks.js";

const since = "2026-03-01T00:00:00.000Z";
const at = (minute) => new Date(Date.parse(since) + minute * 60_000).toISOString();

const started = (loop = "fix") => ["graph.started", { loop, node: "build" }];
const advanced = (from, to, outcome = "pass") => ["graph.advanced", { from, to, outcome }];
const parked = (reason) => ["graph.parked", { reason }];
const ended = (usd) => ["turn.ended", { usage: { usd } }];

/** Each item's events by the minute at which they happen. The figures are taken at minute 100. */
async function stats(items) {
  const events = Object.entries(items).flatMap(([ref, story]) =>
    Object.entries(story).flatMap(([minute, happened]) =>
      happened.map(([type, fields]) => ({ id: 0, ref, at: at(Number(minute)), type, ...fields })),
    ),
  );
  return statsOf(await walksIn(events, at(100)), since, 2);
}

const reworkedAndMerged = {
  0: [started(), ["turn.started"]],
  2: [ended(1), ["graph.blocked", { node: "build" }], ["turn.started"]],
  3: [ended(1), advanced("build", "ok"), ["pull.opened"], parked("approval")],
  13: [advanced("ok", "build", "changes-requested"), ["turn.started"]],
  14: [ended(1), advanced("build", "ok"), parked("approval")],
  34: [advanced("ok", "complete", "approved")],
  60: [["pull.merged"]],
};

test("time, turns and cost are counted by loop and repository, and unmerged work is paid for by the merges", async () => {
  const { total, loops, repos, days, sentBack } = await stats({
    "github:acme/shop#1": reworkedAndMerged,
    "github:acme/shop#2": { 0: [started(), ["turn.started"]], 1: [ended(2), ["pull.opened"], ["pull.closed"]] },
    "github:acme/shop#3": { 0: [started("ask"), ["turn.started"]], 1: [ended(null), advanced("build", "complete")] },
    "local:shop#1": { 90: [started(), parked("question")] },
  });
  expect(total).toEqual({
    ...{ started: 4, merged: 1, completed: 1, dropped: 1, underWay: 1, mergedShare: 0.5 },
    ...{ agentSeconds: 6 * 60, waitingSeconds: 40 * 60 },
    ...{ turns: 5, usd: 5, usdIsPartial: true, turnsPerMerged: 5, usdPerMerged: 5 },
  });
  expect(loops).toMatchObject([
    { name: "fix", started: 3, usdIsPartial: false },
    { name: "ask", mergedShare: null, usd: null, usdPerMerged: null },
  ]);
  expect(repos.map(({ name, started }) => [name, started])).toEqual([
    ["github:acme/shop", 3],
    ["local:shop", 1],
  ]);
  expect(days).toMatchObject([
    { day: "2026-03-01", merged: 1, underWay: 1 },
    { day: "2026-03-02", merged: 0, underWay: 0 },
  ]);
  expect(sentBack).toEqual([
    { loop: "fix", node: "build", times: 1, visits: 4 },
    { loop: "fix", node: "ok", times: 1, visits: 2 },
  ]);
});

test("a pause is no wait for an answer, and a forced move back is nobody's refusal", async () => {
  const { total, sentBack } = await stats({
    "local:shop#1": {
      0: [started(), advanced("build", "ok"), parked("approval")],
      5: [parked("paused")],
      50: [["control.command", { effect: "resumed" }]],
      55: [advanced("ok", "build", "")],
    },
  });
  expect([total.waitingSeconds, sentBack]).toEqual([600, []]);
});

test("an item that is armed again counts twice, and one that was started before the period not at all", async () => {
  const { total } = await stats({
    "local:shop#1": { 0: [started(), parked("approval")], 10: [parked("stopped")], 20: [started()] },
    "local:shop#2": { 0: [ended(9), ["pull.merged"]] },
  });
  expect(total).toMatchObject({ started: 2, dropped: 1, underWay: 1, waitingSeconds: 600, usd: null });
});

test("a period of one day begins at today's midnight", () => {
  expect(periodStart(1, Date.parse(at(500)))).toBe(since);
});
