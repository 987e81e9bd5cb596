import { existsSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { LoopError } from "../errors.js";
import { type Catalog, loadCatalog, loopFilesIn, loopsDirOf } from "./loops/catalog.js";
import { configFileOf, homeOf, loadConfig, type OperatorConfig } from "./operator.js";
import { readConfigFile } from "./parse.js";

/** The operator's config and loops, as last read without a mistake. */
export interface Settings {
  config: OperatorConfig;
  catalog: Catalog;
  /** What is in the files but not in force, each with the reason. */
  problems: string[];
}

/** Listening sockets, open connections and queues are built on these, so they are read once. */
const readOnce = ({ database, service, webhooks, trackers, polling, agents }: OperatorConfig) => ({
  database,
  service,
  webhooks,
  trackers,
  polling,
  "agents.maxConcurrent": agents.maxConcurrent,
});

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return "none";
  }
}

function rereadConfig(env: NodeJS.ProcessEnv, configFile: string, first: OperatorConfig, last: OperatorConfig) {
  const unchanged = (why: string) => ({ config: last, problems: [`${why}\nThe last good config stays in force.`] });
  try {
    // Editors empty or remove a file while they save it, and no config would mean no limits and no sandbox settings.
    if (!existsSync(configFile) || !readConfigFile(configFile).trim())
      return unchanged(`${configFile} is empty or gone.`);
    const { config: read } = loadConfig(env, configFile);
    const { "agents.maxConcurrent": maxConcurrent, ...kept } = readOnce(first);
    const now = new Map(Object.entries(readOnce(read)));
    const changed = Object.entries(readOnce(first)).filter(([key, value]) => !isDeepStrictEqual(now.get(key), value));
    // A new repository may need the new tracker settings.
    const { repos, projects } = isDeepStrictEqual(read.trackers, first.trackers) ? read : last;
    return {
      config: { ...read, ...kept, repos, projects, agents: { ...read.agents, maxConcurrent } },
      problems: changed.map(([key]) => `The change to ${key} takes effect when the daemon is restarted.`),
    };
  } catch (error) {
    if (error instanceof LoopError) return unchanged(error.message);
    throw error;
  }
}

/**
 * Reads the config, and throws if it is wrong. Gives a function that gives the settings, read again if one of their
 * files has changed since it was last called.
 */
export function reloading(env: NodeJS.ProcessEnv, named?: string): () => Settings {
  const configFile = configFileOf(env, named);
  let configStamp = stampOf(configFile);
  const { config: first } = loadConfig(env, named);
  let inForce = { config: first, problems: [] as string[] };
  let stamps = new Map<string, string>();
  let settings: Settings | undefined;

  return () => {
    const stamp = stampOf(configFile);
    if (settings && stamp === configStamp && [...stamps].every(([path, was]) => stampOf(path) === was)) return settings;
    if (stamp !== configStamp) inForce = rereadConfig(env, configFile, first, inForce.config);
    configStamp = stamp;

    const { config, problems } = inForce;
    const dir = loopsDirOf(config, homeOf(env));
    // Taken before reading, so that an edit made meanwhile is seen by the next call.
    const before = new Map([dir, ...(settings?.catalog.sources ?? [])].map((path) => [path, stampOf(path)]));
    const catalog = loadCatalog(config, loopFilesIn(dir), settings?.catalog.entries);
    stamps = new Map([dir, ...catalog.sources].map((path) => [path, before.get(path) ?? stampOf(path)]));
    const ofLoops = Object.entries(catalog.mistakes).map(([file, mistakes]) => {
      const isKept = catalog.entries.some((entry) => entry.file === file);
      return [
        ...mistakes,
        isKept ? "The last good version of that loop stays in force." : "That loop is left out.",
      ].join("\n");
    });
    settings = { config, catalog, problems: [...problems, ...ofLoops] };
    return settings;
  };
}
