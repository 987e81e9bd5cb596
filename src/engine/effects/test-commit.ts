import { unlessRefused } from "../../errors.js";
import type { Change, Files } from "../../process/evidence/change.js";
import type { Tested, TestRun } from "../../process/evidence/facts.js";
import { hasNewTests, judgeTests, type Runs, verdictOf } from "../../process/evidence/judge.js";
import { readRun, withRepeat } from "../../process/evidence/runs.js";
import { survey } from "../../process/evidence/survey.js";
import type { RepoConfig } from "../../process/facts.js";
import { redact } from "../../reading/inert.js";
import type { Workspace } from "../ports/workspace.js";

type Purpose = Tested["runs"][number]["purpose"];

export interface TestRequest {
  workspace: Workspace;
  config: RepoConfig;
  commit: string;
  baseCommit: string;
  /** The item's spec folder, which is no part of the code. */
  dir: string;
  byHand: boolean;
  failedEarlier: string[];
  secrets: string[];
  /** Gives the base's result, calling `run` only if it is not known yet. */
  baseResult(run: () => Promise<TestRun>): Promise<TestRun>;
  signal: AbortSignal;
}

function filesAt(workspace: Workspace, commit: string): Files {
  return {
    read: async (path) => (await unlessRefused(workspace.read(commit, [path])))?.[path] ?? null,
    list: (folder) => workspace.list(commit, folder),
    search: (text) => workspace.search(commit, text),
  };
}

async function changeOf({ workspace, baseCommit, commit, dir }: TestRequest): Promise<Change> {
  const isOurs = (path: string) => path.startsWith(`${dir}/`) && /\.(md|json)$/.test(path);
  return {
    files: (await workspace.compare(baseCommit, commit)).filter(({ path, from }) => from || !isOurs(path)),
    base: filesAt(workspace, baseCommit),
    head: filesAt(workspace, commit),
  };
}

/** Makes the runs that a commit calls for, and has them judged. */
export async function testCommit(request: TestRequest): Promise<Tested> {
  const { workspace, config, commit, baseCommit, byHand, failedEarlier, signal } = request;
  const { setup, test, report } = config.commands;
  const proof = config.workflow.proof !== false;
  const clean = (text: string) => redact(text, request.secrets);
  const made: Tested["runs"] = [];

  async function once(purpose: Purpose, at: string): Promise<TestRun> {
    const { reports, ...result } = await workspace.run(
      { commit: at, setup, commands: [test ?? ""], report, byHand },
      signal,
    );
    signal.throwIfAborted();
    const files = reports?.map(({ path, text }) => ({ path, text: text && clean(text) })) ?? null;
    const run = readRun({ ...result, output: clean(result.output) }, files);
    made.push({ purpose, commit: at, command: run.command, ok: run.ok });
    return run;
  }
  async function confirmed(purpose: Purpose, at: string): Promise<TestRun> {
    const first = await once(purpose, at);
    return first.ok ? first : withRepeat(first, await once("repeat", at));
  }
  const baseRun = () => request.baseResult(() => confirmed("base", baseCommit));

  const head = await confirmed("tests", commit);
  const needsBase = !head.ok || (proof && head.tests !== null);
  const runs: Runs = { head, base: needsBase ? await baseRun() : null, baseTests: null, newTests: null };
  const found = verdictOf(runs) === "failed" ? null : await survey(await changeOf(request), config);

  if (found && proof && verdictOf(runs) !== "unclear") {
    if (found.baseTests)
      runs.baseTests = await confirmed("base-tests", await workspace.blend(commit, baseCommit, found.baseTests));
    if (found.newTests && hasNewTests(runs, found) && found.changesCode && !found.testsOnlyNewFiles) {
      runs.newTests = await once("new-tests", await workspace.blend(baseCommit, commit, found.newTests));
      if (!runs.newTests.ok) runs.base ??= await baseRun();
    }
  }
  const { ok, command, output } = head;
  const evidence = judgeTests(runs, found, { report: report ?? "", proof, failedEarlier });
  for (const caution of evidence.cautions) caution.text = clean(caution.text);
  return { run: { ok, command, output }, evidence, runs: made };
}
