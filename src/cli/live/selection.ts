import type { Graph } from "../../engine/views.js";

/** The `execute` comment for a phase selection in which only `ticked` of the optional nodes run. */
export function selectionComment(graph: Graph, ticked: (id: string) => boolean, execute: string): string {
  const boxes = optionalNodes(graph).map(({ id }) => `- [${ticked(id) ? "x" : " "}] ${id}`);
  return `${boxes.join("\n")}\n\n${execute}`;
}

export const optionalNodes = (graph: Graph) => graph.nodes.filter(({ skippable, optIn }) => skippable || optIn);
