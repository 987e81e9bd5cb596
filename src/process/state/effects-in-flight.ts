import type { Effect } from "../effects.js";

export interface AwaitedEffect {
  key: number;
  type: Effect["type"];
  queued: boolean;
  started: boolean;
  /** Why it failed, while it waits to be tried again. */
  delay: string | null;
}

export interface EffectsInFlight {
  /** The one effect whose result the walk waits for. Any other result is stale. */
  awaiting: AwaitedEffect | null;
  lastKey: number;
  /** Why the tracker could not be reached, until something lands on it again. */
  outage: string | null;
  /** Done before anything else, whatever the hold, in this order. */
  due: { save: boolean; commit: boolean; push: boolean; pull: boolean; release: boolean };
}

export const newEffects = (): EffectsInFlight => ({
  awaiting: null,
  lastKey: 0,
  outage: null,
  due: { save: false, commit: false, push: false, pull: false, release: false },
});

/** Work that is still in the checkout is saved before the new walk begins. */
export const effectsForNewWalk = (effects: EffectsInFlight): EffectsInFlight => ({
  ...effects,
  due: { ...newEffects().due, save: effects.due.save },
});
