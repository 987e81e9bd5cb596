import type { Repository } from "../forge/repository.js";
import { tolerate } from "../http/failures.js";
import { words } from "./words.js";

type Permission = keyof typeof words.lacks;

const levels: Record<Permission, "read" | "write"> = {
  contents: "write",
  issues: "write",
  pull_requests: "write",
  checks: "read",
  statuses: "read",
  actions: "read",
};
const permissions = Object.keys(levels) as Permission[];

export const appLacks = (granted: Record<string, string>): string[] =>
  permissions.filter((name) => ![levels[name], "write"].includes(granted[name] ?? "")).map((name) => words.lacks[name]);

/** A token does not list its permissions, so each is tried with a read. One that may read but not write passes. */
export async function tokenLacks(repo: Repository, branch: string): Promise<string[]> {
  const commit = `/commits/${encodeURIComponent(branch)}`;
  const probes: Record<Permission, string> = {
    contents: "/commits",
    issues: "/issues",
    pull_requests: "/pulls",
    checks: `${commit}/check-runs`,
    statuses: `${commit}/status`,
    actions: "/actions/runs",
  };
  const lacks = [];
  for (const name of permissions) {
    // Anything but a 403 is about the repository, which may be empty or have that feature off.
    const read = repo.http.send("GET", repo.path(`${probes[name]}?per_page=1`)).catch(tolerate(404, 409, 410, 422));
    if (!(await read.then(() => true, tolerate(403)))) lacks.push(words.lacks[name]);
  }
  return lacks;
}
