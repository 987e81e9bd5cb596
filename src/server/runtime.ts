import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { createAgents } from "../agents/agents.js";
import { defaultRepoConfig } from "../config/adopt.js";
import { loadTemplate } from "../config/loops/files.js";
import { shippedLoops } from "../config/loops/shipped.js";
import type { OperatorConfig } from "../config/operator.js";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../config/repo.js";
import { openSandbox, secretsOf } from "../config/sandbox.js";
import { Engine } from "../engine/engine.js";
import { createOperations } from "../engine/operations/operations.js";
import type { Operations } from "../engine/ports/operations.js";
import type { Hint, Ports } from "../engine/ports/ports.js";
import { createSlots } from "../engine/slots.js";
import { standAlone } from "../store/backing.js";
import { diskOf } from "../store/reserve.js";
import { createForges, repoOfUrl } from "../trackers/forges.js";
import { createDesk } from "../trackers/local/desk.js";
import { localTracker } from "../trackers/local/tracker.js";
import { createNotifiers } from "../trackers/notifiers.js";
import { createWorkspaces } from "../workspace/workspace.js";

export interface RuntimeOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  config: OperatorConfig;
  /** Polls the forges and carries every item. Otherwise only the items that operations touch are carried. */
  daemon: boolean;
  log: Ports["log"];
  askPermission?: (request: { title: string }) => Promise<boolean>;
}

export interface Runtime {
  operations: Operations;
  /** A webhook arrived. */
  nudge(repo: string, hint: Hint): void;
  close(): Promise<void>;
}

const REFILL_EVERY_MS = 60_000;

/** Plugs the adapters into the engine. */
export async function openRuntime({ home, env, config, daemon, log, askPermission }: RuntimeOptions): Promise<Runtime> {
  const { routing, limits, repos } = config;
  const secrets = secretsOf(config, env);
  const sandbox = openSandbox(config, { home, env });
  const notifiers = createNotifiers(config.notifications, env);
  const forges = createForges(config.trackers, env);
  const { define, maxConcurrent } = config.agents;
  const agents = createAgents({
    home,
    env,
    sandbox,
    define,
    maxLive: maxConcurrent,
    ...limits,
    secrets,
    askPermission,
  });

  mkdirSync(home, { recursive: true, mode: 0o700 });
  const workspace = createWorkspaces({ home, env, sandbox, testMinutes: limits.testMinutes });
  const pollMs = config.polling.intervalSeconds * 1000;
  const parts = { home, env, daemon, log, workspace, agents, slots: maxConcurrent, pollMs };
  const { urlEnv } = config.database;
  const backing = urlEnv
    ? await (await import("../store/postgres/cluster.js")).joinCluster(urlEnv, parts)
    : await standAlone(parts);
  const { db, machine } = backing;
  const disk = diskOf(home);
  disk.refill();
  const refilling = setInterval(disk.refill, REFILL_EVERY_MS).unref();
  const engine = new Engine({
    rules: {
      loops: shippedLoops(),
      graphEnabled: routing.graph.enabled,
      authorizedUsers: routing.authorizedUsers,
      keywords: routing.control.keywords,
      agents: config.agents,
      destinations: Object.keys(notifiers),
    },
    ...backing.ports,
    tracker: (repo) => (repo.startsWith("local:") ? localTracker(db, env, repo, machine) : forges(repo)),
    disk,
    slots: createSlots(maxConcurrent),
    notifiers,
    repoConfig: { file: REPO_CONFIG_FILE, parse: parseRepoConfig, suggest: defaultRepoConfig },

    template: loadTemplate,
    protectedPaths: config.protectedPaths,
    limits,
    secrets,
    log,
  });
  const { dispatcher, intake } = await backing.serve(engine);
  // The first poll starts from now, so a daemon that says it has started must have made it.
  if (daemon) await Promise.all(repos.map((repo) => intake.watch(repo)));

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  return {
    operations: createOperations({
      ...{ engine, dispatcher, intake, repos, closing: closing.signal },
      localRepositories: createDesk(db, env, (url) => repoOfUrl(config.trackers, url), machine),
      sandbox: async () => ({ kind: sandbox.kind, problem: await sandbox.problem() }),
    }),
    nudge: (repo, hint) => intake.nudge(repo, hint),
    async close() {
      closing.abort();
      clearInterval(refilling);
      await Promise.all([dispatcher.close(), intake.close()]);
      await agents.close();
      await backing.close();
    },
  };
}
