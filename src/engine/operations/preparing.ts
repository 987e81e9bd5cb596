import { LoopError } from "../../errors.js";
import { codeRepoOf } from "../../process/code-repo.js";
import type { Ticket } from "../../process/facts.js";
import { formatRef, threadOf } from "../../process/ref.js";
import { isTooLong } from "../../reading/own-words.js";
import { ItemTracker } from "../item-tracker.js";
import type { JournalEvent } from "../views.js";
import { checkedRef, type OperationDeps, submit } from "./deps.js";
import { words } from "./words.js";

/** What an operation does before it stores its input, and the refusal that it may get. */

export function given(text: string, what: string, ifEmpty: string | null): string {
  if (ifEmpty && !text.trim()) throw new LoopError("misuse", ifEmpty);
  if (isTooLong(text)) throw new LoopError("misuse", words.tooLong(what));
  return text;
}

export function isWatched(deps: OperationDeps, workItem: string): boolean {
  const { tracker, repo } = checkedRef(workItem);
  return tracker === "local" || deps.repos.includes(repo);
}

/** An inner loop's pull request is in the repository of the outer item. */
export async function ticketOf({ engine }: OperationDeps, workItem: string): Promise<Ticket> {
  const { store } = engine.ports;
  const ref = checkedRef(workItem);
  const outer = ref.pull ? await store.state(formatRef(ref.repo, ref.number)) : null;
  return new ItemTracker(engine.ports, ref.repo, outer ? codeRepoOf(outer) : ref.repo).ticket(threadOf(ref));
}

/** A repository's first poll starts from now, so it has to come before the request that people will answer. */
export async function listenTo({ engine, intake }: OperationDeps, workItem: string): Promise<void> {
  const { repo } = checkedRef(workItem);
  if (!(await engine.ports.store.cursor(repo))) await intake.read(repo);
}

/** An item on a forge exists as soon as its ticket does. */
export async function ensure(deps: OperationDeps, workItem: string): Promise<void> {
  if (!(await deps.engine.ports.store.state(workItem))?.ticket)
    await submit(deps, workItem, { type: "filed", ticket: await ticketOf(deps, workItem) });
}

/** Why an order was refused, if it was. Throws if the order was wrong, or was meant for how things stood before. */
export function refusalIn(events: JournalEvent[]): JournalEvent | undefined {
  const refusal = events.find(({ type }) => type === "graph.refused");
  if (refusal?.result === "misuse") throw new LoopError("misuse", String(refusal.message));
  if (refusal?.result === "stale") throw new LoopError("refused", String(refusal.message));
  return refusal;
}
