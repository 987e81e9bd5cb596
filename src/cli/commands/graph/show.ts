import { findShipped } from "../../../config/loops/shipped.js";
import { graphView } from "../../../engine/present.js";
import { catalogFor, loopIn } from "../../loops.js";
import { printResult } from "../../output.js";
import { graphMermaid, graphText } from "../../show/graph.js";

export default async function show(options: {
  loop?: string;
  pr?: number;
  format: string;
  config?: string;
}): Promise<void> {
  const name = options.loop ?? (options.pr ? "pr" : "work-item");
  // A shipped loop is shown without reading the config, which may be wrong or missing.
  const graph = graphView(findShipped(name) ?? loopIn(catalogFor(options), name));
  printResult(options, graph, () => (options.format === "mermaid" ? graphMermaid(graph) : graphText(graph)));
}
