import { type Gateway, type PresetName, presetNames, presets } from "./presets.js";

type Pairs = Record<string, string> | { name: string; value: string }[];

/** It has a `command` or a `url`. */
export interface McpServerEntry {
  name: string;
  command?: string;
  args?: string[];
  env?: Pairs;
  type?: "stdio" | "http" | "sse";
  url?: string;
  headers?: Pairs;
}

/** An entry of `agents.define`. */
export interface AgentDefinition {
  preset?: PresetName;
  model?: string;
  command?: string[];
  passEnv?: string[];
  gateway?: { urlEnv: string; keyEnv?: string };
  mcpServers?: McpServerEntry[];
}

/** Every name that a config or a loop may give an agent by. */
export const agentNames = (define: Record<string, AgentDefinition>): string[] => [
  ...new Set([...presetNames, ...Object.keys(define)]),
];

/** The named agent's entry and preset, if it has them, and the providers whose address and key it is told of. */
export function agentOf(name: string, define: Record<string, AgentDefinition>) {
  const definition = Object.hasOwn(define, name) ? define[name] : undefined;
  const presetName = definition?.preset ?? (definition?.command ? undefined : presetNames.find((one) => one === name));
  const preset = presetName && presets[presetName];
  const { urlEnv, keyEnv } = definition?.gateway ?? {};
  const own = urlEnv ? [{ urlEnv, keys: keyEnv ? [keyEnv] : [] }] : [];
  const gateways: Gateway[] = [...(preset?.gateways ?? []).filter((one) => one.urlEnv !== urlEnv), ...own];
  return { definition, preset, gateways };
}
