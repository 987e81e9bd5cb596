import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { createAgents } from "../agents/agents.js";
import { defaultRepoConfig } from "../config/adopt.js";
import { loadTemplate } from "../config/loops/files.js";
import { sourcesOf } from "../config/operator.js";
import type { Settings } from "../config/reload.js";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../config/repo.js";
import { Engine } from "../engine/engine.js";
import { markStarts } from "../engine/intake/starts.js";
import { TOKEN_HOLDER } from "../engine/operations/caller.js";
import type { OperationDeps } from "../engine/operations/deps.js";
import { createOperations } from "../engine/operations/operations.js";
import type { Operations } from "../engine/ports/operations.js";
import type { Hint, Ports } from "../engine/ports/ports.js";
import { createSlots } from "../engine/slots.js";
import { messageOf } from "../errors.js";
import { standAlone } from "../store/backing.js";
import { diskOf } from "../store/reserve.js";
import { createLocalRepositories } from "../trackers/local/repositories.js";
import { localSource } from "../trackers/local/source.js";
import { createSources, repoOfUrl } from "../trackers/sources.js";
import { createWorkspaces } from "../workspace/workspace.js";
import { keepHouse } from "./housekeeping.js";
import { following, liveParts } from "./live-parts.js";
import type { SignIn } from "./sign-in.js";

export interface RuntimeOptions {
  home: string;
  env: NodeJS.ProcessEnv;
  settings(): Settings;
  /** Polls the forges and carries every item. Otherwise only the items that operations touch are carried. */
  daemon: boolean;
  log: Ports["log"];
  askPermission?: (request: { title: string }) => Promise<boolean>;
  /** Puts stand-ins in the place of the agents and the commands. */
  replace?: (ports: Pick<Ports, "agents" | "workspace">) => typeof ports;
}

export interface Runtime {
  operations: Operations;
  /** The repositories that are polled. */
  watched(): string[];
  /** Set if people can sign in with their forge accounts. */
  signIn?(): Promise<SignIn>;
  /** A webhook arrived. */
  nudge(repo: string, hint: Hint): void;
  close(): Promise<void>;
}

const REFILL_EVERY_MS = 60_000;
const SETTINGS_EVERY_MS = 2000;

/** Plugs the adapters into the engine. */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  const { home, env, settings, daemon, log, askPermission } = options;
  const { config } = settings();
  const now = liveParts(settings, { home, env }, log);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const sources = createSources(config.trackers, env, {
    closing: closing.signal,
    projects: () => now().config.projects,
  });
  const { maxConcurrent } = config.agents;
  const forTurns = () => {
    const { sandbox, secrets, config } = now();
    return { sandbox, secrets, define: config.agents.define, ...config.limits };
  };
  const agents = createAgents(following(forTurns, { home, env, maxLive: maxConcurrent, askPermission }));

  mkdirSync(home, { recursive: true, mode: 0o700 });
  const workspace = createWorkspaces(following(forTurns, { home, env }));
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
  const forEngine = () => {
    const { notifiers, secrets, config } = now();
    return {
      notifiers,
      secrets,
      protectedPaths: config.protectedPaths,
      limits: config.limits,
      openedLimits: config.loops.opened,
    };
  };
  const engine = new Engine(
    following(forEngine, {
      rules: following(() => now().rules),
      ...backing.ports,
      ...options.replace?.(backing.ports),
      source: (name: string) => (name.startsWith("local:") ? localSource(db, env, name, machine) : sources(name)),
      disk,
      slots: createSlots(maxConcurrent),
      repoConfig: { file: REPO_CONFIG_FILE, parse: parseRepoConfig, suggest: defaultRepoConfig },
      template: loadTemplate,
      log,
    }),
  );
  const { dispatcher, intake } = await backing.serve(engine);

  let watched: string[] = [];
  async function watchRepos() {
    const [before, repos] = [watched, sourcesOf(now().config)];
    watched = repos;
    const added = repos.filter((repo) => !before.includes(repo));
    // With no mark, as on a full disk, a first poll starts from its own time.
    await markStarts(engine, added).catch((error) =>
      log("warn", "a start was not recorded", { error: messageOf(error) }),
    );
    await Promise.all([
      ...added.map((repo) => intake.watch(repo)),
      ...before.filter((repo) => !repos.includes(repo)).map((repo) => intake.unwatch(repo)),
    ]);
  }
  if (daemon) await watchRepos();
  const watching = daemon ? setInterval(watchRepos, SETTINGS_EVERY_MS).unref() : undefined;

  const stopHousekeeping = daemon ? keepHouse(home, engine, () => now().config.limits.cacheMb) : null;

  const forOperations = () => {
    const { config, catalog, problems } = now();
    return {
      repos: sourcesOf(config),
      projects: config.projects,
      loopFiles: catalog.entries,
      configProblems: problems,
    };
  };
  const deps: OperationDeps = following(forOperations, {
    caller: TOKEN_HOLDER,
    ...{ engine, dispatcher, intake, closing: closing.signal },
    localRepositories: createLocalRepositories(db, env, (url) => repoOfUrl(config.trackers, url), machine),
    sandbox: async () => ({ kind: now().sandbox.kind, problem: await now().sandbox.problem() }),
  });
  const signIn = async () => (await import("./sign-in.js")).openSignIn(config, env, db, deps);
  return {
    operations: createOperations(deps),
    ...(daemon && config.service.publicUrl && { signIn }),
    watched: () => watched,
    nudge: (repo, hint) => intake.nudge(repo, hint),
    async close() {
      closing.abort();
      clearInterval(refilling);
      clearInterval(watching);
      await Promise.all([dispatcher.close(), intake.close(), stopHousekeeping?.()]);
      await agents.close();
      await backing.close();
    },
  };
}
