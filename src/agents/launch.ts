import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import type { ModelRoute } from "../workspace/sandbox/spec.js";
import type { Sandbox } from "../workspace/sandbox.js";
import { type AgentDefinition, agentNames, agentOf } from "./definition.js";
import { throughRelay } from "./gateways.js";
import { mcpServersOf } from "./mcp-servers.js";
import { keyNamesOf, type Preset } from "./presets.js";
import { words } from "./words.js";

export interface AgentSettings {
  /** The operator's. */
  env: NodeJS.ProcessEnv;
  sandbox: Sandbox;
  define: Record<string, AgentDefinition>;
}

/** All that it takes to start one named agent. */
export interface Launch {
  name: string;
  preset: Preset | undefined;
  model: string | undefined;
  sandboxed: boolean;
  command: string[];
  /** The files that the command names, which the sandbox must show. */
  read: string[];
  env: Record<string, string>;
  models: ModelRoute[];
  mcpServers: McpServer[];
  /** The variables that may carry its key, and the values of those that are set. */
  keyNames: string[];
  keys: string[];
}

const isFile = (path: string) => isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.isFile();

function isJson(text: string) {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** The variables that an agent is given, and the routes that its relay needs. */
function variablesOf(
  name: string,
  { define, env, sandbox }: AgentSettings,
): Pick<Launch, "env" | "models" | "keyNames" | "keys"> | { problem: string } {
  const { definition, preset, gateways } = agentOf(name, define);
  const valuesOf = (names: string[], from = env): Record<string, string> =>
    Object.fromEntries(names.flatMap((variable) => (from[variable] ? [[variable, from[variable]]] : [])));
  const named = Object.values(definition?.gateway ?? {});
  const unset = named.find((variable) => !env[variable]);
  if (unset) return { problem: words.gatewayUnset(name, unset) };
  const keyNames = [...keyNamesOf(gateways), ...(definition?.passEnv ?? [])];
  const keys = valuesOf(keyNames);
  const sandboxed = sandbox.kind !== "none";
  if (preset && sandboxed && Object.keys(keys).length + named.length === 0)
    return { problem: words.noKey(name, preset) };

  const given = valuesOf([...(preset?.passEnv ?? []), ...named, ...keyNames]);
  const relayed = sandbox.isRestricted ? throughRelay(gateways, given) : { env: given, models: [] };
  if ("problem" in relayed) return relayed;
  const { env: passed, models } = relayed;
  const broken = preset?.jsonEnv?.(passed).find((variable) => !isJson(passed[variable] ?? "{}"));
  if (broken) return { problem: words.notJson(broken) };
  const fixed = preset?.env({ passed, model: definition?.model, sandboxed });
  // What the operator names under passEnv wins over a preset's fixed value.
  return { env: { ...passed, ...fixed, ...valuesOf(keyNames, passed) }, models, keyNames, keys: Object.values(keys) };
}

export function launchOf(name: string, settings: AgentSettings): Launch | { problem: string } {
  const { define, sandbox } = settings;
  const { definition, preset } = agentOf(name, define);
  const [program, ...args] = definition?.command ?? preset?.command ?? [];
  if (!program) {
    return { problem: definition ? words.noCommand(name) : words.unknownAgent(name, agentNames(define)) };
  }
  const path = sandbox.which(program);
  if (!path) return { problem: words.notInstalled(name, program, definition?.command ? undefined : preset) };
  const variables = variablesOf(name, settings);
  if ("problem" in variables) return variables;
  const mcpServers = mcpServersOf(name, definition?.mcpServers ?? [], sandbox);
  if ("problem" in mcpServers) return mcpServers;

  const sandboxed = sandbox.kind !== "none";
  const prepare = sandboxed && preset?.prepareHome ? ["/bin/sh", "-c", `${preset.prepareHome}; exec "$@"`, "sh"] : [];
  const serverWords = mcpServers.flatMap((server) => ("command" in server ? [server.command, ...server.args] : []));
  return {
    name,
    preset,
    model: definition?.model,
    sandboxed,
    command: [...prepare, path, ...args],
    read: [path, ...[...args, ...serverWords].filter(isFile)],
    mcpServers,
    ...variables,
  };
}

/** Why this agent cannot start, with the fix; null if it can. */
export function agentProblem(name: string, settings: AgentSettings): string | null {
  const launch = launchOf(name, settings);
  return "problem" in launch ? launch.problem : null;
}
