import { setTimeout as sleep } from "node:timers/promises";
import { agentProblem } from "../agents/launch.js";
import { agentsInUse, type OperatorConfig, sourcesOf } from "../config/operator.js";
import type { Settings } from "../config/reload.js";
import { openSandbox } from "../config/sandbox.js";
import { LoopError } from "../errors.js";
import { kindsOf } from "../trackers/adapters.js";
import { credentialProblem } from "../trackers/sources.js";
import { databaseWarning } from "./database-warning.js";
import { listen } from "./listen.js";
import { announcedHolder, type Lock, signInLink, tryLock } from "./lock.js";
import type { Log } from "./log.js";
import { type ServedStore, serveStore } from "./serve-store.js";
import { type Nudge, webhookListener } from "./webhook-listener.js";
import { words } from "./words.js";

interface Host {
  home: string;
  env: NodeJS.ProcessEnv;
}

export interface Started {
  pid: number;
  url: string;
  link: string;
  webhookUrl: string | null;
  warnings: string[];
}

/** Long enough for a `list` or a `show` to let go of the store. */
const PATIENCE_MS = 5000;

async function takeLock(home: string): Promise<Lock> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    const lock = tryLock(home);
    if (lock) return lock;
    const holder = announcedHolder(home);
    if (holder?.daemon || Date.now() > deadline)
      throw new LoopError("refused", holder ? words.held(home, holder) : words.silentHolder(home, null));
  }
}

async function warningsOf(config: OperatorConfig, host: Host): Promise<string[]> {
  const sandbox = openSandbox(config, host);
  const { define } = config.agents;
  return [
    config.repos.length > 0 && config.routing.authorizedUsers.length === 0 && words.nobodyAuthorized,
    sandbox.kind === "none" ? words.noSandbox : await sandbox.problem(),
    await databaseWarning(config, host.env),
    ...agentsInUse(config).map((name) => agentProblem(name, { env: host.env, sandbox, define })),
  ].filter((warning) => typeof warning === "string");
}

/** Returns once it serves. The lock is kept until the process ends, which is how `stop` knows that it has. */
export async function startDaemon(settings: () => Settings, host: Host, log: Log) {
  const { home, env } = host;
  const { config, problems } = settings();
  const lock = await takeLock(home);
  for (const kind of kindsOf(sourcesOf(config))) {
    const problem = await credentialProblem(config.trackers, env, kind);
    if (problem) throw new LoopError("misuse", problem);
  }
  if (config.service.publicUrl) (await import("./sign-in.js")).signInForges(config, env);
  const warnings = [...problems, ...(await warningsOf(config, host))];

  // A webhook that arrives before the store is open is dropped, since the first poll reads what it announces.
  let served: ServedStore | undefined;
  const nudge: Nudge = (repo, hint) => served?.runtime.nudge(repo, hint);
  const webhooks = config.webhooks.enabled
    ? await listen(
        "webhooks",
        config.webhooks,
        webhookListener(config, env, nudge, () => served?.runtime.watched() ?? []),
      )
    : null;
  served = await serveStore(lock, config.service, { home, env, settings, daemon: true, log });

  const { holder, token, close } = served;
  const started: Started = {
    pid: holder.pid,
    url: holder.url,
    link: signInLink(holder.url, token),
    webhookUrl: webhooks?.url ?? null,
    warnings,
  };
  return { started, stop: () => Promise.resolve(webhooks?.close(0)).then(close) };
}
