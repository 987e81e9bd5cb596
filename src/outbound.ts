import type { Dispatcher } from "undici";
import { endpointOf, matchesHost } from "./hosts.js";

/** The operator's proxy for a request, as `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` say; null to go directly. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | null {
  const setting = (name: string) => (env[name] || env[name.toUpperCase()] || "").trim();
  const proxy = setting(url.protocol === "https:" ? "https_proxy" : "http_proxy");
  const exempt = setting("no_proxy")
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ""))
    .some((entry) => entry === "*" || [entry, `*.${entry}`].some((pattern) => matchesHost(pattern, endpointOf(url))));
  if (!proxy || exempt) return null;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An HTTP client that sends each request through the operator's proxy for it, if there is one. */
export async function createDispatcher(env: NodeJS.ProcessEnv): Promise<Dispatcher> {
  const { Agent, Pool, ProxyAgent } = (await import("undici")).default;
  return new Agent({
    factory(origin, options) {
      const uri = proxyFor(new URL(origin), env);
      return uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Pool(origin, options);
    },
  });
}

/** Makes this process's `fetch` use the operator's proxy, which Node does not do by itself. */
export async function sendFetchThroughProxy(env: NodeJS.ProcessEnv): Promise<void> {
  const { setGlobalDispatcher } = (await import("undici")).default;
  setGlobalDispatcher(await createDispatcher(env));
}
