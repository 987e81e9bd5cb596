import { homeOf } from "../../config/operator.js";
import { LoopError } from "../../errors.js";
import { createClient } from "../../server/client.js";
import { findHolder, readToken, signInLink } from "../../server/lock.js";
import { fetchOnce } from "../../server/via-holder.js";
import { words } from "../../server/words.js";
import { daemonWords } from "../daemon-words.js";
import type { Options } from "../options.js";
import { printResult } from "../output.js";
import { healthText } from "../show/health.js";

const PATIENCE_MS = 10_000;

export default async function status(options: Options): Promise<number> {
  const home = homeOf(process.env);
  const holder = findHolder(home);
  if (!holder?.daemon) {
    const down = { running: false, pid: null, url: null };
    printResult(options, down, () => `${daemonWords.notRunning} ${daemonWords.howToStart}`);
    return 1;
  }
  const { pid, url } = holder;
  const token = readToken(home);
  const health = await createClient({
    url,
    token,
    fetch: (address, init) =>
      fetchOnce(address, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((cause) => {
        throw new LoopError("refused", words.silentHolder(home, holder), { cause });
      }),
  }).health();
  const link = signInLink(url, token);
  printResult(
    options,
    { running: true, pid, url, ...health },
    () => `${daemonWords.running(pid)}\n${healthText(health, link)}`,
  );
  return 0;
}
