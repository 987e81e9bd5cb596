import type { Engine } from "../engine.js";
import type { Store } from "../ports/store.js";

/** Commands in a source's history do not run. What is written once it is watched does, however late its first poll is. */

const STARTS = "starts";

/** By source: when it was first watched, in milliseconds. */
const startsIn = async (store: Store) => ((await store.cursor(STARTS)) ?? {}) as Record<string, number>;

export const startOf = async (store: Store, source: string): Promise<number | undefined> =>
  (await startsIn(store))[source];

export async function markStarts(engine: Pick<Engine, "ports" | "receive">, sources: string[]): Promise<void> {
  if (sources.length === 0) return;
  const known = await startsIn(engine.ports.store);
  const added = sources.filter((source) => !known[source]).map((source) => [source, Date.now()]);
  if (added.length > 0) await engine.receive([], { [STARTS]: { ...known, ...Object.fromEntries(added) } });
}
