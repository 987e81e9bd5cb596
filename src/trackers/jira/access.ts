import { z } from "zod";
import type { Access, Person } from "../../engine/ports/feed.js";
import { LoopError } from "../../errors.js";
import { tolerate } from "../http/failures.js";
import { statusLacks } from "../keyed/statuses.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";
import { words } from "./words.js";

/** Each permission that is needed, and its name in a project's settings. */
const NEEDED = {
  ADD_COMMENTS: "Add comments",
  EDIT_OWN_COMMENTS: "Edit own comments",
  DELETE_OWN_COMMENTS: "Delete own comments",
  EDIT_ISSUES: "Edit issues",
  TRANSITION_ISSUES: "Transition issues",
  CREATE_ISSUES: "Create issues",
};

const granted = z.object({ permissions: z.record(z.string(), z.object({ havePermission: z.boolean() })) });
const statusesByType = z.array(z.object({ statuses: z.array(replies.status) }));

export async function accessTo(project: Project): Promise<Access> {
  const { http, key } = project;
  const us = await project.us();
  const types = await http.json("GET", `/project/${key}/statuses`, statusesByType);
  const query = `projectKey=${key}&permissions=${Object.keys(NEEDED).join()}`;
  const { permissions } = await http.json("GET", `/mypermissions?${query}`, granted);
  const missing = Object.entries(NEEDED).filter(([permission]) => !permissions[permission]?.havePermission);
  return {
    login: us.id,
    lacks: [
      ...missing.map(([, name]) => words.lacksPermission(us.name, name)),
      ...statusLacks(
        project.settings(),
        types.flatMap(({ statuses }) => statuses),
      ),
    ],
  };
}

async function searchPeople({ http, key }: Project, idOrName: string): Promise<Person[]> {
  const byId = `/user?${new URLSearchParams({ accountId: idOrName })}`;
  const exact = idOrName && (await http.json("GET", byId, replies.user).catch(tolerate(400, 404)));
  if (exact) return [exact];
  // Jira takes this many users first, and only then leaves out those who are not of the project.
  const query = new URLSearchParams({ project: key, query: idOrName, maxResults: "1000" });
  return http.json("GET", `/user/assignable/search?${query}`, z.array(replies.user));
}

export async function findPeople(project: Project, idOrName: string): Promise<Person[]> {
  const found = await searchPeople(project, idOrName).catch(tolerate(403));
  if (!found) throw new LoopError("refused", words.cannotSeePeople((await project.us()).name));
  return found;
}
