import { join } from "node:path";
import type { TurnRequest } from "../engine/ports/agents.js";
import { copyPaths, itemPaths } from "../workspace/layout.js";

const fileNameOf = (name: string) => name.replace(/[^a-z0-9-]/g, (char) => `_${char.charCodeAt(0)}_`);

/**
 * Where a turn works, and where its agent's home and last-turn file are. With no such file, nothing outlasts the turn.
 * An agent in a copy never gets the home of one that worked in the checkout, which may hold instructions.
 */
export function turnFolders(home: string, { item, agent, fresh, copy }: TurnRequest) {
  const paths = itemPaths(home, item);
  const work = copy ? copyPaths(home, item, copy) : paths;
  if (fresh && copy) return { work, agentHome: join(work.root, "home"), lastTurn: join(work.root, "agent.json") };
  if (fresh) return { work, agentHome: join(paths.agentHomes, ".fresh"), lastTurn: null };
  const name = [agent, ...(copy ? [copy] : [])].map(fileNameOf).join(".");
  return { work, agentHome: join(paths.agentHomes, name), lastTurn: join(paths.root, `agent-${name}.json`) };
}
