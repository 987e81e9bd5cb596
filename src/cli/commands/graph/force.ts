import { reasonOf } from "../../input.js";
import { move } from "../../move.js";
import type { Options } from "../../options.js";

export default function force(options: Options & { to: string; reason: string; actor?: string }, item: string) {
  const request = { toNode: options.to, reason: reasonOf(options), actor: options.actor };
  return move(options, item, (operations, workItem) => operations.force({ workItem, ...request }));
}
