import { readFileSync } from "node:fs";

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
