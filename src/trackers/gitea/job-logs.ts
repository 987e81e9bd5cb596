import { z } from "zod";
import { Outage } from "../../errors.js";
import { upToLastError } from "../forge/job-log.js";
import type { ReadCheck, Reader } from "../forge/readers.js";
import type { Repository } from "../forge/repository.js";
import { download } from "../http/download.js";
import { tolerate } from "../http/failures.js";

const JOB_PAGE = /\/actions\/runs\/(\d+)\/jobs\/\d+$/;
const LONGEST_LOG = 50 * 1024 * 1024;

const entries = z.array(z.object({ id: z.number(), html_url: z.string() })).nullable();
const runs = z.object({ workflow_runs: entries }).transform((reply) => reply.workflow_runs ?? []);
const jobs = z.object({ jobs: entries }).transform((reply) => reply.jobs ?? []);

/** An Actions job shows as a commit status that links to its page. This gives each such failure its job's log. */
export function withJobLogs(repo: Repository, site: string, read: Reader<string, ReadCheck[]>): typeof read {
  /** A page's address holds the run's number, and only an owner may list the runs to learn its id. */
  async function throughApi(commit: string, page: string, number: string): Promise<string | null> {
    const listed = await repo.list("/actions/runs", runs, { head_sha: commit }).all().catch(tolerate(403, 404));
    const run = listed?.find(({ html_url }) => html_url.endsWith(`/runs/${number}`))?.id ?? number;
    const itsJobs = await repo.list(`/actions/runs/${run}/jobs`, jobs).all();
    const job = itsJobs.find(({ html_url }) => html_url.endsWith(`/${repo.name}${page}`));
    return job ? (await repo.http.send("GET", repo.path(`/actions/jobs/${job.id}/logs`))).text : null;
  }

  /** The site takes no token here, so this serves a public repository. */
  async function throughSite(page: string): Promise<string | null> {
    const file = await download(repo.http, new URL(`${site}/${repo.name}${page}/logs`), {
      maxBytes: LONGEST_LOG,
      signedInAt: null,
    });
    return file && new TextDecoder().decode(file.bytes);
  }

  async function withLog(commit: string, check: ReadCheck): Promise<ReadCheck> {
    const [page, run] = JOB_PAGE.exec(check.url ?? "") ?? [];
    if (!page || !run) return check;
    const job = { ...check, url: `${site}/${repo.name}${page}` };
    try {
      const log = (await throughApi(commit, page, run).catch(tolerate(403, 404))) ?? (await throughSite(page));
      return log ? { ...job, log: upToLastError(log) } : job;
    } catch (error) {
      return error instanceof Outage ? { ...job, awaitsLog: true } : job;
    }
  }

  return async (commit, tags) => {
    const reading = await read(commit, tags);
    const whole = async () => Promise.all(((await reading?.whole()) ?? []).map((check) => withLog(commit, check)));
    return reading && { ...reading, whole };
  };
}
