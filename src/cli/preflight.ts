import { agentProblem } from "../agents/launch.js";
import { presetNames } from "../agents/presets.js";
import type { OperatorConfig } from "../config/operator.js";
import { openSandbox } from "../config/sandbox.js";
import { LoopError } from "../errors.js";
import { git } from "./git.js";
import { words } from "./words.js";

interface Machine {
  config: OperatorConfig;
  home: string;
}

/** Refuses anything but a git repository with a commit, and says whether it has uncommitted changes. */
export function checkRepository(dir: string): { isDirty: boolean } {
  if (!git(dir, ["rev-parse", "--git-dir"]).ok) throw new LoopError("misuse", words.noRepository(dir));
  if (!git(dir, ["rev-parse", "--verify", "HEAD"]).ok) throw new LoopError("misuse", words.noCommit(dir));
  // The repository's config is read from the working tree, so it need not be committed.
  return { isDirty: git(dir, ["status", "--porcelain", "--", ":/", ":(top,exclude).the-loop"]).output !== "" };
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
  const isKnown = [...presetNames, ...Object.keys(define)].includes(name);
  if (problem) throw new LoopError(isKnown ? "refused" : "misuse", problem);
}
