import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { z } from "zod";
import type { RefusedHost, Usage } from "../process/facts.js";
import type { PromptResponse } from "./updates.js";

/** What must outlive the daemon about an agent's latest turn on an item. */
const lastTurn = z.object({
  key: z.string(),
  conversation: z.string(),
  /** Whether that turn began the conversation. */
  isNew: z.boolean(),
  /** The conversation's running total of cost before and after that turn. */
  usdBefore: z.number(),
  usdAfter: z.number(),
  /** The hosts that the agent has been refused. Most programs hide the reason, so the next prompt names the new ones. */
  refused: z.array(z.object({ host: z.string(), entry: z.string(), isNew: z.boolean() })).default([]),
});

type LastTurn = z.infer<typeof lastTurn>;

export function readLastTurn(file: string): LastTurn | undefined {
  try {
    return lastTurn.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function writeLastTurn(file: string, entry: LastTurn) {
  writeFileSync(`${file}.new`, JSON.stringify(entry), { flush: true });
  renameSync(`${file}.new`, file);
}

const HOSTS_REMEMBERED = 50;

/** What to remember of the refused hosts. The `earlier` ones stay new until a prompt has named them. */
export function withRefused(
  earlier: LastTurn["refused"],
  now: RefusedHost[],
  wasPrompted: boolean,
): LastTurn["refused"] {
  const added = now.filter(({ entry }) => !earlier.some((one) => one.entry === entry));
  return [
    ...earlier.map((one) => ({ ...one, isNew: one.isNew && !wasPrompted })),
    ...added.map((one) => ({ ...one, isNew: true })),
  ].slice(-HOSTS_REMEMBERED);
}

/** Cached tokens are input too. Gemini has counted them in already, which shows in its total. */
function inputOf({ inputTokens, outputTokens, totalTokens, ...cache }: NonNullable<PromptResponse["usage"]>) {
  if (typeof inputTokens !== "number") return null;
  if (totalTokens === inputTokens + (outputTokens ?? 0)) return inputTokens;
  return inputTokens + (cache.cachedReadTokens ?? 0) + (cache.cachedWriteTokens ?? 0);
}

export function usageOf(tokens: PromptResponse["usage"], usdBefore: number, totalUsd: number | null): Usage {
  const inputTokens = tokens ? inputOf(tokens) : null;
  const outputTokens = tokens?.outputTokens ?? null;
  // A total of zero is what an agent reports for a model whose price it does not know.
  if (!totalUsd) return { inputTokens, outputTokens, usd: null };
  // A total that fell has been started again.
  const usd = totalUsd < usdBefore ? totalUsd : totalUsd - usdBefore;
  return { inputTokens, outputTokens, usd: Number(usd.toFixed(9)) };
}
