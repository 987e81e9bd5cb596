import type { Located } from "../adapter.js";
import { pathOn } from "../urls.js";

const PATH = /^\/([\w.-]+\/[\w.-]+?)(?:\.git)?(?:\/(?:issues|pulls?)\/(\d+)(?:\/.*)?)?\/?$/;

export function locateOn(site: string | null, url: URL): Located | null {
  const [, name, number] = PATH.exec(pathOn(site, url) ?? "") ?? [];
  return name ? { name, number: number ? Number(number) : null } : null;
}
