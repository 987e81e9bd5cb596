import { mkdir, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { homeOf, type OperatorConfig } from "../../config/operator.js";
import { messageOf } from "../../errors.js";
import { readRun } from "../../process/evidence/runs.js";
import type { RepoConfig } from "../../process/facts.js";
import { cautions } from "../../process/words/cautions.js";
import { remove } from "../../workspace/disk.js";
import { createWorkspaces } from "../../workspace/workspace.js";
import { interruption } from "../interruption.js";
import { plain, say } from "../output.js";
import { type Check, check, sandboxOf } from "./checks.js";
import { words } from "./words.js";

const SHOWN_LINES = 20;
const UNTRUSTED_CERTIFICATE = /self.signed.cert|unable.to.get.(local.)?issuer|signed by unknown authority/i;

/** Runs the set-up and tests on the working tree's files as the daemon would, in a home that no daemon is using. */
export async function tryTests(
  root: string,
  config: OperatorConfig,
  { setup, test, report, setupInputs: inputs = [], services }: RepoConfig["commands"],
): Promise<Check> {
  const { env } = process;
  const { signal } = interruption();
  await mkdir(homeOf(env), { recursive: true, mode: 0o700 });
  const home = await mkdtemp(join(homeOf(env), "doctor-"));
  try {
    const open = createWorkspaces({ home, env, sandbox: sandboxOf(config), testMinutes: config.limits.testMinutes });
    const site = { item: "local:doctor#1", repo: "local:doctor", remote: async () => ({ url: root }), services };
    const commit = await open(site).folder(root).snapshot();
    const workspace = open({ ...site, setup: { base: commit, baseBranch: "", inputs } });
    say(plain(words.running([setup, test].filter(Boolean).join(" && "))));
    const run = { commit, setup, commands: test ? [test] : [], report, byHand: false };
    const { reports = null, ...result } = await workspace.run(run, signal);
    const { ok, command, output, problem } = readRun(result, reports);
    if (ok && report && problem) return check("tests", "fail", words.badReport(cautions.report(problem, report).text));
    if (ok) return check("tests", "ok", words.passed(command));
    const lines = output.trimEnd().split("\n").slice(-SHOWN_LINES);
    if (UNTRUSTED_CERTIFICATE.test(output)) lines.push(words.ownAuthority);
    return check("tests", "fail", words.failed(command, lines.join("\n")));
  } catch (error) {
    return check("tests", "fail", signal.aborted ? words.interrupted : messageOf(error));
  } finally {
    await remove(home);
  }
}
