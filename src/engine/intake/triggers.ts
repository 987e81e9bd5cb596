import { LoopError } from "../../errors.js";
import { isOfferedIn } from "../../process/catalog.js";
import type { Ticket } from "../../process/facts.js";
import type { Loop } from "../../process/loop.js";
import { formatRef, readOnlyRef } from "../../process/ref.js";
import type { Rules } from "../../process/rules.js";
import type { Trigger } from "../../process/state/arming.js";
import type { Ports } from "../ports/ports.js";

/** What the triggers other than a keyword have in common. */

/** Who arms an item when the trigger is the operator's own. */
export const BY_OPERATOR = "operator";

/** Asked on every use, since the loops can change while the daemon runs. */
export const loopsWith = (trigger: Trigger, { loops, graphEnabled }: Rules, repo: string): Loop[] =>
  graphEnabled ? loops.filter((loop) => loop.on[trigger] && isOfferedIn(loop, repo)) : [];

/** The item that walks this loop on a ticket. */
export const itemOf = (repo: string, number: number, loop: Loop): string =>
  loop.workspace === "read-only" ? readOnlyRef(formatRef(repo, number), loop.name) : formatRef(repo, number);

/** The source of the input that arms a ticket which a schedule filed. */
export const scheduledSource = (repo: string, number: number): string => `${repo} scheduled ${number}`;

/** One ticket that cannot be read must not hold up the poll. An outage does, so that nothing is missed. */
export const unlessRefused = <T>({ log }: Ports, repo: string, reading: Promise<T>): Promise<T | null> =>
  reading.catch((error) => {
    if (!(error instanceof LoopError)) throw error;
    log("warn", "a trigger could not be read", { repo, error: error.message });
    return null;
  });

/** Null if it has been closed or deleted since it was listed. */
export async function ticketIfOpen(ports: Ports, repo: string, number: number): Promise<Ticket | null> {
  const ticket = await unlessRefused(ports, repo, ports.source(repo).tracker.ticket(number));
  return ticket?.open ? ticket : null;
}

/** Forges tell neither labels nor logins apart by case. */
export const isSameName = (a: string | null | undefined, b: string): boolean => a?.toLowerCase() === b.toLowerCase();
