import type { Operations } from "../../engine/ports/operations.js";
import type { ItemDetail, JournalEvent } from "../../engine/views.js";
import { unlessUnknown } from "../../errors.js";
import { paint, shortened } from "../output.js";
import { continues, type Entry } from "../show/journal.js";
import { readable } from "../show/markdown.js";
import { indented, widthFor } from "../show/wrap.js";
import { narration } from "./narration.js";
import { statusLine } from "./status-line.js";

const LONGEST_LINE = 160;

type Update = { at: string } & ({ event: JournalEvent } | { entry: Entry });

/** Prints on standard error what an item does from now on: its nodes, its agent's messages and tools, its tests. */
export async function createNarrator(operations: Operations, workItem: string) {
  const after = { event: 0, entry: 0 };
  let deferred: Update[] = [];
  let speech: Entry | undefined;

  async function read(): Promise<Update[]> {
    const updates: Update[] = [];
    for (let before = -1; updates.length > before; ) {
      before = updates.length;
      const events = await operations.events({ workItem, after: after.event });
      const { entries, next } = await operations.transcript({ workItem, after: after.entry });
      after.event = events.at(-1)?.id ?? after.event;
      after.entry = next;
      for (const entry of entries) updates.push({ at: entry.at, entry });
      for (const event of events) updates.push({ at: event.at, event });
    }
    return updates;
  }

  /** Only the first paragraph: a report is shown whole at its gate, and everything is in `logs`. */
  function endSpeech() {
    const text = speech?.kind === "message" && readable(speech.text, widthFor(process.stderr) - 2).split("\n\n")[0];
    if (text) statusLine.say(indented(text, "  "));
    speech = undefined;
  }

  function tellEntry(entry: Entry) {
    if (speech && continues(speech, entry)) {
      speech.text += entry.text;
      return;
    }
    endSpeech();
    if (entry.kind === "message" || entry.kind === "thought") speech = { ...entry };
    else if (entry.kind === "tool") statusLine.say(paint("dim", `  › ${shortened(entry.text, LONGEST_LINE)}`));
  }

  function tellEvent(event: JournalEvent) {
    const line = narration(event);
    if (line || event.type === "turn.ended") endSpeech();
    if (line) statusLine.say(line);
  }

  await unlessUnknown(read());
  return async function tell(item: ItemDetail): Promise<void> {
    if (statusLine.isSuspended) return;
    // The journal and the transcript are read one after the other, so what came during the reads waits for the next call.
    const now = new Date().toISOString();
    const updates = [...deferred, ...(await read())].sort((a, b) => a.at.localeCompare(b.at));
    const isDue = ({ at }: Update) => item.settled || at < now;
    deferred = updates.filter((one) => !isDue(one));
    for (const one of updates.filter(isDue)) "event" in one ? tellEvent(one.event) : tellEntry(one.entry);
    if (item.settled) {
      endSpeech();
      statusLine.clear();
    } else statusLine.show(speech ? speech.text.slice(-60) : (item.activity ?? item.status));
  };
}

export type Narrator = Awaited<ReturnType<typeof createNarrator>>;
