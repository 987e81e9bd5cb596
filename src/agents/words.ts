import type { RefusedHost } from "../process/facts.js";
import { words as networkWords } from "../workspace/network/words.js";
import { keyNamesOf, type Preset } from "./presets.js";

const either = (names: string[]) => new Intl.ListFormat("en", { type: "disjunction" }).format(names);
const minutes = (count: number) => `${count} minute${count === 1 ? "" : "s"}`;
const quoting = (lead: string, text: string) => (text.trim() ? `\n\n${lead}\n${text.trim()}` : "");

export const words = {
  refusedHosts: (hosts: RefusedHost[]) =>
    hosts.length > 0 ? `\n\n## Refused in your last turn\n${hosts.map(networkWords.refused).join("\n")}\n` : "",
  unknownAgent: (name: string, known: string[]) =>
    `There is no agent called "${name}". Choose ${either(known)}, or add it under agents.define in the config.`,
  noCommand: (name: string) => `agents.define.${name} does not say what to run. Give it a preset or a command.`,
  notInstalled: (name: string, program: string, preset: Preset | undefined) =>
    preset
      ? `${preset.title} is not installed: ${program} is not on the PATH. Install it with: ${preset.install}`
      : `The program ${program} was not found. Install it, or correct agents.define.${name}.command in the config.`,
  noKey: (name: string, preset: Preset) =>
    `${preset.title} has no model key, and cannot see your own login from inside the sandbox. ` +
    `Set ${either(keyNamesOf(preset.gateways))} where the-loop is started. ` +
    `If your provider uses other variables, list them in agents.define.${name}.passEnv.`,
  gatewayUnset: (name: string, variable: string) =>
    `${variable} is not set. Set it where the-loop is started, or correct agents.define.${name}.gateway.`,
  notModelAddress: (variable: string) =>
    `${variable} must hold the model's address, beginning with https:// or http://, with no login or query in it.`,
  noMcpProgram: (name: string, server: string, program: string) =>
    `The program ${program} was not found. Install it, or correct the entry ${server} in agents.define.${name}.mcpServers.`,
  noMcpTransport: (name: string, server: { name: string; type: string }) =>
    `The agent ${name} cannot reach an MCP server by ${server.type}. Give the entry ${server.name} in agents.define.${name}.mcpServers a command, or remove it.`,
  notJson: (variable: string) => `The variable ${variable} does not hold a JSON object. Correct it or unset it.`,
  login: (name: string, keyNames: string[], sandboxed: boolean, said: string) =>
    `The agent ${name} is not logged in, or its key was refused. ` +
    (sandboxed ? "Put" : "Log in with the agent's own command, or put") +
    ` a valid key in ${keyNames.length ? either(keyNames) : `a variable listed in agents.define.${name}.passEnv`}` +
    ` and restart the-loop.${quoting("It said:", said)}`,
  usageLimit: (name: string, said: string) =>
    `The agent ${name} has reached a usage limit.${quoting("It said:", said)}`,
  noBalance: (name: string, said: string) =>
    `The account behind the agent ${name} has no credit left, or may not spend any. Add to its balance or raise its limit.` +
    quoting("It said:", said),
  outage: (name: string, said: string) =>
    `The model's provider is not serving the agent ${name}.${quoting("It said:", said)}`,
  failed: (name: string, said: string) => `The agent ${name} failed.${quoting("It said:", said)}`,
  noSuchModel: (name: string, model: string, said: string) =>
    `The agent ${name} would not use the model "${model}". Correct or remove agents.define.${name}.model.` +
    quoting("It said:", said),
  otherProtocol: (name: string, version: unknown) =>
    `The agent ${name} speaks version ${version} of the Agent Client Protocol. Install a release that speaks version 1.`,
  exited: (code: number | null, output: string) =>
    `The agent ${code === null ? "was killed" : `exited with code ${code}`} before its turn was over.` +
    quoting("The end of its output:", output),
  garbage: (output: string) =>
    "The agent keeps printing something other than the Agent Client Protocol. Check that its command starts it in ACP mode." +
    quoting("The end of its output:", output),
  longLine: (megabytes: number) => `The agent was stopped for printing a line of more than ${megabytes} MB.`,
  endless:
    "The agent was stopped because its output would not end. Its transcript (the-loop logs) shows what it repeated.",
  silence: (count: number, output: string) =>
    `The agent was stopped after ${minutes(count)} of silence. If its work needs longer pauses, raise limits.idleMinutes.` +
    quoting("The end of its output:", output),
  overrun: (count: number) =>
    `The agent was stopped after working for ${minutes(count)}. Split the task, or raise limits.turnMinutes.`,
  refusal: (said: string) =>
    `The agent refused the task. Reword the ticket, or try another agent.${quoting("It said:", said)}`,
  tokens: "The agent ran out of tokens or model requests before it finished. Ask for a smaller step.",
  unfinished: (reason: string) => `The agent broke off its turn (${reason}).`,
  noReport: "The agent ended its turn without a report. Its transcript (the-loop logs) shows how far it got.",
  notRestricted:
    "Anyone may have written this ticket, so an agent works on it only with sandbox.network: restricted in the operator's config.",
  stopped: "The turn was stopped.",
  notRun: (cause: string) => `The turn could not be run: ${cause}`,
  notLoaded: (said: string) =>
    `The earlier conversation could not be loaded, so a new one begins.${quoting("Cause:", said)}`,
  cannotLoad: "This agent does not keep conversations.",
  permission: (title: string, allowed: boolean) => `${allowed ? "Allowed" : "Refused"}: ${title}`,
  untitledTool: "an unnamed action",
  cut: "\n\n[…]\n\n",
  dropped: "Older entries were dropped to keep this transcript small.",
};
