import { exitHooks } from "../hooks/exit.js";
import { type Edge, END, type HookCall, type HookParams, type Loop, type LoopNode, leadsBack } from "../loop.js";
import type { LoopFiles } from "./problem.js";
import { type TraitsSource, traitsOf } from "./traits.js";

/** Version 1 of a loop file, which lists its nodes, their hooks and its edges. */

type HookSource = string | { hook: string; with?: HookParams };

export type NodeSource = Pick<LoopNode, "id" | "actor"> &
  Partial<Omit<LoopNode, "entry" | "exit" | "produces">> & {
    produces?: string | string[];
    entry?: HookSource[];
    exit?: HookSource[];
  };

export interface ExplicitSource extends TraitsSource {
  version: 1;
  start: string;
  nodes: NodeSource[];
  edges?: Edge[];
  skipSets?: Record<string, string[]>;
}

export function compileNode(node: NodeSource): LoopNode {
  const calls = (chain: HookSource[] = []): HookCall[] =>
    chain.map((call) => (typeof call === "string" ? { hook: call, with: {} } : { with: {}, ...call }));
  const exit = calls(node.exit);
  const gate = exit.map(({ hook }) => exitHooks[hook]?.gate).find(Boolean);
  return {
    required: false,
    skippable: false,
    optIn: false,
    optional: false,
    terminal: false,
    ...node,
    ...(gate && { gate }),
    produces: [node.produces ?? []].flat(),
    entry: calls(node.entry),
    exit,
  };
}

export function compileExplicit(source: ExplicitSource, files: LoopFiles): Loop {
  const { start, edges = [], skipSets = {} } = source;
  const nodes = source.nodes.map(compileNode).map((node) => {
    const brief = node.command ? files.command(node.command) : node.actor === "agent" && node.description;
    const template = node.produces[0] && files.template(node.produces[0]);
    const isReviewer = node.session === "fresh" && !edges.some((edge) => edge.to === node.id && leadsBack(edge));
    return {
      ...node,
      ...(brief && !node.terminal && { brief }),
      ...(template && { template }),
      ...(isReviewer && { isReviewer }),
    };
  });
  const traits = traitsOf(source, { record: "branch", logs: true });
  return { ...traits, start, nodes: inWalkingOrder(nodes, start, edges), edges, skipSets };
}

/** A node's place in the list says what is before and after it, so the list follows the edges, however it was written. */
function inWalkingOrder(nodes: LoopNode[], start: string, edges: Edge[]): LoopNode[] {
  const order: string[] = [];
  for (let id: string | undefined = start; id && !order.includes(id); ) {
    order.push(id);
    id = edges.find((edge) => edge.from === id && !leadsBack(edge) && edge.on !== "skipped")?.to;
  }
  const rank = ({ id }: LoopNode) => (order.includes(id) ? order.indexOf(id) : order.length + Number(id in END));
  return nodes.toSorted((a, b) => rank(a) - rank(b));
}
