import type { Operations } from "../engine/ports/operations.js";
import type { Move } from "../engine/views.js";
import { withItem } from "./connection.js";
import { carry } from "./live/carry.js";
import type { Options } from "./options.js";
import { paint, plain, printResult } from "./output.js";
import { statusAndNodeText } from "./show/item.js";

const FINE: Move["result"][] = ["moved", "waiting", "already-past"];

/** Makes one move on an item, prints how it went, and gives the exit code. */
export function move(
  options: Options,
  item: string,
  make: (operations: Operations, workItem: string) => Promise<Move>,
) {
  return withItem(options, item, async (connection, workItem) => {
    const made = await make(connection.operations, workItem);
    const isFine = FINE.includes(made.result);
    printResult(options, made, () =>
      [
        `${paint(isFine ? "bold" : "red", made.result)}: ${workItem} is ${statusAndNodeText(made)}`,
        ...made.messages.map((message) => `  - ${plain(message).replaceAll("\n", "\n    ")}`),
      ].join("\n"),
    );
    return (await carry(connection, workItem)) || (isFine ? 0 : 1);
  });
}
