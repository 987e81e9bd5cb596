import type { Usage } from "../facts.js";

export interface Spent extends Usage {
  turns: number;
  /** Some turns reported a cost and some did not. */
  usdIsPartial?: boolean;
}

export interface Spend {
  /** Over all of the item's walks. */
  total: Spent | null;
  byNode: Record<string, Spent>;
  secondsByNode: Record<string, number>;
}

export const newSpend = (total: Spent | null = null): Spend => ({ total, byNode: {}, secondsByNode: {} });
