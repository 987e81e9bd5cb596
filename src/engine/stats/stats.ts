import { refOf } from "../../process/ref.js";
import type { Stats } from "./view.js";
import type { Walk } from "./walks.js";

const DAY_MS = 86_400_000;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function grouped(walks: Walk[], keyOf: (walk: Walk) => string): Map<string, Walk[]> {
  const groups = new Map<string, Walk[]>(walks.map((walk) => [keyOf(walk), []]));
  for (const walk of walks) groups.get(keyOf(walk))?.push(walk);
  return groups;
}

function outcomesOf(walks: Walk[]) {
  const of = (outcome: Walk["outcome"]) => walks.filter((walk) => walk.outcome === outcome).length;
  return { merged: of("merged"), completed: of("completed"), dropped: of("dropped"), underWay: of("underWay") };
}

/** A local ticket has no pull request, and nor has a loop that only reports. */
const couldHaveMerged = ({ ref, outcome, openedPull }: Walk) =>
  outcome !== "underWay" && refOf(ref).tracker !== "local" && (openedPull || outcome !== "completed");

function figuresOf(walks: Walk[]): Stats["total"] {
  const outcomes = outcomesOf(walks);
  const turns = walks.flatMap((walk) => walk.turns);
  const costs = turns.filter((cost) => cost !== null);
  const usd = costs.length > 0 ? sum(costs) : null;
  const ended = walks.filter(couldHaveMerged).length;
  const perMerged = (amount: number | null) => (amount !== null && outcomes.merged ? amount / outcomes.merged : null);
  return {
    started: walks.length,
    ...outcomes,
    mergedShare: ended > 0 ? outcomes.merged / ended : null,
    agentSeconds: Math.round(sum(walks.map(({ seconds }) => seconds.agent))),
    waitingSeconds: Math.round(sum(walks.map(({ seconds }) => seconds.people))),
    turns: turns.length,
    usd,
    usdIsPartial: usd !== null && costs.length < turns.length,
    turnsPerMerged: perMerged(turns.length),
    usdPerMerged: perMerged(usd),
  };
}

const figuresBy = (groups: Map<string, Walk[]>) =>
  [...groups].map(([name, walks]) => ({ name, ...figuresOf(walks) })).sort((a, b) => b.started - a.started);

function sentBackIn(loop: string, walks: Walk[]): Stats["sentBack"] {
  return [...new Set(walks.flatMap(({ nodes }) => [...nodes.keys()]))].map((node) => {
    const total = (name: "sentBack" | "visits") => sum(walks.map(({ nodes }) => nodes.get(node)?.[name] ?? 0));
    return { loop, node, times: total("sentBack"), visits: total("visits") };
  });
}

/** The midnight, in UTC, that begins a period of this many days, today included. */
export const periodStart = (days: number, now: number): string =>
  new Date((Math.floor(now / DAY_MS) - days + 1) * DAY_MS).toISOString();

export function statsOf(walks: Walk[], since: string, days: number): Stats {
  const byLoop = grouped(walks, ({ loop }) => loop);
  const byDay = grouped(walks, ({ startedAt }) => startedAt.slice(0, 10));
  return {
    since,
    total: figuresOf(walks),
    loops: figuresBy(byLoop),
    repos: figuresBy(grouped(walks, ({ ref }) => refOf(ref).repo)),
    days: Array.from({ length: days }, (_, at) => {
      const day = new Date(Date.parse(since) + at * DAY_MS).toISOString().slice(0, 10);
      return { day, ...outcomesOf(byDay.get(day) ?? []) };
    }),
    sentBack: [...byLoop]
      .flatMap(([loop, own]) => sentBackIn(loop, own))
      .filter(({ times }) => times > 0)
      .sort((a, b) => b.times - a.times),
  };
}
