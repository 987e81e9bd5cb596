import { move } from "../../move.js";
import type { Options } from "../../options.js";

export default function complete(options: Options & { node?: string }, item: string) {
  return move(options, item, (operations, workItem) => operations.complete({ workItem, node: options.node }));
}
