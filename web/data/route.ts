import { store, useStore } from "./store.js";

export interface Filters {
  search: string;
  /** A status, or `needs-me`. */
  status: string;
  repo: string;
  offset: number;
}

export type Route =
  | ({ page: "list" } & Filters)
  | { page: "item"; ref: string }
  | { page: "stats"; days: number; repo: string }
  | { page: "loops"; name: string }
  | { page: "health" }
  | { page: "new" };

function read(): Route {
  const [, path, query] = /^#\/(\w*)\??(.*)$/.exec(location.hash) ?? [];
  const params = new URLSearchParams(query);
  const text = (name: string) => params.get(name) ?? "";
  const whole = (name: string) => Math.max(0, Number.parseInt(text(name), 10) || 0);
  if (path === "health" || path === "new") return { page: path };
  if (path === "item") return { page: path, ref: text("ref") };
  if (path === "stats") return { page: path, days: whole("days") || 30, repo: text("repo") };
  if (path === "loops") return { page: path, name: text("name") };
  return { page: "list", search: text("search"), status: text("status"), repo: text("repo"), offset: whole("offset") };
}

/** Names this entry of the browser's history, so that going back to it can be told from a new visit. */
function visitId(): number {
  if (!history.state) history.replaceState({ visit: Math.random() }, "");
  return history.state.visit;
}

const current = () => ({ route: read(), visit: visitId() });
const address = store(current());
addEventListener("hashchange", () => address.set(current()));

export const useAddress = () => useStore(address);

export function link(page: string, values: object = {}) {
  const set = Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return set.length ? `#/${page}?${new URLSearchParams(set)}` : `#/${page}`;
}

export const itemLink = (ref: string) => link("item", { ref });
export const listLink = (filters: Partial<Filters>) => link("", filters);

/** Changes the address without adding to the history, at once, so that a controlled input keeps its caret. */
export function replaceRoute(to: string) {
  history.replaceState(history.state, "", to);
  address.set(current());
}
