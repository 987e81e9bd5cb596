import dagre from "@dagrejs/dagre";
import type { Graph, ItemDetail } from "../../src/engine/views.js";

const NODE_WIDTH = 246;
/** The room at the side for the edges that send work back. */
export const RETURN_LANE = 22;

export interface Step {
  node: Graph["nodes"][number];
  progress: ItemDetail["progress"][number];
}

/** The nodes that an item walks, which leaves out `escalated` and `cleanup`. */
export function stepsOf(graph: Graph, { progress: rows, status, asks }: ItemDetail): Step[] {
  return graph.nodes.flatMap((node) => {
    const progress = rows.find((row) => row.node === node.id);
    if (!progress) return [];
    const stuck = status === "escalated" && progress.state === "current";
    return { node, progress: stuck ? { ...progress, state: "blocked", note: asks?.summary ?? null } : progress };
  });
}

/** The nodes that a new item would walk: those up to the first end. */
export const stepsAhead = ({ nodes }: Graph): Step[] =>
  nodes.slice(0, nodes.findIndex(({ terminal }) => terminal) + 1).map((node) => ({
    node,
    progress: { node: node.id, state: "pending", note: null, seconds: 0, usage: null },
  }));

/** Where there is a second line under a node's name. */
export const hasCaption = ({ state, note }: Step["progress"]) =>
  note !== null || (state !== "passed" && state !== "pending");

/** Top to bottom, so that the longest loop reads at full size in a side column and on a phone. */
export function layOut(graph: Graph, steps: Step[]) {
  const order = new Map(steps.map(({ node }, at) => [node.id, at]));
  const pairs = new Map(graph.edges.map((edge) => [`${edge.from} ${edge.to}`, edge]));
  const links = [...pairs].flatMap(([id, edge]) => {
    const [from, to] = [order.get(edge.from), order.get(edge.to)];
    return from === undefined || to === undefined ? [] : [{ ...edge, id, back: to <= from }];
  });

  const layout = new dagre.graphlib.Graph().setGraph({ ranksep: 10, marginx: 4, marginy: 4 });
  for (const { node, progress } of steps)
    layout.setNode(node.id, { width: NODE_WIDTH, height: hasCaption(progress) ? 42 : 28 });
  // Edges that lead back are left out, or they would bend the line of the walk.
  for (const link of links) if (!link.back) layout.setEdge(link.from, link.to, {});
  dagre.layout(layout);

  const boxes = steps.map((step) => {
    const { x, y, width, height } = layout.node(step.node.id);
    return { step, width, height, position: { x: x - width / 2, y: y - height / 2 } };
  });
  const { width, height } = layout.graph();
  return { boxes, links, size: { width: width + RETURN_LANE, height } };
}
