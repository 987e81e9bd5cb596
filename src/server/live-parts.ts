import { isDeepStrictEqual } from "node:util";
import { type OperatorConfig, secretEnvNames } from "../config/operator.js";
import type { Settings } from "../config/reload.js";
import { openSandbox, secretsOf } from "../config/sandbox.js";
import type { Rules } from "../process/rules.js";
import { createNotifiers } from "../trackers/notifiers.js";
import type { Log } from "./log.js";

interface Host {
  home: string;
  env: NodeJS.ProcessEnv;
}

const sandboxKeys = (config: OperatorConfig) => [config.sandbox, config.limits, secretEnvNames(config)];

/** The parts that are made from the settings. */
function partsOf(settings: Settings, host: Host, last?: Parts): Parts {
  const { config, catalog } = settings;
  const notifiers = createNotifiers(config.notifications, host.env);
  const keepsSandbox = last && isDeepStrictEqual(sandboxKeys(last.config), sandboxKeys(config));
  return {
    ...settings,
    notifiers,
    sandbox: keepsSandbox ? last.sandbox : openSandbox(config, host),
    // A value that has left the config is still a secret.
    secrets: [...new Set([...(last?.secrets ?? []), ...secretsOf(config, host.env)])],
    rules: {
      loops: catalog.loops,
      graphEnabled: config.routing.graph.enabled,
      authorizedUsers: config.routing.authorizedUsers,
      samePerson: config.routing.samePerson,
      keywords: catalog.keywords,
      agents: config.agents,
      destinations: Object.keys(notifiers),
    },
  };
}

interface Parts extends Settings {
  notifiers: ReturnType<typeof createNotifiers>;
  sandbox: ReturnType<typeof openSandbox>;
  secrets: string[];
  rules: Rules;
}

/** Gives a function that gives the parts as they are now. It looks at the files at most once in each tick. */
export function liveParts(settingsNow: () => Settings, host: Host, log: Log): () => Parts {
  let parts = partsOf(settingsNow(), host);
  let isFresh = false;
  return () => {
    if (isFresh) return parts;
    isFresh = true;
    setImmediate(() => (isFresh = false));
    const settings = settingsNow();
    if (settings.catalog === parts.catalog) return parts;
    parts = partsOf(settings, host, parts);
    log(parts.problems.length > 0 ? "warn" : "info", "The config or a loop has changed", { problems: parts.problems });
    return parts;
  };
}

/** Adds to `fixed` the properties of what `now` gives, each read anew at every use. */
export function following<Live extends object, Fixed extends object>(now: () => Live, fixed?: Fixed): Live & Fixed {
  const getters = Object.keys(now()).map((key) => [key, { enumerable: true, get: () => now()[key as keyof Live] }]);
  return Object.defineProperties(fixed ?? {}, Object.fromEntries(getters)) as Live & Fixed;
}
