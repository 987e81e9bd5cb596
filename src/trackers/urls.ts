export const trimmed = (url: string): string => url.replace(/\/+$/, "");

/** The path of `url` below the site's root. Null if it is not on that site. */
export function pathOn(root: string | null, url: URL): string | null {
  const site = root ? URL.parse(root) : null;
  if (url.hostname.toLowerCase() !== site?.hostname) return null;
  // SSH has a port of its own, and no sub-path.
  if (!url.protocol.startsWith("http")) return url.pathname;
  const prefix = trimmed(site.pathname);
  return url.port === site.port && url.pathname.startsWith(`${prefix}/`) ? url.pathname.slice(prefix.length) : null;
}
