import type { lookup as Lookup } from "node:dns";
import { lookup } from "node:dns/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { Server as ProxyChain, type PrepareRequestFunctionResult as Route } from "proxy-chain";
import type { Dispatcher } from "undici";
import { type Endpoint, endpointOf, showEndpoint } from "../../hosts.js";
import { proxyFor } from "../../outbound.js";
import type { RefusedHost } from "../../process/facts.js";
import type { Registry } from "../registries/registry.js";
import { isListed, permittedAddresses, refusalOf } from "./allow-list.js";
import { forward, hasBody, passedHeaders, refuse } from "./forward.js";
import { readFromRegistry, registryAt } from "./registry-relay.js";
import { words } from "./words.js";

export interface ProxySettings {
  allowedDomains: string[];
  registries: Registry[];
  /** The operator's, which may name a proxy to go through. */
  env: NodeJS.ProcessEnv;
  client: Dispatcher;
  /** For the registries that are reached over TLS. */
  certificate: { key: string; cert: string } | null;
}

type Decision = { route: Route } | { status: number; message: string };

const ownAddresses = () =>
  Object.values(networkInterfaces()).flatMap((found) => found?.map(({ address }) => address) ?? []);

/** The connection goes to the addresses that were judged. A second lookup could give others. */
function answerWith(addresses: string[]): typeof Lookup {
  const all = addresses.map((address) => ({ address, family: isIP(address) }));
  const pinned: LookupFunction = (_name, options, done) =>
    process.nextTick(done, null, options.all ? all : all[0]?.address, all[0]?.family);
  return pinned as typeof Lookup;
}

/** One sandbox's way out: an HTTP proxy to the allowed hosts, which stands in for the private registries. */
export function createProxy(settings: ProxySettings, onRefused: (refused: RefusedHost) => void) {
  const { allowedDomains, registries, env, client, certificate } = settings;
  const routes = new WeakMap<IncomingMessage, Route>();
  const chain = new ProxyChain({ prepareRequestFunction: ({ request }) => routes.get(request) });

  function refusal(endpoint: Endpoint, address?: string) {
    const refused = refusalOf(endpoint, address);
    onRefused(refused);
    return { status: 403, message: words.refused(refused) };
  }

  async function decide(url: URL): Promise<Decision> {
    const endpoint = endpointOf(url);
    // A name that is not listed is not looked up either, since a lookup can carry data too.
    if (!isListed(allowedDomains, endpoint)) return refusal(endpoint);
    const found = (await lookup(endpoint.host, { all: true }).catch(() => [])).map(({ address }) => address);
    const permitted = permittedAddresses(allowedDomains, found, endpoint.port, ownAddresses());
    if (found.length > 0 && permitted.length === 0)
      return refusal(endpoint, found.find((one) => isIP(one) === 4) ?? found[0]);
    // Behind a proxy, outside names often resolve only there.
    const upstreamProxyUrl = proxyFor(url, env);
    if (upstreamProxyUrl) return { route: { upstreamProxyUrl } };
    if (found.length === 0) return { status: 502, message: words.unreachable(endpoint.host, words.noSuchName) };
    return { route: { dnsLookup: answerWith(permitted) } };
  }

  /** A request to a registry's host. Outside the registry's path it is like any other, and gets no token. */
  function atRegistryHost(url: URL | null, response: ServerResponse): void {
    const { req: request } = response;
    const registry = url && registryAt(registries, url);
    if (!url) refuse(response, words.notAddress, 400);
    else if (registry) readFromRegistry(client, registry, url, response);
    else if (!isListed(allowedDomains, endpointOf(url))) refuse(response, refusal(endpointOf(url)).message);
    else {
      const body = hasBody(request) ? request : null;
      void forward(client, response, { url, headers: passedHeaders(request.headers), body, secrets: [] });
    }
  }

  const registryServers = new Map<string, Server>();
  for (const { url } of registries) {
    const { origin, protocol } = new URL(url);
    const server = protocol === "https:" && certificate ? createTlsServer(certificate) : createServer();
    server.on("request", ({ url: path }: IncomingMessage, response: ServerResponse) =>
      atRegistryHost(path?.startsWith("/") ? URL.parse(origin + path) : null, response),
    );
    registryServers.set(showEndpoint(endpointOf(new URL(url))), server);
  }

  async function onRequest(request: IncomingMessage, response: ServerResponse) {
    const url = URL.parse(request.url ?? "");
    if (url?.protocol !== "http:") return refuse(response, words.notAddress, 400);
    if (registries.some((registry) => new URL(registry.url).origin === url.origin))
      return atRegistryHost(url, response);
    const decision = await decide(url);
    if (!("route" in decision)) return refuse(response, decision.message, decision.status);
    routes.set(request, decision.route);
    await chain.onRequest(request, response);
  }

  async function onConnect(request: IncomingMessage, socket: Socket, head: Buffer) {
    const url = URL.parse(`https://${request.url}`);
    const target = url && showEndpoint(endpointOf(url));
    if (!target) return socket.end(`HTTP/1.1 400 ${words.notAddress}\r\n\r\n`);
    const customConnectServer = registryServers.get(target);
    const decision = customConnectServer ? { route: { customConnectServer } } : await decide(url);
    // Clients show a refused tunnel's status line at most, and never its body.
    if (!("route" in decision)) return socket.end(`HTTP/1.1 ${decision.status} ${decision.message}\r\n\r\n`);
    // The library connects to what this says, so it must say exactly what was judged.
    request.url = target;
    routes.set(request, decision.route);
    return chain.onConnect(request, socket, head);
  }

  return { server: createServer(onRequest).on("connect", onConnect), registryServers };
}
