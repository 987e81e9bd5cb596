import { existsSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join, resolve } from "node:path";
import { agentOf } from "../agents/definition.js";
import { keyNamesOf } from "../agents/presets.js";
import { LoopError } from "../errors.js";
import { parseHostPattern } from "../hosts.js";
import { keywordFor } from "../reading/commands.js";
import { kindIn } from "../source-kinds.js";
import { isRestricted } from "../workspace/sandbox/spec.js";
import { unknownAgents } from "./agent-names.js";
import { suggestion } from "./keys.js";
import { keepConfiguredKeywords, shippedTriggerProblems } from "./loops/config-problems.js";
import { shippedLoops } from "./loops/shipped.js";
import { type OperatorConfig, operatorSchema } from "./operator-schema.js";
import { parseConfig, readConfigFile } from "./parse.js";
import type { Problem } from "./problem.js";
import { addressProblem, makePathsAbsolute, trackerSecrets } from "./tracker-schema.js";
import { stages } from "./vocabulary.js";

export type { OperatorConfig };

type Env = Record<string, string | undefined>;

export const expandHome = (path: string, env: Env): string =>
  path.replace(/^~(?=\/|$)/, () => env.HOME || userInfo().homedir);

export const homeOf = (env: Env): string => resolve(expandHome(env.THE_LOOP_HOME || "~/.the-loop", env));

export const configFileOf = (env: Env, file?: string): string =>
  resolve(expandHome(file || env.THE_LOOP_CLI_CONFIG || join(homeOf(env), "cli-config.yaml"), env));

/** The paths in the config come back absolute. */
export function loadConfig(env: Env, named?: string): { config: OperatorConfig; file: string } {
  const file = configFileOf(env, named);
  const exists = existsSync(file);
  if (!exists && (named || env.THE_LOOP_CLI_CONFIG)) {
    const source = named ? "--config" : "THE_LOOP_CLI_CONFIG";
    throw new LoopError("misuse", `There is no config file at ${file}. Correct ${source}, or run \`the-loop init\`.`);
  }
  const config = parseOperatorConfig(exists ? readConfigFile(file) : "", file);
  const absolute = (path: string) => resolve(dirname(file), expandHome(path, env));
  makePathsAbsolute(config.trackers, absolute);
  config.sandbox.read = config.sandbox.read.map(absolute);
  config.loops.dir &&= absolute(config.loops.dir);
  return { config, file };
}

const CROSS_CHECKS = [
  repoProblems,
  userProblems,
  signInProblems,
  keywordProblems,
  agentProblems,
  leakProblems,
  networkProblems,
  shippedTriggerProblems,
];

export const parseOperatorConfig = (text: string, name: string): OperatorConfig =>
  parseConfig(text, name, operatorSchema, (config) => {
    keepConfiguredKeywords(config.routing.control.keywords);
    return CROSS_CHECKS.flatMap((find) => [...find(config)]);
  });

/** The variables that hold the daemon's own secrets, and those in which forge tools look for a token. */
export function secretEnvNames({ trackers, notifications, database, sandbox, service }: OperatorConfig): string[] {
  const clients = Object.values(service.signIn).map(({ clientSecretEnv }) => clientSecretEnv);
  const registries = sandbox.registries.map(({ tokenEnv }) => tokenEnv ?? null);
  const names = [
    ...trackerSecrets(trackers),
    ...Object.values(notifications),
    database.urlEnv,
    ...registries,
    ...clients,
  ];
  return [...new Set(names.filter((name) => name !== null))];
}

/** The agents that the config gives turns to. */
export const agentsInUse = ({ agents }: OperatorConfig): string[] => [
  ...new Set([agents.default, agents.critic ?? agents.default, ...Object.values(agents.stages)]),
];

/** The repositories and projects to watch. */
export const sourcesOf = ({ repos, projects }: OperatorConfig): string[] => [
  ...repos,
  ...projects.map(({ tickets }) => tickets),
];

function* repoProblems({ repos, projects, trackers }: OperatorConfig): Iterable<Problem> {
  const seen = new Set<string>();
  for (const [at, { repo }] of projects.entries()) {
    if (!repos.includes(repo)) yield { path: ["projects", at, "repo"], message: "is not in repos. Add it there" };
  }
  for (const [repo, path] of [
    ...repos.map((repo, at): [string, Problem["path"]] => [repo, ["repos", at]]),
    ...projects.map(({ tickets }, at): [string, Problem["path"]] => [tickets, ["projects", at, "tickets"]]),
  ]) {
    if (seen.has(repo.toLowerCase())) yield { path, message: `lists ${repo} a second time. Remove it` };
    seen.add(repo.toLowerCase());
    const message = addressProblem(repo, trackers);
    if (message) yield { path, message };
  }
}

