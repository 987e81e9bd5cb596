import { type AgentDefinition, agentNames } from "../agents/definition.js";
import { suggestion } from "./keys.js";
import type { Problem } from "./problem.js";

/** A problem for each place in a config or a loop file that names an agent which there is not. */
export function* unknownAgents(
  uses: { path: Problem["path"]; name: string | null | undefined }[],
  define: Record<string, AgentDefinition>,
): Iterable<Problem> {
  const known = agentNames(define);
  for (const { path, name } of uses) {
    if (!name || known.includes(name)) continue;
    const message = `names ${name}, which is no preset and is not under agents.define. ${suggestion(name, known)}`;
    yield { path, message };
  }
}
