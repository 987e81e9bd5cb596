import type { Engine } from "../engine.js";
import type { Store } from "../ports/store.js";

/** Commands in a source's history do not run. What is written once it is watched does, however late its first poll is. */

const startCursor = (source: string) => `${source} start`;

/** When the source was first watched, in milliseconds. */
export const startOf = async (store: Store, source: string): Promise<number | undefined> =>
  (await store.cursor(startCursor(source)))?.at as number | undefined;

export async function markStarts(engine: Pick<Engine, "ports" | "receive">, sources: string[]): Promise<void> {
  const at = Date.now();
  const marks = [];
  for (const source of sources)
    if (!(await startOf(engine.ports.store, source))) marks.push([startCursor(source), { at }]);
  if (marks.length > 0) await engine.receive([], Object.fromEntries(marks));
}
