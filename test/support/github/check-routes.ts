import { merge } from "./pull-routes.js";
import { Answer, found, needWrite, refuse, route } from "./route.js";
import * as shapes from "./shapes.js";
import { emit } from "./webhooks.js";

/** The newest of each name and suite on the commit or branch. */
function latest(entries, { repo, params }) {
  const commit = repo.branches.get(params.ref) ?? params.ref;
  const byName = new Map(
    entries.filter((entry) => entry.commit === commit).map((entry) => [`${entry.name} ${entry.suite}`, entry]),
  );
  return [...byName.values()] as typeof entries;
}

/** Only an App may create a check run, so the harness does not go through the API. With a `workflow`, it is a
 * new run of that, which stands at `workflowState`: by default the job's own. */
export function addCheckRun(world, repo, commit, check) {
  const {
    name,
    state,
    log,
    workflow,
    app = "github-actions",
    summary = null,
    annotation,
    workflowState = state,
  } = check;
  const run = { id: world.nextId(), commit, name, conclusion: state === "pending" ? null : state, log, app, summary };
  repo.checkRuns.push(
    Object.assign(run, { annotation, workflow, workflowState, suite: workflow ? world.nextId() : 1 }),
  );
  const pulls = repo.issues.filter(({ pull }) => pull?.head === commit && pull.from === repo);
  const check_run = { ...shapes.checkRun(world, repo, run), pull_requests: pulls.map(({ number }) => ({ number })) };
  emit(world, repo, "check_run", { action: run.conclusion ? "completed" : "created", check_run });
  // Auto-merge outlasts a push by anyone with write access, and takes whatever the head is when its checks pass.
  for (const issue of pulls.filter(({ open, pull }) => open && pull.autoMergedBy && state === "success")) {
    merge({ world, repo, issue, login: issue.pull.autoMergedBy });
  }
  return run;
}

/** As the runner writes it: each line timed, and the tidying up after the error. */
export function jobLog(world, id) {
  const run = found(world.repos.flatMap((repo) => repo.checkRuns).find((each) => each.id === id));
  if (run.log === null) throw new Answer(410, "Gone");
  const lines = [...run.log.split("\n"), "##[error]Process completed with exit code 1.", "Post job cleanup."];
  return lines.map((line) => `${world.stamp().replace("Z", ".0000000Z")} ${line}\n`).join("");
}

export const checkRoutes = [
  route("get", "/repos/{owner}/{repo}/commits/{ref}/check-runs", (call) => {
    const runs = latest(call.repo.checkRuns, call);
    return {
      total_count: runs.length,
      check_runs: call.page(runs).map((run) => shapes.checkRun(call.world, call.repo, run)),
    };
  }),
  route("get", "/repos/{owner}/{repo}/actions/runs", ({ repo, query, page }) => {
    const runs = repo.checkRuns.filter((run) => run.workflow && run.commit === query.head_sha);
    return {
      total_count: runs.length,
      workflow_runs: page(runs).map((run) => ({
        id: run.suite,
        check_suite_id: run.suite,
        workflow_id: run.workflow,
        event: "pull_request",
        status: run.workflowState === "pending" ? "in_progress" : "completed",
        conclusion: run.workflowState === "pending" ? null : run.workflowState,
      })),
    };
  }),
  route("get", "/repos/{owner}/{repo}/check-runs/{check_run_id}/annotations", ({ repo, params }) => {
    const { annotation } = found(repo.checkRuns.find(({ id }) => id === Number(params.check_run_id)));
    return annotation ? [{ annotation_level: "failure", message: annotation }] : [];
  }),
  route("get", "/repos/{owner}/{repo}/actions/jobs/{job_id}/logs", ({ world, params }) => {
    throw new Answer(302, undefined, { location: `${world.logHost}/logs/${params.job_id}` });
  }),

  route("get", "/repos/{owner}/{repo}/commits/{ref}/status", (call) => {
    const statuses = latest(call.repo.statuses, call);
    return {
      total_count: statuses.length,
      statuses: call.page(statuses).map(({ id, name, state, description }) => ({
        id,
        state,
        description,
        context: name,
        target_url: null,
      })),
    };
  }),
  route("post", "/repos/{owner}/{repo}/statuses/{sha}", (call) => {
    const { world, repo, params } = call;
    const { context, state, description } = call.body;
    needWrite(call);
    if (/^0+$/.test(params.sha)) refuse(422, `No commit found for SHA: ${params.sha}`);
    const id = world.nextId();
    repo.statuses.push({ id, commit: params.sha, name: context, state, description });
    emit(world, repo, "status", { sha: params.sha, context, state });
    return { id, context, state, description };
  }),
];
