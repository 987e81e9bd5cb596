import { z } from "zod";
import type { Activity, Cursor, PolledComment } from "../../engine/ports/feed.js";
import type { Changed } from "../../engine/ports/triggers.js";

/** Something that happened to a ticket. Its `id` is the same in every list that shows it. */
export interface Touch {
  number: number;
  id: string;
  at: string;
}

export const updateOf = (number: number, at: string): Touch => ({ number, id: `${number} ${at}`, at });

/** How the changes to a project are read. Times are in milliseconds, by the tracker's clock. */
export interface Changes {
  /** How long a change may take to show in `list`. */
  lagMs: number;
  list(since: number): Promise<Touch[]>;
  /** The ticket as it is now, and at least the comments from `since` on. Null if it has left the project. */
  read(number: number, since: number): Promise<{ ticket: Omit<Changed, "since">; comments: PolledComment[] } | null>;
}

const position = z.object({
  /** When polling began. What is older is history. */
  start: z.number(),
  /** Everything from before this time has been dealt with. */
  since: z.number(),
  /** The later updates and comments that have been, with the time of each. */
  seen: z.record(z.string(), z.number()),
});

/** A first cursor, for polling that began at this time by the tracker's clock. */
export const startingAt = (start: number): Cursor => ({ start, since: start, seen: {} });

/** Lists what was touched, and reads only the tickets with a touch that is new. `now` is by the tracker's clock. */
export async function pollChanges(changes: Changes, cursor: Cursor, now: number): Promise<Activity> {
  const last = position.parse(cursor);
  const isDue = ({ at }: { at: string }) => Date.parse(at) >= last.since && Date.parse(at) > last.start;
  const isUnseen = ({ id }: { id: string }) => !(id in last.seen);
  const touches = (await changes.list(last.since)).filter(isDue);

  const seen: { id: string; at: string }[] = [...touches];
  const comments: PolledComment[] = [];
  const changed: Changed[] = [];
  for (const number of new Set(touches.filter(isUnseen).map(({ number }) => number))) {
    const read = await changes.read(number, last.since);
    if (!read) continue;
    const news = read.comments.filter(isDue).filter(isUnseen);
    comments.push(...news);
    changed.push({ ...read.ticket, since: new Date(last.since).toISOString() });
    seen.push(...news, updateOf(number, read.ticket.at));
  }

  // With nothing listed the cursor stays as it is, and so is not stored again.
  const since = touches.length > 0 ? Math.max(last.since, now - changes.lagMs) : last.since;
  const times = [...Object.entries(last.seen), ...seen.map(({ id, at }) => [id, Date.parse(at)] as const)];
  return {
    comments: comments.sort((a, b) => a.at.localeCompare(b.at)),
    changed,
    base: null,
    movedTo: null,
    cursor: { start: last.start, since, seen: Object.fromEntries(times.filter(([, at]) => at >= since)) },
  };
}
