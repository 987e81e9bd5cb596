import { move } from "../../move.js";
import type { Options } from "../../options.js";

export default function start(options: Options & { loop?: string }, item: string) {
  return move(options, item, (operations, workItem) =>
    operations.start({ workItem, dir: options.repo, loop: options.loop }),
  );
}
