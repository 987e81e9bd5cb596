import { pullsOf } from "../source-kinds.js";

/**
 * Where a comment is written. A number is a ticket, and `!7` is pull request 7 where that is not ticket 7. The id of a
 * comment on such a pull request begins with `!` too, since the tracker's comments may have the same ids.
 */
export type Thread = number | `!${number}`;

/** The thread of a pull request, for the items of this source. It takes an item's ref too. */
export const pullThread = (source: string, number: number): Thread =>
  pullsOf(source) === "among-tickets" ? number : `!${number}`;

/** Whether a thread, or a comment's id, is the code host's and not the tracker's. */
export const isApart = (threadOrId: Thread | string): boolean => String(threadOrId).startsWith("!");

export const numberOf = (thread: Thread): number => (typeof thread === "number" ? thread : Number(thread.slice(1)));

/** Ids that are numbers put the comments of one second in order. Any other id gives NaN. */
export const sequenceOf = (id: string): number => Number(id.replace(/^!/, ""));
