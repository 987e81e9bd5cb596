import { setTimeout } from "node:timers/promises";
import type { Operations } from "../../engine/ports/operations.js";
import { withItem } from "../connection.js";
import { interruption } from "../interruption.js";
import type { Options } from "../options.js";
import { forStream, print, printJsonList, say } from "../output.js";
import { type Entry, entryText } from "../show/journal.js";
import { words } from "../words.js";

const LOOK_EVERY_MS = 250;

/** The transcript to its end or, with `follow`, until the item has ended or `follow` aborts. */
async function* entries(operations: Operations, workItem: string, follow?: AbortSignal): AsyncIterable<Entry> {
  for (let after = 0, isLast = !follow; !follow?.aborted; ) {
    const page = await operations.transcript({ workItem, after });
    yield* page.entries;
    after = page.next;
    if (page.entries.length > 0) continue;
    if (isLast) return;
    isLast = ["complete", "closed"].includes((await operations.show({ workItem })).status);
    if (!isLast) await setTimeout(LOOK_EVERY_MS);
  }
}

export default function logs(options: Options & { follow?: boolean }, item: string): Promise<void> {
  return withItem(options, item, async ({ operations }, workItem) => {
    const all = entries(operations, workItem, options.follow ? interruption().signal : undefined);
    if (options.format === "json") return printJsonList(all, options);
    let previous: Entry | undefined;
    for await (const entry of all) {
      process.stdout.write(forStream(process.stdout, entryText(previous, entry)));
      previous = entry;
    }
    if (previous) print();
    else say(words.noTranscript(workItem));
  });
}
