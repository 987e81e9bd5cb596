import type { ItemState } from "../../process/state/item.js";

// biome-ignore lint/suspicious/noExplicitAny: the types of an earlier format went with its release. Its stored fixtures stand in for them.
export type Stored = Record<string, any>;

/** Takes what one format stored to the next format. */
export interface Upgrade {
  state(old: Stored): Stored;
  input(old: Stored): Stored;
  /** `item` is already in the current format. */
  effect(old: Stored, item: ItemState): Stored;
}
