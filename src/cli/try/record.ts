import type { ItemDetail } from "../../engine/views.js";
import { paint, plain, print } from "../output.js";
import { indented } from "../show/wrap.js";
import { words } from "./words.js";

export interface TrialEntry {
  kind: keyof typeof words.headings;
  node: string | null;
  text: string;
}

/** All that is said in a trial, in order. With `prints`, each entry is printed as it comes. */
export function trialRecord(prints: boolean) {
  const entries: TrialEntry[] = [];
  const seen = new Set<string>();

  function add(entry: TrialEntry): void {
    entries.push(entry);
    const heading = paint("bold", words.headings[entry.kind] + (entry.node ? `, at ${entry.node}:` : ":"));
    if (prints) print(`${heading}\n${indented(plain(entry.text), paint("dim", "│ "))}\n`);
  }

  function addNewComments({ comments }: ItemDetail): void {
    for (const { id, own, body } of comments.filter(({ id }) => !seen.has(id))) {
      seen.add(id);
      add({ kind: own ? "comment" : "answer", node: null, text: body.replace(/^<!--.*-->\n?/gm, "") });
    }
  }

  return { entries, add, addNewComments };
}
