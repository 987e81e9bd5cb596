import { z } from "zod";
import type { Access } from "../../engine/ports/feed.js";
import { tolerate } from "../http/failures.js";
import { words as common } from "../words.js";
import type { Project } from "./project.js";
import { words } from "./words.js";

const DEVELOPER = 30;

const member = z.object({ access_level: z.number() });
const token = z.object({ scopes: z.array(z.string()) });

/** The role may come from the project, from a group above it, or from a group that it is shared with. */
export const roleOf = async (project: Project, userId: number): Promise<number> =>
  (await project.get(`/members/all/${userId}`, member).catch(tolerate(404)))?.access_level ?? 0;

export const isDeveloper = async (project: Project): Promise<boolean> =>
  (await roleOf(project, (await project.us()).id)) >= DEVELOPER;

export async function accessTo(project: Project, variable: string): Promise<Access> {
  const details = await project.details();
  const { username: login } = await project.us();
  // An OAuth token cannot ask about itself.
  const own = await project.http.json("GET", "/personal_access_tokens/self", token).catch(tolerate(400, 401, 403, 404));
  const lacks = [
    !(await isDeveloper(project)) && common.lacks.push(login, project.name),
    own?.scopes.includes("api") === false && words.lacks.scope(variable),
    details.archived && common.lacks.archived(project.name),
    details.issues_enabled === false && common.lacks.issues(project.name),
    details.merge_requests_enabled === false && words.lacks.mergeRequests(project.name),
  ];
  return { login, lacks: lacks.filter((lack) => typeof lack === "string") };
}
