import { findShipped } from "../../config/loops/shipped.js";
import type { ItemDetail } from "../../engine/views.js";
import { LoopError } from "../../errors.js";
import type { Loop } from "../../process/loop.js";
import { nodeOf } from "../../process/loop.js";
import { keywordFor } from "../../reading/commands.js";
import { readGoal } from "../../reading/goal.js";
import type { Connection } from "../connection.js";
import { words } from "../words.js";
import { showRequest, untilSettled } from "./carry.js";
import { createNarrator } from "./narrator.js";
import { watch } from "./watch.js";

/** An item that needs a person. */
export type Asking = ItemDetail & { asks: NonNullable<ItemDetail["asks"]> };

/** Whoever answers the gates of a walk. */
export interface Answerer {
  /** Whether it shows the phase checklist in a way of its own. */
  showsChecklist: boolean;
  /** The comment to post, or null to leave the item waiting. It gives up when `signal` aborts. */
  answer(item: Asking, signal: AbortSignal): Promise<string | null>;
}

export function chooseLoop(name: string, among: string[]): Loop {
  const found = findShipped(name);
  if (!found || !among.includes(found.alias ?? found.name))
    throw new LoopError("misuse", words.noSuchLoop(name, among));
  return found;
}

export function keyword({ config }: Pick<Connection, "config">, name: string): string {
  const spelt = keywordFor(config.routing.control.keywords, name);
  if (!spelt) throw new LoopError("misuse", words.keywordOff(name));
  return spelt;
}

/** The comment that arms a ticket. For a loop that asks for a goal, it also carries the one that the task states. */
export const arming = (connection: Connection, loop: Loop, task: string): string =>
  (findShipped(loop.name) ? keyword(connection, loop.command) : (loop.on.keyword ?? loop.name)) +
  (nodeOf(loop, loop.start).gate === "goal" && readGoal(task) ? `\n\n${task}` : "");

/** Asks, unless someone answers elsewhere first, as on the dashboard. */
async function ask({ operations }: Connection, item: Asking, answerer: Answerer, signal: AbortSignal) {
  const over = new AbortController();
  const either = AbortSignal.any([signal, over.signal]);
  const hasMoved = (now: ItemDetail) => now.asks?.since !== item.asks.since || now.status !== item.status;
  const watching = watch(operations, item.ref, either, hasMoved).finally(() => over.abort());
  const [now, body] = await Promise.all([watching, answerer.answer(item, either).finally(() => over.abort())]);
  return { body, answeredElsewhere: hasMoved(now) };
}

/** Arms an item and follows it until it ends, `answerer` leaves it waiting, or `signal` aborts. */
export async function walk(
  connection: Connection,
  { ref: ticket, ...comment }: { ref: string; body: string; loop?: string; agent?: string },
  answerer: Answerer,
  signal: AbortSignal,
): Promise<ItemDetail> {
  const { operations } = connection;
  const tellOfTicket = await createNarrator(operations, ticket);
  const seen = new Set<string>();
  // A daemon of an earlier release gives no ref.
  const { ref = ticket } = await operations.comment({ workItem: ticket, ...comment });
  const tell = ref === ticket ? tellOfTicket : await createNarrator(operations, ref);
  for (;;) {
    const item = await untilSettled(connection, ref, tell, signal);
    const { asks } = item;
    if (!item.settled || !asks) return item;
    if (asks.kind !== "selection" || !answerer.showsChecklist) showRequest(item, seen);
    const reply = await ask(connection, { ...item, asks }, answerer, signal);
    if (reply.answeredElsewhere) continue;
    if (reply.body === null) return item;
    await operations.comment({ workItem: ref, body: reply.body, commit: item.commit ?? undefined });
  }
}
