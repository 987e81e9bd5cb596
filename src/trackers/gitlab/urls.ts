import type { Located } from "../adapter.js";
import { pathOn } from "../urls.js";

/** Groups nest, so a project's name has two parts or more. `/-/` ends it. */
const PATH =
  /^\/(\w[\w.-]*(?:\/[\w.][\w.-]*?)+?)(?:\.git)?(?:\/-\/(issues|work_items|merge_requests)\/(\d+)(?:\/.*)?)?\/?$/;

export function locateOn(site: string, url: URL): Located | null {
  const [, name, collection, number] = PATH.exec(pathOn(site, url) ?? "") ?? [];
  if (!name) return null;
  return { name, number: number ? Number(number) : null, ...(collection === "merge_requests" && { isPull: true }) };
}
