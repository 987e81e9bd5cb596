import { KEY } from "../../source-kinds.js";
import type { Located } from "../adapter.js";

const TICKET_KEY = new RegExp(String.raw`^(${KEY.pattern})-([1-9]\d{0,8})$`);

/** Reads a key such as `SHOP-12`. */
export function readKey(key: string | null | undefined): Located | null {
  const [, name, number] = TICKET_KEY.exec(key ?? "") ?? [];
  return name ? { name, number: Number(number) } : null;
}

/** The number of the project's ticket that a key, or an address that `locate` can read, points to. */
export function numberIn(project: string, link: string, locate: (url: URL) => Located | null): number | null {
  const url = URL.parse(link);
  const found = url ? locate(url) : readKey(link);
  return found?.name === project ? found.number : null;
}
