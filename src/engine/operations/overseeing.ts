import { keywordFor } from "../../reading/commands.js";
import { startOfToday } from "../effects/budget.js";
import type { Operations } from "../ports/operations.js";
import { periodStart, statsOf } from "../stats/stats.js";
import { WALK_EVENTS, walksIn } from "../stats/walks.js";
import { checkedRef, type OperationDeps, spelt } from "./deps.js";
import { loopAsSeen } from "./visible-loops.js";
import { words } from "./words.js";

type Oversight = "viewer" | "health" | "stats" | "retryEffect" | "dismissEffect";

const EVENTS_AT_ONCE = 2000;

/** The operations that are about the whole deployment, as far as the caller may see it. */
export function oversight(deps: OperationDeps): Pick<Operations, Oversight> {
  const { engine, localRepositories, intake, caller } = deps;
  const { ports } = engine;
  const { store, rules } = ports;

  async function keywords() {
    const visible = await caller.repos();
    const hidden = rules.loops.filter((loop) => !loopAsSeen(loop, visible)).map(({ command }) => command);
    const names = Object.keys(rules.keywords).filter((name) => !hidden.includes(name));
    return Object.fromEntries(names.map((name) => [name, keywordFor(rules.keywords, name)]));
  }

  async function repos() {
    const visible = await caller.repos();
    const all = [...deps.repos.map((repo) => ({ repo, path: null })), ...(await localRepositories.repos())];
    return all.filter(({ repo }) => visible?.includes(repo) ?? true);
  }

  async function* eventsSince(since: string, within: string[] | undefined) {
    for (let after: number | undefined = 0; after !== undefined; ) {
      const events = await store.events({ since, within, types: WALK_EVENTS, after, limit: EVENTS_AT_ONCE });
      yield* events;
      after = events[EVENTS_AT_ONCE - 1]?.id;
    }
  }

  return {
    viewer: async () => ({
      login: caller.account?.login ?? null,
      operator: caller.isOperator,
      authorized: await caller.isAuthorized(),
      keywords: await keywords(),
      repos: await repos(),
    }),

    async health() {
      const { usdPerDay, usdPerItem } = ports.limits;
      const dropped = (await store.underWay()).filter(
        ({ repo }) => !repo.startsWith("local:") && !deps.repos.includes(repo),
      );
      const unpolled = { polledAt: null, error: null, retryAt: null, quota: null };
      return {
        ...(await store.totals(await caller.repos())),
        sandbox: await deps.sandbox(),
        config: { problems: [...deps.configProblems, ...dropped.map(({ repo, count }) => words.dropped(repo, count))] },
        disk: { problem: ports.disk?.isFull() ? words.diskFull : null },
        keywords: await keywords(),
        repos: await Promise.all(
          (await repos()).map(async (each) => (each.path ? { ...each, ...unpolled } : intake.health(each.repo))),
        ),
        spend: {
          usdToday: await store.usdSince(startOfToday()),
          usdTotal: await store.usdSince(""),
          usdPerDay,
          usdPerItem,
        },
      };
    },

    async stats({ days = 30, repo } = {}) {
      const visible = await caller.repos();
      const within = repo ? [spelt(deps, repo)].filter((name) => visible?.includes(name) ?? true) : visible;
      const since = periodStart(days, Date.now());
      return statsOf(await walksIn(eventsSince(since, within), new Date().toISOString()), since, days);
    },

    async retryEffect({ workItem, key }) {
      checkedRef(workItem);
      const found = await store.retryNotification(workItem, key);
      deps.dispatcher.carry(workItem);
      engine.emit("due", workItem, "notify");
      return { found };
    },

    async dismissEffect({ workItem, key }) {
      checkedRef(workItem);
      return { found: await store.dismissEffect(workItem, key) };
    },
  };
}