function* userProblems(config: OperatorConfig): Iterable<Problem> {
  const { routing, service } = config;
  const kinds = [...new Set(sourcesOf(config).map(kindIn))];
  if (kinds.length < 2) return;
  const lists = [
    { path: ["routing", "authorizedUsers"], users: routing.authorizedUsers },
    { path: ["service", "operators"], users: service.operators },
  ];
  for (const { path, users } of lists) {
    for (const [at, user] of users.entries()) {
      if (user.includes(":")) continue;
      const message = `could be two people, since the config names two services. Write ${kinds.map((kind) => `${kind}:${user}`).join(" or ")}`;
      yield { path: [...path, at], message };
    }
  }
}

function* signInProblems({ repos, service }: OperatorConfig): Iterable<Problem> {
  for (const kind of Object.keys(service.signIn)) {
    const path = ["service", "signIn", kind];
    if (!service.publicUrl) yield { path, message: "needs service.publicUrl, to which the forge sends people back" };
    if (!repos.some((repo) => repo.startsWith(`${kind}:`)))
      yield { path, message: "is not the forge of any repository in repos, so its people would see nothing" };
  }
}

function* keywordProblems({ routing }: OperatorConfig): Iterable<Problem> {
  const owners = new Map<string, string>();
  for (const name of Object.keys(routing.control.keywords)) {
    const words = keywordFor(routing.control.keywords, name).toLowerCase();
    const owner = words && owners.get(words);
    const message = `is also the keyword of ${owner}. Give each command its own`;
    if (owner) yield { path: ["routing", "control", "keywords", name], message };
    owners.set(words, name);
  }
}

function* agentProblems({ agents }: OperatorConfig): Iterable<Problem> {
  const uses = [
    { path: ["agents", "default"], name: agents.default },
    { path: ["agents", "critic"], name: agents.critic },
    ...Object.entries(agents.stages).map(([stage, name]) => ({ path: ["agents", "stages", stage], name })),
  ];
  yield* unknownAgents(uses, agents.define);
  for (const stage of Object.keys(agents.stages).filter((stage) => !stages(shippedLoops()).includes(stage))) {
    yield {
      path: ["agents", "stages", stage],
      message: `is not a stage. ${suggestion(stage, stages(shippedLoops()))}`,
    };
  }
  for (const [name, agent] of Object.entries(agents.define)) {
    if (!agent.preset && !agent.command)
      yield { path: ["agents", "define", name], message: "needs a preset or a command" };
  }
}

function* leakProblems(config: OperatorConfig): Iterable<Problem> {
  const secrets = secretEnvNames(config);
  const lists = [
    { path: ["sandbox", "passEnv"], names: config.sandbox.passEnv },
    ...Object.entries(config.agents.define).flatMap(([name, agent]) => [
      { path: ["agents", "define", name, "passEnv"], names: agent.passEnv ?? [] },
      { path: ["agents", "define", name, "gateway"], names: Object.values(agent.gateway ?? {}) },
    ]),
  ];
  for (const { path, names } of lists) {
    for (const name of names.filter((name) => secrets.includes(name))) {
      const message = `would hand ${name} to the agent, which must not hold the-loop's own secrets. Use a separate credential under another name`;
      yield { path, message };
    }
  }
}

function* networkProblems(config: OperatorConfig): Iterable<Problem> {
  const { sandbox, agents } = config;
  if (!isRestricted(sandbox)) return;
  for (const [at, entry] of sandbox.allowedDomains.entries()) {
    const message = "must be a host such as example.com, *.example.com or 10.0.0.5:8080, with no https:// and no path";
    if (!parseHostPattern(entry)) yield { path: ["sandbox", "allowedDomains", at], message };
  }
  const keys = agentsInUse(config).flatMap((name) => keyNamesOf(agentOf(name, agents.define).gateways));
  for (const name of sandbox.passEnv.filter((name) => keys.includes(name))) {
    const message = `would hand the model key ${name} to the tests, which the agent writes. Remove it: the agent gets a stand-in by itself`;
    yield { path: ["sandbox", "passEnv"], message };
  }
}
