import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import { configFileOf, homeOf } from "../../config/operator.js";
import { reloading } from "../../config/reload.js";
import { LoopError } from "../../errors.js";
import type { Started } from "../../server/daemon.js";
import { boundedFile, createLog, logFile } from "../../server/log.js";
import { errorOf, type Problem, problemOf } from "../../server/problem.js";
import { daemonWords } from "../daemon-words.js";
import { interruption } from "../interruption.js";
import type { Options } from "../options.js";
import { columns, paint, plain, printResult, say, warn } from "../output.js";
import { logText } from "../show/journal.js";

/** Set for the process that `--detach` leaves running. */
const DETACHED = "THE_LOOP_DETACHED";

type Outcome = { started: Started } | { problem: Problem };

function announce(options: Options, { warnings, ...started }: Started, log?: string) {
  for (const warning of warnings) warn(plain(warning));
  printResult(options, { running: true, ...started }, () => {
    const rows = Object.entries({ Dashboard: started.link, Webhooks: started.webhookUrl, Log: log });
    const given = rows.flatMap(([name, value]) => (value ? [[paint("dim", name), value]] : []));
    return `${daemonWords.running(started.pid)}\n${columns(given)}`;
  });
}

async function serve(
  options: Options,
  destination: { write(line: string): void },
  serving: (started: Started) => void,
) {
  const { signal } = interruption();
  const { env } = process;
  const settings = reloading(env, options.config);
  const log = createLog(destination);
  const { startDaemon } = await import("../../server/daemon.js");
  const { started, stop } = await startDaemon(settings, { home: homeOf(env), env }, log);
  // One item's failure is no reason to drop the others.
  process.on("unhandledRejection", (err) => log("error", "Unhandled failure", { err }));
  log("info", "Started", { url: started.url, warnings: started.warnings });
  serving(started);
  if (!signal.aborted) await once(signal, "abort");
  await stop();
  log("info", "Stopped");
  process.exit(0);
}

async function serveDetached(options: Options, file: string) {
  delete process.env[DETACHED];
  const tell = (outcome: Outcome) => new Promise((sent) => process.send?.(outcome, undefined, {}, sent));
  try {
    await serve(options, boundedFile(process.stderr.fd, file), (started) => void tell({ started }));
  } catch (error) {
    await tell({ problem: problemOf(error) });
    throw error;
  }
}

async function detach(options: Options, home: string) {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const file = logFile(home);
  const log = openSync(file, "a", 0o600);
  const { env } = process;
  const config = options.config || env.THE_LOOP_CLI_CONFIG ? ["--config", configFileOf(env, options.config)] : [];
  const child = fork(process.argv[1] as string, ["start", ...config], {
    detached: true,
    // The folder that it was started from may be deleted while it runs.
    cwd: home,
    env: { ...env, THE_LOOP_HOME: home, [DETACHED]: "1" },
    stdio: ["ignore", "ignore", log, "ipc"],
  });
  closeSync(log);
  const [outcome] = (await Promise.race([once(child, "message"), once(child, "disconnect")])) as [Outcome?];
  if (!outcome) throw new LoopError("refused", daemonWords.endedEarly(file));
  if ("problem" in outcome) throw errorOf(outcome.problem);
  if (child.connected) child.disconnect();
  child.unref();
  announce(options, outcome.started, file);
}

export default function start(options: Options & { detach?: boolean }): Promise<void> {
  const home = homeOf(process.env);
  if (options.detach) return detach(options, home);
  if (process.env[DETACHED] && process.send) return serveDetached(options, logFile(home));
  if (!process.stderr.isTTY) return serve(options, process.stderr, (started) => announce(options, started));
  return serve(options, { write: (line) => say(logText(line)) }, (started) => {
    announce(options, started);
    say(daemonWords.foreground);
  });
}
