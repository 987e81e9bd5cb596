import { agentOf } from "../../agents/definition.js";
import { agentsInUse, type OperatorConfig } from "../../config/operator.js";
import { hostsOf, registryKindsOf } from "../../config/suites/hosts.js";
import type { Suite } from "../../config/suites/suite.js";
import { isListed } from "../../workspace/network/allow-list.js";
import { type OwnRegistry, ownRegistries } from "../../workspace/registries/own-settings.js";
import { isSameUrl, type RegistryEntry } from "../../workspace/registries/registry.js";
import { isRestricted } from "../../workspace/sandbox/spec.js";
import type { Ask } from "./ask.js";
import { type Check, check } from "./checks.js";
import { words } from "./network-words.js";

/** The hosts that these suites install from, and that the sandbox may not reach yet. */
export function missingHosts({ sandbox }: OperatorConfig, suites: Suite[]): string[] {
  if (!isRestricted(sandbox) && sandbox.kind !== "srt") return [];
  return hostsOf(suites).filter((host) => !isListed(sandbox.allowedDomains, { host, port: 443 }));
}

/** The operator's own registries that these suites could use, and that the config lacks. */
function missingRegistries({ sandbox }: OperatorConfig, root: string, suites: Suite[]): OwnRegistry[] {
  if (sandbox.kind === "none") return [];
  const isListedAlready = (own: OwnRegistry) =>
    sandbox.registries.some(({ kind, url, name }) => kind === own.kind && name === own.name && isSameUrl(url, own.url));
  const kinds = registryKindsOf(suites);
  return ownRegistries(process.env, root).filter((own) => kinds.includes(own.kind) && !isListedAlready(own));
}

const entryOf = ({ kind, url, name }: OwnRegistry): RegistryEntry => ({ kind, url, ...(name && { name }) });

/** The entries that the operator wants added. On an open network none is offered, since few installs would get its token. */
export async function chooseRegistries(config: OperatorConfig, root: string, suites: Suite[], ask: Ask) {
  const chosen: RegistryEntry[] = [];
  for (const own of isRestricted(config.sandbox) ? missingRegistries(config, root, suites) : []) {
    const must = { match: /^(y|yes|n|no)$/i, otherwise: words.yesOrNo };
    const answer = await ask({ message: words.askRegistry(own), guess: "yes", must });
    if (/^y/i.test(answer ?? "")) chosen.push(entryOf(own));
  }
  return chosen;
}

/** What the config lets out of the sandbox, whatever the repository. */
export function networkChecks(config: OperatorConfig): Check[] {
  const { sandbox, agents } = config;
  if (sandbox.kind === "none") return [];
  const restricted = isRestricted(sandbox);
  const withoutRelay = agentsInUse(config).filter((name) =>
    agentOf(name, agents.define).gateways.every(
      ({ url, urlEnv, keys }) => !(url ? keys : [urlEnv]).some((one) => process.env[one]),
    ),
  );
  const hasOtherKeys = (name: string) => Boolean(agentOf(name, agents.define).definition?.passEnv?.length);
  const own = () => {
    if (sandbox.kind === "srt") return check("network", "warn", words.srt);
    return restricted
      ? check("network", "ok", words.restricted(sandbox.allowedDomains))
      : check("network", "warn", words.open);
  };
  return [
    own(),
    ...(restricted ? withoutRelay.filter(hasOtherKeys) : []).map((name) =>
      check("network", "warn", words.noGateway(name)),
    ),
    ...sandbox.registries.flatMap(({ url, tokenEnv }) => {
      if (tokenEnv && !process.env[tokenEnv]) return [check("registry", "fail", words.noToken(tokenEnv, url))];
      return restricted ? [] : [check("registry", "warn", words.baseOnly(url))];
    }),
  ];
}

/** What an install in this repository would need and not get. */
export function installChecks(config: OperatorConfig, root: string, suites: Suite[]): Check[] {
  const hosts = missingHosts(config, suites);
  const needsRestricted = config.sandbox.kind === "bubblewrap" && !isRestricted(config.sandbox);
  return [
    ...(hosts.length ? [check("network", "warn", words.missingHosts(hosts))] : []),
    ...missingRegistries(config, root, suites).map((own) =>
      check("registry", "warn", words.missingRegistry(own, entryOf(own), needsRestricted ? hostsOf(suites) : null)),
    ),
  ];
}
