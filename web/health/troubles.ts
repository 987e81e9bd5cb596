import type { Health } from "../../src/engine/views.js";
import { useRead } from "../data/use-read.js";
import { usd } from "../format.js";
import { words } from "../words.js";

export const useHealth = () => useRead(["overview", "health"], (operations) => operations.health());

export interface Trouble {
  title: string;
  cause: string;
  nextStep?: string;
  /** When the-loop tries again by itself, or on what occasion. */
  nextTry?: { at: string } | string;
}

/** What holds work up or puts it at risk, apart from failing effects. */
export function troublesOf({ sandbox, disk, config, spend, repos }: Health): Trouble[] {
  const said = words.health.troubles;
  const troubles: Trouble[] = [];
  if (sandbox.kind === "none") troubles.push(said.noSandbox);
  else if (sandbox.problem) troubles.push(said.sandbox(sandbox.problem));
  if (disk.problem) troubles.push({ title: said.disk, cause: disk.problem });
  if (config.problems.length > 0) troubles.push({ title: said.config, cause: config.problems.join(" ") });
  if (spend.usdPerDay !== null && (spend.usdToday ?? 0) >= spend.usdPerDay) {
    const midnight = new Date(new Date().setUTCHours(24, 0, 0, 0)).toISOString();
    troubles.push({ ...said.dayLimit(usd(spend.usdToday ?? 0), usd(spend.usdPerDay)), nextTry: { at: midnight } });
  }
  for (const { repo, error, retryAt } of repos) {
    if (!error) continue;
    troubles.push(retryAt ? { ...said.poll(repo, error), nextTry: { at: retryAt } } : { title: repo, cause: error });
  }
  return troubles;
}
