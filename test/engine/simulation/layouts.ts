import { formatRef, workItemId } from "../../../src/process/ref.js";
import { pullThread } from "../../../src/process/thread.js";

const MINUTE = 60_000;

/**
 * Where a run's tickets and code are. Where pull requests are numbered apart, their numbers and the ids of their comments
 * collide with the tickets'. Two services have clocks that are minutes apart, either way round.
 */
export function layoutOf(seed) {
  const [tickets, repo] = [
    ["github:acme/shop", "github:acme/shop"],
    ["github:acme/shop", "github:acme/shop"],
    ["gitlab:acme/platform/shop", "gitlab:acme/platform/shop"],
    ["jira:SHOP", "gitea:acme/shop"],
  ][seed % 4];
  const isSplit = tickets !== repo;
  const lead = isSplit ? (seed % 8 === 3 ? 1 : -1) * MINUTE : 0;
  return {
    ...{ tickets, repo, isSplit, isApart: pullThread(tickets, 1) !== 1, sources: [...new Set([tickets, repo])] },
    trackerAheadMs: 7 * lead,
    hostAheadMs: -3 * lead,
    ref: (number) => formatRef(tickets, number),
    branch: (number) => `the-loop/${workItemId(formatRef(tickets, number))}`,
    threadOf: (pull) => pullThread(tickets, pull.number),
  };
}
