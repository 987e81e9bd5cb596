import { createServer, type ServerResponse } from "node:http";
import { connect, type Server, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { messageOf } from "../../errors.js";
import { type Endpoint, endpointOf, showEndpoint } from "../../hosts.js";
import { createDispatcher } from "../../outbound.js";
import type { RefusedHost } from "../../process/facts.js";
import type { Started } from "../sandbox/process-tree.js";
import type { SandboxNetwork, SandboxSettings, SandboxSpec } from "../sandbox/spec.js";
import { isLoopback, loopbackPorts } from "./allow-list.js";
import { createModelRelay } from "./model-relay.js";
import { receivePorts, startCommand, withPorts } from "./ports.js";
import { words } from "./words.js";

const HOST = "127.0.0.1";
/** In each sandbox's own network. The ports after it are the models'. */
const PROXY_PORT = 31_280;
const TRUSTED_FILE = "/tmp/.the-loop-certificates.pem";
/** Each costs the daemon two descriptors, which all items share. */
const MOST_CONNECTIONS = 512;
const MOST_REFUSED_HOSTS = 20;
const ENDLESS_REFUSALS = 200;

/** The address that an agent is given in place of `url`, the address of its model at this index of `spec.models`. */
export const relayAddress = (url: string, index: number): string =>
  `http://${HOST}:${PROXY_PORT + 1 + index}${new URL(url).pathname.replace(/\/$/, "")}`;

const each = (names: string[], value: string) => Object.fromEntries(names.map((name) => [name, value]));

function proxyEnv(given: Record<string, string>): Record<string, string> {
  const java = ["http", "https"].map((scheme) => `-D${scheme}.proxyHost=${HOST} -D${scheme}.proxyPort=${PROXY_PORT}`);
  const withJava = (name: string) =>
    [given[name] ?? "", ...java, "-Daether.connector.http.useSystemProperties=true"].join(" ").trim();
  return {
    ...each(["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"], `http://${HOST}:${PROXY_PORT}`),
    ...each(["YARN_HTTPS_PROXY", "YARN_HTTP_PROXY"], `http://${HOST}:${PROXY_PORT}`),
    ...each(["NO_PROXY", "no_proxy"], "localhost,127.0.0.1,::1"),
    ...each(["ALL_PROXY", "all_proxy"], ""),
    // Java reads none of the above.
    MAVEN_OPTS: withJava("MAVEN_OPTS"),
    GRADLE_OPTS: withJava("GRADLE_OPTS"),
  };
}

const TRUST_ENV = each(
  `NODE_EXTRA_CA_CERTS SSL_CERT_FILE REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT CARGO_HTTP_CAINFO
  GIT_SSL_CAINFO`.split(/\s+/),
  TRUSTED_FILE,
);

function pipeTo(endpoint: Endpoint, inside: Socket): void {
  pipeline(inside, connect({ ...endpoint, allowHalfOpen: true }), inside, () => {});
}

/** Gives each sandbox a network of its own, whose only ways out are ports that this process answers. */
export function createNetworks({ allowedDomains, registries = [], passEnv }: SandboxSettings, env: NodeJS.ProcessEnv) {
  const passed = Object.fromEntries(passEnv.map((name) => [name, env[name] ?? ""]));
  const urls = registries.map(({ url }) => new URL(url));
  const tlsHosts = urls.filter(({ protocol }) => protocol === "https:").map((url) => endpointOf(url).host);
  // These also appear on the sandbox's own loopback, since programs go there without asking a proxy.
  const local = [...urls.map(endpointOf).filter(({ host }) => isLoopback(host)), ...loopbackPorts(allowedDomains)];
  const inside = ({ host, port }: Endpoint) => ({ host: host === "localhost" ? HOST : host, port });

  // The libraries are loaded on first use, so that an idle daemon and the other commands do without them.
  const load = async () => ({
    ...(await import("./proxy.js")),
    client: await createDispatcher(env),
    certificate: tlsHosts.length ? await (await import("./certificate.js")).createCertificate(tlsHosts, env) : null,
  });
  let loaded: ReturnType<typeof load> | undefined;

  function serve({ child, exited }: Started, { models = [] }: SandboxSpec): SandboxNetwork {
    const refused = new Map<string, RefusedHost>();
    const modelCalls = new Set<ServerResponse>();
    const open = new Set<Server | Socket>();
    let isRelayOpen = true;
    let refusals = 0;
    let onEndless = () => {};
    const keepsTrying = new Promise<void>((resolve) => {
      onEndless = resolve;
    });
    let handlers: ((socket: Socket) => void)[] = [];

    function accept(server: Server, index: number) {
      open.add(server);
      server.maxConnections = MOST_CONNECTIONS;
      server.on("error", () => {});
      server.on("connection", (socket) => {
        open.add(socket.setNoDelay());
        socket.allowHalfOpen = true;
        socket.on("error", () => {}).on("close", () => open.delete(socket));
        handlers[index]?.(socket);
      });
      if (child.exitCode !== null || child.signalCode !== null) server.close();
    }

    async function connectPorts(): Promise<Record<string, string>> {
      loaded ??= load();
      const count = 1 + models.length + local.length;
      const [{ createProxy, client, certificate }] = await Promise.all([loaded, receivePorts(child, count, accept)]);
      const proxy = createProxy({ allowedDomains, registries, env, client, certificate }, (one) => {
        if (refused.size < MOST_REFUSED_HOSTS) refused.set(one.entry, one);
        if (++refusals === ENDLESS_REFUSALS) onEndless();
      });
      const relays = models.map((route) =>
        createServer(createModelRelay(route, client, () => isRelayOpen)).on("request", (_, response) => {
          modelCalls.add(response.on("close", () => modelCalls.delete(response)));
        }),
      );
      const handTo = (server: Server) => (socket: Socket) => void server.emit("connection", socket);
      handlers = [
        ...[proxy.server, ...relays].map(handTo),
        ...local.map((endpoint) => {
          const registry = proxy.registryServers.get(showEndpoint(endpoint));
          return registry ? handTo(registry) : (socket: Socket) => pipeTo(endpoint, socket);
        }),
      ];
      return certificate ? { [TRUSTED_FILE]: certificate.trusted } : {};
    }

    connectPorts().then(
      (files) => startCommand(child, { files }),
      (error) => startCommand(child, { files: {}, problem: words.notStarted(messageOf(error)) }),
    );
    void exited.then(() => {
      for (const one of open) "destroy" in one ? one.destroy() : one.close();
    });
    return {
      keepsTrying,
      takeRefused() {
        const all = [...refused.values()];
        refused.clear();
        return all;
      },
      setRelayOpen(isOpen) {
        isRelayOpen = isOpen;
        if (!isOpen) for (const call of modelCalls) call.destroy();
      },
    };
  }

  /** `spec`, with the step that opens its ports and the variables that point at them. Once started, it needs `serve`. */
  function prepare(spec: SandboxSpec): SandboxSpec {
    const own = [null, ...(spec.models ?? [])].map((_, index) => ({ host: HOST, port: PROXY_PORT + index }));
    return {
      ...spec,
      command: withPorts(spec.command, [...own, ...local.map(inside)]),
      env: { ...spec.env, ...proxyEnv({ ...passed, ...spec.env }), ...(tlsHosts.length > 0 && TRUST_ENV) },
    };
  }

  return { prepare, serve };
}
