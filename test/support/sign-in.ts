import { readFileSync } from "node:fs";
import { createClient } from "../../src/server/client.js";
import { send } from "../server/serve.js";

export const PUBLIC_URL = "https://loop.example";

const { paths } = JSON.parse(readFileSync("schemas/openapi.json", "utf8"));

/**
 * Calls every route of the API, old and new, about one work item, with a session's cookie.
 * Gives each route's status and text, with the item's own name taken out, since the caller supplied that.
 */
export async function askEveryRoute(url, cookie, workItem) {
  const repo = workItem.split("#")[0];
  const commit = "a".repeat(40);
  const values = {
    ...{ workItem, item: workItem, repo, from: commit, to: commit, path: "README.md", after: 0, key: 1 },
    ...{ body: "the-loop do", request: "any", verdict: "approved", title: "Mine", dir: "/" },
    ...{ nodes: ["design"], toNode: "complete", reason: "Why not" },
  };
  const answers = {};
  for (const [path, methods] of Object.entries(paths)) {
    // The stream does not end, and has tests of its own.
    for (const method of path === "/stream" ? [] : Object.keys(methods)) {
      const address = `${url}/api/v1${path.replace("{ref}", encodeURIComponent(workItem))}`;
      const headers = { cookie, "content-type": "application/json" };
      const response = await (method === "get"
        ? fetch(`${address}?${new URLSearchParams(values)}`, { headers })
        : fetch(address, { method, headers, body: JSON.stringify(values) }));
      const text = (await response.text()).replaceAll(workItem, "<item>").replaceAll(repo, "<repo>");
      answers[`${method.toUpperCase()} ${path}`] = { status: response.status, text };
    }
  }
  return answers;
}

/** The steps of a sign-in through the GitHub stand-in, on a stage whose `service.publicUrl` is `PUBLIC_URL`. */
export function visitorsOf(stage) {
  /** As the proxy at `PUBLIC_URL` would pass a request on. */
  async function behindProxy(address, cookie = "", options = {}) {
    const headers = { host: "loop.example", authorization: null, cookie, ...options.headers };
    const reply = await send(stage.loop.url(), address.replace(PUBLIC_URL, ""), { ...options, headers });
    const set = reply.headers["set-cookie"]?.filter((line) => !line.includes("Max-Age=0")) ?? [];
    return {
      ...reply,
      location: reply.headers.location,
      set,
      cookie: set.map((line) => line.split(";")[0]).join("; "),
    };
  }

  async function atTheForge(login) {
    const { location, cookie } = await behindProxy("/auth/sign-in/github?page=%23/stats");
    const callback = (await fetch(`${location}&login=${login}`, { redirect: "manual" })).headers.get("location");
    return { callback, attempt: cookie };
  }

  async function signedIn(login) {
    const { callback, attempt } = await atTheForge(login);
    const { cookie } = await behindProxy(callback, attempt);
    const withCookie = (url, init) => fetch(url, { ...init, headers: { ...init.headers, cookie } });
    return { cookie, ...createClient({ url: stage.loop.url(), token: "", fetch: withCookie }) };
  }

  return { behindProxy, atTheForge, signedIn };
}
