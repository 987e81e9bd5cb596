import ipaddr from "ipaddr.js";

/** Where a connection goes. `host` is a name in lower case, or an address without brackets. */
export interface Endpoint {
  host: string;
  port: number;
}

export const endpointOf = (url: URL): Endpoint => ({
  host: url.hostname.replace(/^\[|\]$|\.$/g, ""),
  port: Number(url.port) || (url.protocol === "https:" ? 443 : 80),
});

export const showEndpoint = ({ host, port }: Endpoint): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;

const NAME = /^(\*\.)?[\w-]+(\.[\w-]+)*$/;

/**
 * Reads `example.com`, `*.example.com` (its subdomains), an address or a range such as `10.0.0.0/8`. Each may end in
 * `:port`, before which an IPv6 address needs brackets. Null for anything else.
 */
export function parseHostPattern(pattern: string): { host: string; port: number | null } | null {
  const [, written = pattern, port] = /^(\[.*\]|[^:]*):(\d{1,5})$/.exec(pattern) ?? [];
  const host = written.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  const isValid = NAME.test(host) || ipaddr.isValid(host) || ipaddr.isValidCIDR(host);
  return isValid ? { host, port: port ? Number(port) : null } : null;
}

export function matchesHost(pattern: string, { host, port }: Endpoint): boolean {
  const wanted = parseHostPattern(pattern);
  if (!wanted || (wanted.port ?? port) !== port) return false;
  if (!ipaddr.isValid(host))
    return wanted.host.startsWith("*.") ? host.endsWith(wanted.host.slice(1)) : host === wanted.host;
  const address = ipaddr.process(host);
  if (ipaddr.isValid(wanted.host)) return ipaddr.process(wanted.host).toString() === address.toString();
  const range = ipaddr.isValidCIDR(wanted.host) ? ipaddr.parseCIDR(wanted.host) : null;
  return range?.[0].kind() === address.kind() && address.match(range);
}
