import { logins, writers } from "../forge/harness.js";
import { needWrite, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { appLogin } from "./world.js";

const granted = {
  contents: "write",
  issues: "write",
  pull_requests: "write",
  checks: "read",
  statuses: "read",
  actions: "read",
};

export const repoRoutes = [
  route("get", "/user", ({ login }) =>
    login === appLogin ? refuse(403, "Resource not accessible by integration") : { login },
  ),
  route("post", "/orgs/{org}/repos", ({ world, params, body }) =>
    shapes.repository(world, world.addRepo(`${params.org}/${body.name}`, body.default_branch)),
  ),
  route("get", "/orgs/{org}/teams/{team_slug}/members", ({ params, page }) => {
    if (`${params.org}/${params.team_slug}` !== "acme/writers") refuse(404, "Not Found");
    return page(writers).map((login) => ({ id: logins.indexOf(login) + 1, login }));
  }),
  route("get", "/repos/{owner}/{repo}", ({ world, repo, login }) => ({
    ...shapes.repository(world, repo),
    // An installation is no collaborator, whatever it may do.
    permissions: { pull: login !== appLogin, push: login !== appLogin && world.mayWrite(login, repo) },
  })),
  route("patch", "/repos/{owner}/{repo}", (call) => {
    const { world, repo, params, body } = call;
    needWrite(call);
    if (body.name) {
      repo.formerNames.push(repo.name);
      repo.name = `${params.owner}/${body.name}`;
    }
    repo.defaultBranch = body.default_branch ?? repo.defaultBranch;
    world.git(repo, "symbolic-ref", "HEAD", `refs/heads/${repo.defaultBranch}`);
    return shapes.repository(world, repo);
  }),
  route("get", "/repos/{owner}/{repo}/collaborators/{username}/permission", ({ repo, params }) => ({
    permission: (repo.readers?.includes(params.username) ?? true) ? "read" : "none",
  })),
  route("post", "/repos/{owner}/{repo}/forks", ({ world, repo, login, params }) =>
    shapes.repository(world, world.addRepo(`${login}/${params.repo}`, repo.defaultBranch, repo)),
  ),
  route("post", "/repos/{owner}/{repo}/hooks", ({ repo, body }) => ({ id: repo.hooks.push(body.config) })),
  route("get", "/repos/{owner}/{repo}/contents/{path}", ({ world, repo, params }) => {
    const name = `${repo.defaultBranch}:${params.path}`;
    try {
      return {
        type: "file" as const,
        encoding: "base64",
        content: Buffer.from(world.git(repo, "show", name)).toString("base64"),
      };
    } catch {
      return refuse(404, "Not Found");
    }
  }),
  // Only the newest commit is listed.
  route("get", "/repos/{owner}/{repo}/commits", ({ repo }) => [
    { sha: repo.branches.get(repo.defaultBranch) ?? refuse(409, "Git Repository is empty.") },
  ]),
];

/** These take the App's own signed token, and no other. */
export const appRoutes = [
  route("get", "/app", ({ world }) => ({ id: world.app.id, slug: appLogin.replace("[bot]", "") })),
  route("get", "/repos/{owner}/{repo}/installation", () => ({ id: 1 })),
  route("post", "/app/installations/{installation_id}/access_tokens", ({ world }) => {
    const token = `installation-token-${world.nextId()}`;
    const expiresAt = world.now() + world.app.tokenSeconds * 1000;
    world.tokens.set(token, { login: appLogin, expiresAt });
    const permissions = Object.fromEntries(Object.entries(granted).filter(([name]) => !world.denied.has(name)));
    return { token, expires_at: world.stamp(expiresAt), permissions };
  }),
];
