import { z } from "zod";
import { type Forge, STATUS_NAME } from "../../engine/ports/code-host.js";
import { Outage } from "../../errors.js";
import { upToLastError } from "../forge/job-log.js";
import type { ReadCheck, Reader } from "../forge/readers.js";
import { Refusal, tolerate } from "../http/failures.js";
import { text } from "../http/fields.js";
import { List } from "../http/paging.js";
import type { Project } from "./project.js";
import type { MergeRequest } from "./replies.js";

/** A pipeline's job, or what an outside service reported. */
const status = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean().nullish(),
  description: text,
  target_url: text,
});
type Status = z.infer<typeof status>;

const commit = z.object({ id: z.string(), parent_ids: z.array(z.string()) });
const job = z.object({ web_url: z.string() });

const statusesOf = ({ http }: Project, projectPath: string, sha: string) =>
  new List(http, `${projectPath}/repository/commits/${sha}/statuses`, z.array(status)).all();

export const hasOurStatus = async (project: Project, sha: string): Promise<boolean> =>
  (await statusesOf(project, await project.path(""), sha)).some(({ name }) => name === STATUS_NAME);

/** A commit can have several pipelines, and of the jobs that share a name the newest counts. */
async function failedOn(project: Project, projectPath: string, sha: string): Promise<Status[]> {
  const all = await statusesOf(project, projectPath, sha);
  const newest = new Map(all.sort((a, b) => a.id - b.id).map((each) => [each.name, each]));
  newest.delete(STATUS_NAME);
  return [...newest.values()].filter((each) => each.status === "failed" && !each.allow_failure);
}

export const failingOn =
  (project: Project): Forge["failingOn"] =>
  async (ref, names) => {
    const found = await project.get(`/repository/commits/${encodeURIComponent(ref)}`, commit).catch(tolerate(403, 404));
    const failed = found && (await failedOn(project, await project.path(""), found.id).catch(tolerate(403)));
    return names.filter((name) => failed?.some((each) => each.name === name));
  };

/**
 * The head's own checks, and those of the merge request's pipeline. That may run in a fork, or on a merge of the head
 * with the base. For a while after a push it is still the earlier head's.
 */
export const checksOf = (project: Project, mergeRequest: MergeRequest): Reader<string, ReadCheck[]>[] => [
  async (head) => reading(project, await project.path(""), head),
  async (head) => {
    const { head_pipeline: pipeline, target_project_id } = mergeRequest;
    if (!pipeline || (pipeline.sha === head && pipeline.project_id === target_project_id)) return NONE;
    const path = `/projects/${pipeline.project_id}`;
    const isCurrent =
      pipeline.sha === head ||
      (await project.http.json("GET", `${path}/repository/commits/${pipeline.sha}`, commit)).parent_ids.includes(head);
    return isCurrent ? reading(project, path, pipeline.sha) : NONE;
  },
];

const NONE = { tags: [], summary: [], whole: async () => [] };

async function reading(project: Project, projectPath: string, sha: string) {
  const failed = await failedOn(project, projectPath, sha);
  const whole = () => Promise.all(failed.map((each) => withLog(project, projectPath, each)));
  return { tags: [], summary: failed, whole };
}

async function withLog({ http }: Project, projectPath: string, failed: Status): Promise<ReadCheck> {
  const check = { name: failed.name, url: failed.target_url || null, log: failed.description };
  try {
    // An outside service's status is no job, and answers 404.
    const { web_url: url } = await http.json("GET", `${projectPath}/jobs/${failed.id}`, job);
    const trace = await http.send("GET", `${projectPath}/jobs/${failed.id}/trace`);
    return { ...check, url, log: plainLog(trace.text) };
  } catch (error) {
    return error instanceof Outage ? { ...check, awaitsLog: true } : check;
  }
}

/** Without the marks that fold a section, and the stream's number that follows a line's time. */
const plainLog = (trace: string): string =>
  upToLastError(trace.replace(/section_(?:start|end):\d+:\S+\r/g, "").replace(/(?<=^\S+Z )[\da-f]{2}[OE][ +]/gm, ""));

/**
 * GitLab requires no status by name, only a green pipeline, and it makes a pipeline for a status that finds none. So
 * success only ever ends a status of ours that is pending: by itself it could pass for the project's CI.
 */
export const setStatusOn =
  (project: Project): Forge["setStatus"] =>
  async (sha, { state, description }) => {
    if (state === "success" && !(await hasOurStatus(project, sha))) return;
    try {
      await project.write("POST", `/statuses/${sha}`, { state, description, name: STATUS_NAME });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Another update of this commit's status is under way.
      if (error.status === 409) throw new Outage(error.message);
      // It is pending already, and keeps its description.
      if (!error.message.includes("Cannot transition status")) throw error;
    }
  };
