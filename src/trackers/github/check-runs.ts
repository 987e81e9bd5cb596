import { z } from "zod";
import { upToLastError } from "../forge/job-log.js";
import type { ReadCheck, Reader } from "../forge/readers.js";
import type { Repository } from "../forge/repository.js";
import { Refusal, tolerate } from "../http/failures.js";
import { text } from "../http/fields.js";

const checkRun = z.object({
  id: z.number(),
  name: z.string(),
  head_sha: text,
  conclusion: text,
  html_url: text,
  app: z.object({ slug: text }).nullish(),
  check_suite: z.object({ id: z.number() }).nullish(),
  output: z.object({ title: text, summary: text, text }).nullish(),
});
const checkRuns = z.object({ check_runs: z.array(checkRun) }).transform((reply) => reply.check_runs);
type CheckRun = z.infer<typeof checkRun>;

const workflowRun = z.object({
  id: z.number(),
  check_suite_id: z.number().nullish(),
  workflow_id: z.number(),
  event: z.string(),
  status: text,
  conclusion: text,
});
const workflowRuns = z.object({ workflow_runs: z.array(workflowRun) }).transform((reply) => reply.workflow_runs);

const annotations = z.array(z.object({ message: text }));

// A run that waits for a person, or that one cancelled, is nothing that a change to the code could mend.
const FAILURES = ["failure", "timed_out"];
const TIMED_OUT = /exceeded the maximum execution time/i;
const UNDER_WAY = ["queued", "in_progress"];

const isJob = (run: CheckRun) => run.app?.slug === "github-actions";

export function failedCheckRuns(repo: Repository): Reader<string, ReadCheck[]> {
  /** By job, since a job that has ended does not change. */
  const timeouts = new Map<number, string | null>();

  /** A job that runs out of time concludes `cancelled`, and only its annotation tells it from one that was called off. */
  async function timeoutOf({ id }: CheckRun): Promise<string | null> {
    if (timeouts.size > 1000) timeouts.clear();
    if (!timeouts.has(id)) {
      const path = repo.path(`/check-runs/${id}/annotations?per_page=100`);
      const notes = await repo.http.json("GET", path, annotations).catch(tolerate(403, 404));
      timeouts.set(id, notes?.find(({ message }) => TIMED_OUT.test(message))?.message ?? null);
    }
    return timeouts.get(id) ?? null;
  }

  return async (commit, tags) => {
    const listing = await repo.list(`/commits/${commit}/check-runs`, checkRuns, { filter: "latest" }).ifChanged(tags);
    if (!listing) return null;
    const red: CheckRun[] = [];
    for (const run of listing.entries.sort((a, b) => a.id - b.id)) {
      const isCancelledJob = run.conclusion === "cancelled" && isJob(run);
      if (FAILURES.includes(run.conclusion) || (isCancelledJob && (await timeoutOf(run)))) red.push(run);
    }
    const { failed, undecided } = await byTheirWorkflows(repo, red, listing.entries);

    async function whole() {
      const checks = [];
      for (const run of failed) checks.push(await withLog(repo, run, timeouts.get(run.id)));
      return checks;
    }
    const names = [...failed, ...undecided].map(({ name }) => name);
    // A workflow's end need not change this list, so it is read again until then.
    return { tags: undecided.length > 0 ? [] : listing.tags, summary: failed.map(({ id }) => id), names, whole };
  };
}

/**
 * A job with `continue-on-error` concludes `failure` in a workflow that succeeds, so a job is judged once its workflow
 * has ended. `latest` holds within a suite, and a workflow that runs again on one commit, say after a title is edited,
 * has a new suite. Two workflows may share a job's name, so a later run replaces a failure only if both are of one.
 */
async function byTheirWorkflows(repo: Repository, red: CheckRun[], all: CheckRun[]) {
  const job = red.find(isJob);
  const listed =
    job && (await repo.list("/actions/runs", workflowRuns, { head_sha: job.head_sha }).all().catch(tolerate(403, 404)));
  const suites = new Map(listed?.map((suite) => [suite.check_suite_id, suite]));
  const suiteOf = (run: CheckRun) => suites.get(run.check_suite?.id);
  const workflowOf = (run: CheckRun) => {
    const suite = suiteOf(run);
    return suite ? `${suite.workflow_id} ${suite.event}` : run.id;
  };
  const isReplaced = (run: CheckRun) =>
    all.some((later) => later.id > run.id && later.name === run.name && workflowOf(later) === workflowOf(run));
  const counted = red.filter((run) => !isReplaced(run) && suiteOf(run)?.conclusion !== "success");
  const undecided = counted.filter((run) => UNDER_WAY.includes(suiteOf(run)?.status ?? ""));
  return { failed: counted.filter((run) => !undecided.includes(run)), undecided };
}

async function withLog(repo: Repository, run: CheckRun, timeout?: string | null): Promise<ReadCheck> {
  const { id, name, html_url, output } = run;
  const told = (...parts: (string | null | undefined)[]) => ({
    name,
    url: html_url || null,
    log: [...parts, timeout].filter(Boolean).join("\n\n"),
  });
  const summary = told(output?.title, output?.summary, output?.text);
  if (!isJob(run)) return summary;
  try {
    // A job has its check run's id.
    return told(upToLastError((await repo.http.send("GET", repo.path(`/actions/jobs/${id}/logs`))).text));
  } catch (error) {
    // A log is missing for a moment after its job ends. One that has expired answers 410.
    return { ...summary, awaitsLog: !(error instanceof Refusal) || error.status === 404 };
  }
}
