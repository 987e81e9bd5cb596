import { createHash } from "node:crypto";
import { signedByApp } from "./auth.js";
import { checkRoutes } from "./check-routes.js";
import { graphql } from "./graphql.js";
import { issueRoutes } from "./issue-routes.js";
import { pullRoutes } from "./pull-routes.js";
import { appRoutes, repoRoutes } from "./repo-routes.js";
import { Answer, found, refuse } from "./route.js";
import { uploadRoutes } from "./uploads.js";

const routes = [...appRoutes, ...repoRoutes, ...issueRoutes, ...pullRoutes, ...checkRoutes, ...uploadRoutes];
const permissions = { checks: /\/check-runs$/, statuses: /\/status$/, actions: /\/actions\// };

/** Answers a REST or GraphQL request, or throws its `Answer`. Undefined is a route that the stand-in does not have. */
export function serveApi(world, { request, url, token, login, bytes, fromHarness }) {
  const body = bytes.length > 0 ? JSON.parse(bytes) : {};
  if (url.pathname === "/api/graphql") {
    const reply = login ? graphql({ world, login, body }) : refuse(401, "Bad credentials");
    return reply && new Answer(200, reply);
  }

  const byId = (_, id) => `/repos/${found(world.repos.find((repo) => repo.id === Number(id))).name}`;
  const path = url.pathname.replace(/^\/api\/v3/, "").replace(/^\/repositories\/(\d+)/, byId);
  const route = routes.find(({ method, pattern }) => method === request.method && pattern.test(path));
  if (!route || !url.pathname.startsWith("/api/v3/")) return undefined;
  if (!(appRoutes.some((each) => each === route) ? signedByApp(world, token) : login)) refuse(401, "Bad credentials");
  if (!fromHarness && [...world.denied].some((name) => permissions[name]?.test(path))) {
    refuse(403, "Resource not accessible by personal access token");
  }

  // The bot is an outside collaborator, whose fine-grained token cannot reach the repository.
  if (token.startsWith("github_pat_") && path.startsWith("/repos/")) refuse(404, "Not Found");

  const groups = Object.entries(route.pattern.exec(path).groups ?? {});
  const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  const query = Object.fromEntries(url.searchParams);
  const headers: Record<string, string> = {};

  function page(entries) {
    const size = Math.min(Number(query.per_page ?? 30), 100);
    const number = Number(query.page ?? 1);
    const next = new URLSearchParams({ ...query, page: String(number + 1) });
    if (entries.length > number * size) headers.link = `<${world.site}${url.pathname}?${next}>; rel="next"`;
    return entries.slice((number - 1) * size, number * size);
  }

  const reply = route.handle({
    world,
    login,
    params,
    query,
    body,
    page,
    ...locate(world, request, path + url.search, params),
  });
  if (reply === undefined) return new Answer(204);
  if (request.method !== "GET") return new Answer(request.method === "POST" ? 201 : 200, reply);
  // As on GitHub, an ETag does not outlive the token that it was given to.
  headers.etag = `W/"${createHash("sha256").update(token).update(JSON.stringify(reply)).digest("hex")}"`;
  return request.headers["if-none-match"] === headers.etag
    ? new Answer(304, undefined, headers)
    : new Answer(200, reply, headers);
}

/** The repository and ticket that a path names, or the redirect to where they went. */
function locate(world, request, path, params) {
  if (!params.repo) return {};
  const name = `${params.owner}/${params.repo}`;
  const redirect = (to) =>
    new Answer(request.method === "GET" ? 301 : 307, { message: "Moved Permanently" }, { location: world.api + to });

  const repo = world.findRepo(name);
  if (!repo) throw redirect(path.replace(`/repos/${name}`, `/repositories/${found(world.formerRepo(name)).id}`));
  const number = params.issue_number ?? params.pull_number;
  if (!number) return { repo };
  const issue = found(repo.issues[number - 1]);
  if (params.pull_number) found(issue.pull);
  if (issue.movedTo) throw redirect(path.replace(`${name}/issues/${number}`, issue.movedTo));
  return { repo, issue };
}
