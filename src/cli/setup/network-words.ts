import { stringify } from "yaml";
import type { OwnRegistry } from "../../workspace/registries/own-settings.js";
import type { RegistryEntry } from "../../workspace/registries/registry.js";

const inLine = (value: unknown) =>
  stringify(value, { collectionStyle: "flow", flowCollectionPadding: false, lineWidth: 0 }).trim();

/** What `init` and `doctor` say of the sandbox's network. */
export const words = {
  restricted: (hosts: string[]) => `restricted to the model${hosts.length ? ` and ${hosts.join(", ")}` : ""}`,
  open: "The network is open, so an agent can send away its model key and your code. Set `sandbox.network: restricted`, then run `the-loop init` in each repository to allow the hosts that it installs from.",
  srt: "srt reaches only sandbox.allowedDomains, which must list the model's host too. The agent can read its model key, so give it one with a spending limit.",
  noGateway: (agent: string) =>
    `The agent ${agent} can read the key that passEnv gives it, and reaches its model only if sandbox.allowedDomains lists that host. To keep the key outside, name its variables in agents.define.${agent}.gateway: {urlEnv: …, keyEnv: …}.`,
  missingHosts: (hosts: string[]) =>
    `This repository installs from ${hosts.join(", ")}, which the sandbox may not reach. Add that to sandbox.allowedDomains, or run \`the-loop init\` here.`,
  askRegistry: ({ url, source }: OwnRegistry) =>
    `${source} names the registry ${url}. May agents and tests read packages from it? Its token stays outside the sandbox.`,
  yesOrNo: "Answer yes or no.",
  /** `hosts` is given when the network is still open. */
  missingRegistry: ({ url, source }: OwnRegistry, entry: RegistryEntry, hosts: string[] | null) =>
    [
      `${source} names the registry ${url}, and the sandbox sees none of your settings. To install from it, with its token kept outside, add this to your config:`,
      "sandbox:",
      ...(hosts ? ["  network: restricted", `  allowedDomains: ${inLine(hosts)}`] : []),
      `  registries: ${inLine([entry])}`,
    ].join("\n"),
  noToken: (variable: string, url: string) =>
    `${variable}, the token for ${url}, is not set. Set it where the-loop is started, or change sandbox.registries.`,
  baseOnly: (url: string) =>
    `Only a set-up of the base branch gets the token for ${url}, so a branch cannot install from it. With bubblewrap and \`sandbox.network: restricted\` every install can.`,
};
