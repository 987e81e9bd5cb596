import { isSteeredByAnyone } from "../../process/state/arming.js";
import { triggerWords } from "../../process/words/triggers.js";
import type { Ports } from "../ports/ports.js";
import { words } from "../words.js";
import type { EffectContext } from "./context.js";

export const startOfToday = (): string => `${new Date().toISOString().slice(0, 10)}T00:00:00.000Z`;

/** Says which limit stands in the way of another turn, if any does. `more` is what the state does not show yet. */
export async function spentBudget(
  { ports, state }: EffectContext,
  more = { turns: 0, usd: 0 },
): Promise<string | null> {
  const { limits, store } = ports;
  const { total } = state.spend;
  const spent = { turns: (total?.turns ?? 0) + more.turns, usd: (total?.usd ?? 0) + more.usd };
  const over = (used: number, limit: number | null) => limit !== null && used >= limit;
  if (over(spent.turns, limits.turnsPerItem)) return words.budget.turns(limits.turnsPerItem);
  if (over(spent.usd, limits.usdPerItem)) return words.budget.item(limits.usdPerItem);
  if (limits.usdPerDay !== null && over((await store.usdSince(startOfToday())) ?? 0, limits.usdPerDay))
    return words.budget.day(limits.usdPerDay);
  return isSteeredByAnyone(state.arming) ? spentOpenedBudget(ports, state.stateFile.loop) : null;
}

export async function spentOpenedBudget({ openedLimits, store }: Ports, loop: string): Promise<string | null> {
  const { usdPerDay } = openedLimits;
  const spent = await store.openedUsdSince(loop, startOfToday());
  return spent >= usdPerDay ? triggerWords.overBudget(loop, usdPerDay) : null;
}
