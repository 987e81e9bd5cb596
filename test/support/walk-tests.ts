import { judgeTests } from "../../src/process/evidence/judge.js";
import { readRun } from "../../src/process/evidence/runs.js";

/** The result of a test effect in a repository with no report, for a change that touches no test. */
export function testedByExitCode(commit, run, baseOk) {
  const [head, base] = [run, { ...run, ok: baseOk }].map((one) => readRun(one, null));
  const evidence = judgeTests({ head, base, baseTests: null, newTests: null }, null, {
    report: "",
    proof: true,
    failedEarlier: [],
  });
  const runs = [{ purpose: "tests", commit, command: run.command, ok: run.ok }];
  return { type: "ran", purpose: "tests", commit, run, evidence, runs };
}
