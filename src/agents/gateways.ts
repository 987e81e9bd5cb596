import { relayAddress } from "../workspace/network/network.js";
import type { ModelRoute } from "../workspace/sandbox/spec.js";
import type { Gateway } from "./presets.js";
import { words } from "./words.js";

/** It is worth nothing outside the sandbox whose relay takes it. */
const standInFor = (variable: string) => `the-loop-stand-in-for-${variable}`;

/** `env` with the relay's address and a stand-in key for each gateway in use, and the routes that the relay needs. */
export function throughRelay(
  gateways: Gateway[],
  env: Record<string, string>,
): { env: Record<string, string>; models: ModelRoute[] } | { problem: string } {
  const inside = { ...env };
  const models: ModelRoute[] = [];
  for (const gateway of gateways) {
    const keys = gateway.keys.flatMap((name) => (env[name] ? [[standInFor(name), env[name].trim()] as const] : []));
    if (gateway.url && keys.length === 0) continue;
    const url = URL.parse(env[gateway.urlEnv] ?? gateway.url ?? "");
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
      return { problem: words.notModelAddress(gateway.urlEnv) };
    }
    for (const [name, value] of Object.entries(inside)) {
      // A key may also stand inside an agent's own settings, given as JSON in a variable.
      inside[name] = keys.reduce((text, [standIn, key]) => text.replaceAll(JSON.stringify(key), `"${standIn}"`), value);
    }
    for (const name of gateway.keys) if (env[name]) inside[name] = standInFor(name);
    inside[gateway.urlEnv] = relayAddress(url.href, models.length);
    models.push({ url: url.href, keys: new Map(keys), inAnyHeader: !gateway.url });
  }
  return { env: inside, models };
}
