import type { ItemDetail } from "../../engine/views.js";
import { refOf } from "../../process/ref.js";
import type { Connection } from "../connection.js";
import { INTERRUPTED, interruption } from "../interruption.js";
import type { Options } from "../options.js";
import { paint, say } from "../output.js";
import { statusAndNodeText, usageText } from "../show/item.js";
import { readable } from "../show/markdown.js";
import { indented, widthFor } from "../show/wrap.js";
import { howTo, words } from "../words.js";
import { createNarrator, type Narrator } from "./narrator.js";
import { statusLine } from "./status-line.js";
import { watch } from "./watch.js";

/** Tells what the item does until it needs a person or ends. It is not `settled` if `signal` came first. */
export function untilSettled({ operations }: Connection, ref: string, tell: Narrator, signal: AbortSignal) {
  return watch(operations, ref, signal, async (item) => {
    await tell(item);
    return item.settled;
  }).finally(() => statusLine.clear());
}

/** Shows the product's latest comment, unless it is one of those `seen`. */
export function showRequest(item: ItemDetail, seen: Set<string>): void {
  const latest = item.comments.findLast(({ own }) => own);
  if (!latest || seen.has(latest.id)) return;
  seen.add(latest.id);
  say(`\n${indented(readable(latest.body, widthFor(process.stderr) - 2), paint("yellow", "┃ "))}\n`);
}

/** An item's status and cost, as a command's last words. A complete local item also gets its merge command. */
export async function outcomeText({ operations }: Connection, item: ItemDetail, options: Options): Promise<string> {
  const cost = item.usage?.turns ? ` (${usageText(item.usage)})` : "";
  const head = `${item.ref} is ${statusAndNodeText(item)}${cost}.`;
  if (item.status !== "complete" || refOf(item.ref).tracker !== "local") return head;
  const { changes } = await operations.artifacts({ workItem: item.ref });
  const dir = options.repoGiven ? options.repo : null;
  return `${head}\n${item.branch && changes.length > 0 ? words.merge(item.latestBranch ?? item.branch, dir) : words.nothingToMerge}`;
}

/** What the person should type next. Null if the item has ended. */
export function nextStepText(connection: Connection, item: ItemDetail): string | null {
  const how = howTo(item.ref, connection.config);
  if (!item.settled) return `${words.interrupted} ${connection.isDaemon() ? how.watch : how.resume}`;
  if (item.status === "unarmed") return how.arm;
  if (item.asks) return how.answer(item.asks);
  return item.status === "paused" || item.status === "stopped" ? how.resume : null;
}

/** With no daemon, this process does the item's work until it settles. Gives the exit code: 0 unless it is interrupted. */
export async function carry(connection: Connection, ref: string): Promise<number> {
  if (connection.isDaemon()) return 0;
  const tell = await createNarrator(connection.operations, ref);
  const item = await untilSettled(connection, ref, tell, interruption().signal);
  if (item.settled) return 0;
  say(nextStepText(connection, item) ?? "");
  return INTERRUPTED;
}
