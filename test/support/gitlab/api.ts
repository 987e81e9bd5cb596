import { issueRoutes } from "./issue-routes.js";
import { mergeRequestRoutes } from "./merge-request-routes.js";
import { projectRoutes } from "./project-routes.js";
import { Answer, found, refuse } from "./route.js";

const routes = [...projectRoutes, ...issueRoutes, ...mergeRequestRoutes];

/** JSON, or a form in which `position[new_line]` is a field of `position`. */
async function bodyOf({ request, bytes }) {
  const type = request.headers["content-type"] ?? "";
  if (!type.includes("form")) return bytes.length > 0 ? JSON.parse(bytes) : {};
  const body = {};
  for (const [key, value] of await new Response(bytes, { headers: { "content-type": type } }).formData()) {
    const [, outer, inner] = /^(\w+)(?:\[(\w+)\])?/.exec(key);
    body[outer] = inner ? { ...body[outer], [inner]: value } : value;
  }
  return body;
}

/** Answers a REST or GraphQL request, or throws its `Answer`. Undefined is a route that the stand-in does not have. */
export async function serveApi(world, call) {
  const { request, url, login, scopes } = call;
  if (!login) refuse(401, "401 Unauthorized");
  const query = Object.fromEntries(url.searchParams);
  const body = { ...query, ...(await bodyOf(call)) };
  if (url.pathname === "/api/graphql") return noteEdit(world, body);

  const path = url.pathname.replace(/^\/api\/v4/, "");
  const route = routes.find(({ method, pattern }) => method === request.method && pattern.test(path));
  if (!route) return undefined;
  if (request.method !== "GET" && !scopes.includes("api")) throw new Answer(403, { error: "insufficient_scope" });
  const groups = Object.entries(route.pattern.exec(path).groups ?? {});
  const params = Object.fromEntries(groups.map(([name, value]) => [name, decodeURIComponent(value)]));
  const project = params.project && projectAt(world, call, params.project);
  const it = params.iid && found(project[params.collection ?? "merge_requests"][Number(params.iid) - 1]);

  const headers: Record<string, string> = {};
  function page(entries) {
    const [size, number] = [Math.min(Number(query.per_page ?? 20), 100), Number(query.page ?? 1)];
    const next = new URLSearchParams({ ...query, page: String(number + 1) });
    headers["x-next-page"] = entries.length > number * size ? String(number + 1) : "";
    if (headers["x-next-page"]) headers.link = `<${world.site}${url.pathname}?${next}>; rel="next"`;
    return entries.slice((number - 1) * size, number * size);
  }

  const reply = await route.handle({ world, login, scopes, params, query, body, project, it, page });
  if (reply instanceof Answer) return reply;
  return reply === undefined ? new Answer(204) : new Answer(request.method === "POST" ? 201 : 200, reply, headers);
}

/** A former name is redirected to the id, for reading only. */
function projectAt(world, { request, url }, name) {
  const project = world.projects.find(({ id }) => String(id) === name) ?? world.projectNamed(name);
  if (project) return project;
  const moved = world.projects.find(({ formerNames }) => formerNames.includes(name));
  if (!moved) refuse(404, "404 Project Not Found");
  if (request.method !== "GET") refuse(405, "Non GET methods are not allowed for moved projects");
  throw new Answer(302, "", { location: url.href.replace(encodeURIComponent(name), moved.id) });
}

/** `lastEditedAt` falls back to `updated_at`, and in some versions `lastEditedBy` falls back to "ghost". */
function noteEdit(world, { query, variables }) {
  if (!/note\(id: \$id\) \{ lastEditedAt lastEditedBy \{ username \}/.test(query)) return undefined;
  const note = world.projects
    .flatMap((project) => [...project.issues, ...project.merge_requests])
    .flatMap((it) => it.notes)
    .find(({ id }) => variables.id === `gid://gitlab/Note/${id}`);
  const lastEditedBy = { username: note?.edit?.login ?? "ghost" };
  const answer = note && { lastEditedAt: note.edit?.at ?? note.updatedAt, lastEditedBy };
  return new Answer(200, { data: { note: answer ?? null } });
}
