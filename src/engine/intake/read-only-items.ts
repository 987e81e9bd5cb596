import { loopArmedBy } from "../../process/catalog.js";
import { readOnlyRef } from "../../process/ref.js";
import type { ItemState } from "../../process/state/item.js";
import type { Ports } from "../ports/ports.js";

/** A read-only loop walks in an item of its own, so that it changes nothing of the branch loop on the same thread. */

export const isUnderWay = ({ life, hold }: ItemState) => life === "live" && hold?.kind !== "stopped";

const ACTS_ON: Record<string, (state: ItemState) => boolean> = {
  pause: (state) => isUnderWay(state) && !state.hold,
  resume: ({ hold }) => hold !== null,
  stop: isUnderWay,
  cleanup: ({ branch }) => branch.info !== null && !branch.checkoutReleased,
};

/**
 * The items that a command on the thread `ticket` is for, if a read-only one is among them. Null if it is only for
 * `owner`, the item that gets the thread's other comments. `withNews` are the items that this poll has earlier comments for.
 */
export async function withReadOnlyItems(
  { store, rules }: Pick<Ports, "store" | "rules">,
  command: string,
  ticket: string,
  owner: string,
  withNews = new Set<string>(),
): Promise<string[] | null> {
  const loop = loopArmedBy(rules.loops, command);
  if (loop?.workspace === "read-only") return [readOnlyRef(ticket, loop.name)];
  if (!Object.hasOwn(ACTS_ON, command)) return null;
  const refs: string[] = [];
  const justArmed = rules.loops.map(({ name }) => readOnlyRef(ticket, name)).filter((ref) => withNews.has(ref));
  for (const ref of new Set([owner, ...(await store.readOnlyItems(ticket)), ...justArmed])) {
    const state = await store.state(ref);
    // A state that lacks an earlier comment, such as the `pause` before a `resume`, cannot tell what the command would do.
    if (withNews.has(ref) || (state && ACTS_ON[command]?.(state))) refs.push(ref);
  }
  return refs.some((ref) => ref !== owner) ? refs : null;
}
