import { z } from "zod";
import type { Access, Person } from "../../engine/ports/feed.js";
import { tolerate } from "../forge/failures.js";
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

export async function findPeople({ http, key }: Project, idOrName: string): Promise<Person[]> {
  const byId = `/user?${new URLSearchParams({ accountId: idOrName })}`;
  const exact = idOrName && (await http.json("GET", byId, replies.user).catch(tolerate(400, 404)));
  if (exact) return [exact];
  const query = new URLSearchParams({ project: key, query: idOrName, maxResults: "50" });
  return http.json("GET", `/user/assignable/search?${query}`, z.array(replies.user));
}
