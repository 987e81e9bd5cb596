import type { Operations } from "../../engine/ports/operations.js";
import type { Item } from "../../engine/views.js";
import { LoopError } from "../../errors.js";
import { refOf } from "../../process/ref.js";
import { isHolder, withConnection } from "../connection.js";
import type { Options } from "../options.js";
import { columns, headings, oneLine, paint, print, printJson, say, shortened } from "../output.js";
import { itemJson, statusText } from "../show/item.js";
import { words } from "../words.js";

const LONGEST_TITLE = 60;

async function allItems(operations: Operations): Promise<Item[]> {
  // An item that moves between two pages may be given twice.
  const items = new Map<string, Item>();
  for (let offset: number | null = 0; offset !== null; ) {
    const page = await operations.list({ offset });
    for (const item of page.items) items.set(item.ref, item);
    offset = page.next;
  }
  return [...items.values()];
}

/** The items of the repository at `dir`: its local tickets, and those of the forge that it is a clone of. */
async function ofRepository(operations: Operations, items: Item[], dir: string): Promise<Item[]> {
  const refs = items.map(({ ref }) => refOf(ref)).sort((a, b) => a.number - b.number);
  const here = new Set<string>();
  for (const number of new Set(new Map(refs.map(({ repo, number }) => [repo, number])).values())) {
    try {
      here.add(refOf((await operations.resolve({ item: String(number), dir })).ref).repo);
    } catch (error) {
      if (!(error instanceof LoopError && error.kind === "unknown")) throw error;
    }
  }
  return items.filter(({ ref, codeRepo }) => here.has(codeRepo ?? refOf(ref).repo));
}

function row(item: Item): string[] {
  return [
    oneLine(item.ref),
    statusText(item.status),
    item.currentNode ?? "",
    shortened(item.title, LONGEST_TITLE),
    item.asks ? paint("yellow", item.asks.kind) : "",
  ];
}

export default function list(options: Options): Promise<void> {
  return withConnection(options, async (connection) => {
    const { operations } = connection;
    const all = await allItems(operations);
    const items = options.repoGiven ? await ofRepository(operations, all, options.repo) : all;
    if (options.format === "json") return printJson(items.map(itemJson));
    if (items.length === 0) return say(words.noItems);
    print(columns([headings("ITEM", "STATUS", "NODE", "TITLE", "NEEDS"), ...items.map(row)]));
    if (isHolder(connection) && items.some(({ status }) => status === "working")) say(words.standingStill);
  });
}
