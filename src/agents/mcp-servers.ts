import type { McpServer } from "@agentclientprotocol/sdk";
import type { Sandbox } from "../workspace/sandbox.js";
import type { McpServerEntry } from "./definition.js";
import { words } from "./words.js";

const listOf = (pairs: McpServerEntry["env"] = []) =>
  Array.isArray(pairs) ? pairs : Object.entries(pairs).map(([name, value]) => ({ name, value }));

/** The entries as ACP spells them, which wants each program's whole path. */
export function mcpServersOf(
  agent: string,
  entries: McpServerEntry[],
  sandbox: Sandbox,
): McpServer[] | { problem: string } {
  const servers: McpServer[] = [];
  for (const { name, command = "", args = [], env, type, url, headers } of entries) {
    const path = url ? null : sandbox.which(command);
    if (url) servers.push({ type: type === "sse" ? "sse" : "http", name, url, headers: listOf(headers) });
    else if (path) servers.push({ name, command: path, args, env: listOf(env) });
    else return { problem: words.noMcpProgram(agent, name, command) };
  }
  return servers;
}
