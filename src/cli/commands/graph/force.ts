import { reasonOf } from "../../input.js";
import { move } from "../../move.js";
import type { Options } from "../../options.js";

export default function force(
  options: Options & { to: string; reason: string; actor?: string; at?: string },
  item: string,
) {
  const { to: toNode, actor, at: currentNode, idempotencyKey } = options;
  const request = { toNode, reason: reasonOf(options), actor, currentNode, idempotencyKey };
  return move(options, item, (operations, workItem) => operations.force({ workItem, ...request }));
}
