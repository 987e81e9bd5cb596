import { isInner } from "../process/catalog.js";
import type { Loop, LoopNode } from "../process/loop.js";
import { CONTROL_KEYWORDS, type Keywords } from "../reading/commands.js";

/** The names that a config may use, given the loops that there are. */

const agentNodes = (loops: Loop[]): LoopNode[] =>
  loops.flatMap(({ nodes }) => nodes.filter((node) => node.actor === "agent"));

/** The nodes to which a repository may add checks. */
export const checkableNodes = (loops: Loop[]): string[] => [
  ...new Set(agentNodes(loops).flatMap((node) => (node.terminal ? [] : node.id))),
];

export const stages = (loops: Loop[]): string[] => [...new Set(agentNodes(loops).flatMap((node) => node.stage ?? []))];

/** Every command, with the keyword that it has unless the operator's config gives another. */
export const defaultKeywords = (loops: Loop[]): Keywords => ({
  ...Object.fromEntries(loops.filter((loop) => !isInner(loop)).map(({ command, on }) => [command, on.keyword ?? ""])),
  ...CONTROL_KEYWORDS,
});
