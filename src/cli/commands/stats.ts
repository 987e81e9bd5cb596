import { LoopError } from "../../errors.js";
import { withConnection } from "../connection.js";
import type { Options } from "../options.js";
import { printResult } from "../output.js";
import { statsText } from "../show/stats.js";
import { words } from "../words.js";

const MOST_DAYS = 3660;

export default function stats(options: Options & { days: string }, repo?: string): Promise<void> {
  const days = Number(options.days);
  if (!Number.isInteger(days) || days < 1 || days > MOST_DAYS) throw new LoopError("misuse", words.notDays(MOST_DAYS));
  return withConnection(options, async ({ operations }) => {
    const figures = await operations.stats({ days, repo });
    printResult(options, figures, () => statsText(figures));
  });
}
