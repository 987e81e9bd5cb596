import type { Effect } from "../process/effects.js";
import type { Input } from "../process/inputs.js";
import { type ItemState, newItem } from "../process/state/item.js";
import { hashOf, pin, pinned } from "./pinned-loops.js";
import type { Database } from "./schema.js";
import { parseStored, withFormat } from "./upgrade/formats.js";
import type { Stored } from "./upgrade/upgrade-step.js";

/** States, inputs and effects, to and from the JSON that is stored. Whatever format is read, the current one comes back. */

/** A part of the state, or a field of a part, that was added since takes its default. */
function withDefaults(stored: Stored): ItemState {
  const fresh: Stored = newItem(stored.ref);
  const parts = Object.entries(fresh).filter(
    ([, part]) => part !== null && typeof part === "object" && !Array.isArray(part),
  );
  const filled = parts.map(([name, part]) => [name, { ...part, ...stored[name] }]);
  return { ...fresh, ...stored, ...Object.fromEntries(filled) };
}

export async function stateIn(tx: Database, json: string): Promise<ItemState> {
  const { stored, upgrades } = parseStored(json);
  if (stored.arming?.loopHash) {
    const { loopHash, ...arming } = stored.arming;
    stored.arming = { ...arming, loop: await pinned(tx, loopHash) };
  }
  return withDefaults(upgrades.reduce((state, upgrade) => upgrade.state(state), stored));
}

export async function storedState(tx: Database, state: ItemState): Promise<string> {
  if (!state.arming?.loop) return withFormat(state);
  const { loop, ...arming } = state.arming;
  await pin(tx, loop);
  return withFormat({ ...state, arming: { ...arming, loopHash: hashOf(loop) } });
}

export async function readState(tx: Database, ref: string): Promise<ItemState | null> {
  const row = await tx.selectFrom("items").select("state").where("ref", "=", ref).executeTakeFirst();
  return row ? stateIn(tx, row.state) : null;
}

export function inputIn({ body, at }: { body: string; at: string }): Input {
  const { stored, upgrades } = parseStored(body);
  return { ...upgrades.reduce((input, upgrade) => upgrade.input(input), stored), at } as Input;
}

export async function effectIn(tx: Database, { ref, body }: { ref: string; body: string }): Promise<Effect> {
  const { stored, upgrades } = parseStored(body);
  const item = upgrades.length > 0 && (await readState(tx, ref));
  return (item ? upgrades.reduce((effect, upgrade) => upgrade.effect(effect, item), stored) : stored) as Effect;
}
