import { setTimeout as sleep } from "node:timers/promises";
import { homeOf } from "../../config/operator.js";
import { findHolder } from "../../server/lock.js";
import { daemonWords } from "../daemon-words.js";
import type { Options } from "../options.js";
import { printResult, warn } from "../output.js";

const PATIENCE_MS = 30_000;

export default async function stop(options: Options): Promise<void> {
  const home = homeOf(process.env);
  const holder = findHolder(home);
  const isThere = () => findHolder(home)?.pid === holder?.pid;
  // Looked up twice: a process that has just taken the lock may not yet have deleted a dead daemon's pid.
  if (holder?.daemon) await sleep(50);
  if (!holder?.daemon || !isThere())
    return printResult(options, { running: false, stopped: false, pid: null }, () => daemonWords.notRunning);

  const { pid } = holder;
  async function end(signal: NodeJS.Signals) {
    process.kill(pid, signal);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) if (!isThere()) return true;
    return false;
  }
  if (!(await end("SIGTERM"))) {
    warn(daemonWords.killed);
    if (!(await end("SIGKILL"))) throw new Error(daemonWords.cannotEnd(pid));
  }
  printResult(options, { running: false, stopped: true, pid }, () => daemonWords.stopped(pid));
}
