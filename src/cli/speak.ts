import type { Operations } from "../engine/ports/operations.js";
import { unlessUnknown } from "../errors.js";
import { withItem } from "./connection.js";
import { INTERRUPTED, interruption } from "./interruption.js";
import { nextStepText, outcomeText, showRequest, untilSettled } from "./live/carry.js";
import { createNarrator } from "./live/narrator.js";
import type { Options } from "./options.js";
import { printResult, say } from "./output.js";

/** Sends a comment or an answer, and tells what came of it. */
export function speak(
  options: Options,
  name: string,
  send: (operations: Operations, workItem: string) => Promise<{ id: string; ref?: string }>,
) {
  return withItem(options, name, async (connection, named) => {
    const { operations } = connection;
    // A forge's ticket becomes an item with its first comment.
    const before = await unlessUnknown(operations.show({ workItem: named }));
    let tell = options.wait || !connection.isDaemon() ? await createNarrator(operations, named) : null;
    const { signal } = interruption();
    // A daemon of an earlier release gives no ref.
    const { id, ref = named } = await send(operations, named);
    if (tell && ref !== named) tell = await createNarrator(operations, ref);
    const item = await (tell ? untilSettled(connection, ref, tell, signal) : operations.show({ workItem: ref }));
    const { status, currentNode } = item;
    if (item.settled) showRequest(item, new Set(before?.comments.map((earlier) => earlier.id)));
    const outcome = await outcomeText(connection, item, options);
    printResult(options, { id, ref, status, currentNode }, () => outcome);
    if (!tell) return 0;
    const next = nextStepText(connection, item);
    if (next) say(next);
    return item.settled ? 0 : INTERRUPTED;
  });
}
