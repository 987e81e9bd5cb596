import { asciiJson } from "../../../src/trackers/http/http.js";

/** Marks the harness's own requests, which the stand-in keeps out of its log, quota and faults. */
export const harnessHeader = "x-harness";

/** A forge's REST API as one user. A failure throws an error that has its `status`. */
export function client(api, authorization) {
  async function call(method, path, body?) {
    const response = await fetch(api + path, {
      method,
      body: body && asciiJson(body),
      headers: { authorization, "content-type": "application/json", [harnessHeader]: "1" },
    });
    const text = await response.text();
    const { status } = response;
    if (!response.ok) throw Object.assign(new Error(`${method} ${path} answered ${status}: ${text}`), { status });
    return text ? JSON.parse(text) : null;
  }

  /** Some of Gitea's lists ignore `page`, so the end is a page that brings nothing new. */
  async function list(path, query = "") {
    const entries = new Map();
    for (let page = 1; ; page++) {
      const known = entries.size;
      for (const entry of await call("GET", `${path}?per_page=50&limit=50&page=${page}&${query}`)) {
        entries.set(entry.id, entry);
      }
      if (entries.size === known || entries.size < 50) return [...entries.values()].sort((a, b) => a.id - b.id);
    }
  }
  return { call, list };
}
