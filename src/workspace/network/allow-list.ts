import ipaddr from "ipaddr.js";
import { type Endpoint, matchesHost, parseHostPattern, showEndpoint } from "../../hosts.js";
import type { RefusedHost } from "../../process/facts.js";

export const isListed = (list: string[], endpoint: Endpoint): boolean =>
  list.some((pattern) => matchesHost(pattern, endpoint));

/** Any address but a stranger's on the internet: loopback, local networks, link-local ones and this machine's own. */
function isPrivate(address: string, own: string[]): boolean {
  const parsed = ipaddr.process(address);
  return parsed.range() !== "unicast" || own.some((other) => ipaddr.process(other).toString() === parsed.toString());
}

/** The addresses that a listed name may be reached at, of those that it resolves to. `own` are this machine's. */
export const permittedAddresses = (list: string[], addresses: string[], port: number, own: string[]): string[] =>
  addresses.filter((host) => !isPrivate(host, own) || isListed(list, { host, port }));

/** `address` is the private one that a listed name resolved to. */
export function refusalOf({ host, port }: Endpoint, address = host): RefusedHost {
  const isUsual = [80, 443].includes(port) && !ipaddr.isValid(address);
  return { host, entry: isUsual ? host : showEndpoint({ host: address, port }) };
}

export const isLoopback = (host: string): boolean =>
  host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback");

/** The entries that name one port of the machine's loopback. Programs pass a proxy by for these. */
export const loopbackPorts = (list: string[]): Endpoint[] =>
  list.flatMap((pattern) => {
    const { host, port } = parseHostPattern(pattern) ?? {};
    return host && port && ipaddr.isValid(host) && isLoopback(host) ? [{ host, port }] : [];
  });
