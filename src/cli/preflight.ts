import { agentNames } from "../agents/definition.js";
import { agentProblem } from "../agents/launch.js";
import type { OperatorConfig } from "../config/operator.js";
import { openSandbox } from "../config/sandbox.js";
import { LoopError } from "../errors.js";
import { git, gitSays } from "./git.js";
import { words } from "./words.js";

interface Machine {
  config: OperatorConfig;
  home: string;
}

/** Refuses anything but a git repository with a commit, and says whether it has uncommitted changes. */
export async function checkRepository(dir: string): Promise<{ isDirty: boolean }> {
  await git(dir, ["rev-parse", "--git-dir"], (said) => words.noRepository(dir, said));
  await git(dir, ["rev-parse", "--verify", "HEAD"], () => words.noCommit(dir));
  // The repository's config is read from the working tree, so it need not be committed.
  return { isDirty: Boolean(await gitSays(dir, "status", "--porcelain", "--", ":/", ":(top,exclude).the-loop")) };
}

export async function workingSandbox({ config, home }: Machine) {
  const sandbox = openSandbox(config, { home, env: process.env });
  const problem = await sandbox.problem();
  if (problem) throw new LoopError("refused", problem);
  return sandbox;
}

/** Refuses, with the fix, unless this process could start the agent. */
export async function checkAgent(machine: Machine, name: string): Promise<void> {
  const { define } = machine.config.agents;
  const problem = agentProblem(name, { env: process.env, define, sandbox: await workingSandbox(machine) });
  if (problem) throw new LoopError(agentNames(define).includes(name) ? "refused" : "misuse", problem);
}
