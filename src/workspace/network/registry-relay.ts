import type { ServerResponse } from "node:http";
import type { Dispatcher } from "undici";
import type { Registry } from "../registries/registry.js";
import { forward, isUnder, passedHeaders, refuse } from "./forward.js";
import { words } from "./words.js";

/** All that a download needs. Another header might change the method, or whom the token acts for. */
const READ_HEADERS = /^(accept|accept-encoding|user-agent|range|if-none-match|if-modified-since|cargo-protocol)$/;

/** A Python index is at `…/simple`, and its files are beside that folder. */
const rootOf = ({ kind, url }: Registry) => new URL(kind === "pip" ? url.replace(/\/\+?simple\/?$/, "/") : url);

/** The registry with the longest path that holds `url`. */
export const registryAt = (registries: Registry[], url: URL): Registry | undefined =>
  registries.toSorted((a, b) => b.url.length - a.url.length).find((registry) => isUnder(url, rootOf(registry)));

/** Answers a read of `url`, which lies under the registry's path, with the operator's token added. */
export function readFromRegistry(client: Dispatcher, registry: Registry, url: URL, response: ServerResponse): void {
  const { method = "", headers } = response.req;
  if (!["GET", "HEAD"].includes(method)) {
    refuse(response, words.onlyReads(registry.url));
    return;
  }
  const { authorization } = registry;
  const kept = Object.entries(passedHeaders(headers)).filter(([name]) => READ_HEADERS.test(name));
  void forward(client, response, {
    url,
    headers: { ...Object.fromEntries(kept), ...(authorization && { authorization }) },
    body: null,
    secrets: registry.secrets,
  });
}
