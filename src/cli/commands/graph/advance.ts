import { move } from "../../move.js";
import type { Options } from "../../options.js";

export default function advance(options: Options, item: string) {
  return move(options, item, (operations, workItem) => operations.advance({ workItem }));
}
