import type { Operations } from "../../engine/ports/operations.js";
import type { JournalEvent } from "../../engine/views.js";
import { withConnection } from "../connection.js";
import { interruption } from "../interruption.js";
import type { Options } from "../options.js";
import { print, printJsonList } from "../output.js";
import { eventText } from "../show/journal.js";

async function* journal(operations: Operations, workItem?: string, follow?: AbortSignal): AsyncIterable<JournalEvent> {
  let after = 0;
  for (let page = await operations.events({ workItem }); page.length > 0; ) {
    yield* page;
    after = page.at(-1)?.id ?? after;
    page = await operations.events({ workItem, after });
  }
  if (follow) yield* operations.follow({ workItem, after }, follow);
}

export default function events(options: Options & { follow?: boolean }, item?: string): Promise<void> {
  return withConnection(options, async ({ operations }) => {
    const workItem = item === undefined ? undefined : (await operations.resolve({ item, dir: options.repo })).ref;
    // An item that does not exist is an error, not an empty journal.
    if (workItem) await operations.show({ workItem });
    const all = journal(operations, workItem, options.follow ? interruption().signal : undefined);
    if (options.format === "json") return printJsonList(all, options);
    for await (const event of all) print(eventText(event));
  });
}
