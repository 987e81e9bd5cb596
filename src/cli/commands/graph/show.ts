import { loadLoop } from "../../../config/loops/shipped.js";
import { graphView } from "../../../engine/present.js";
import { printResult } from "../../output.js";
import { graphMermaid, graphText } from "../../show/graph.js";

export default async function show(options: { loop?: string; pr?: number; format: string }): Promise<void> {
  const graph = graphView(loadLoop(options.loop ?? (options.pr ? "pr" : "work-item")));
  printResult(options, graph, () => (options.format === "mermaid" ? graphMermaid(graph) : graphText(graph)));
}
