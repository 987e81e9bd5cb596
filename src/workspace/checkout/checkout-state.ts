import { existsSync, readFileSync } from "node:fs";
import type { Tip } from "../../process/facts.js";
import { writeWhole } from "../disk.js";
import type { Linked } from "../git/linked.js";
import type { Entry } from "../git/objects.js";
import type { CheckOutTarget } from "./clone.js";

/** A tip, and the tree that the checkout holds when it has no work beyond that tip. */
export interface Checkpoint {
  tip: Tip;
  tree: string;
  /** The commit that is merged into `tree` and is not yet a parent of the tip. */
  merge?: string;
}

/** What the daemon knows of a checkout. It is kept where no sandbox can see it. */
export interface CheckoutState {
  begun: Checkpoint;
  /** The captures since. The engine may have lost the last ones in a crash. */
  captured: Checkpoint[];
  branch: string;
  linked: Linked;
  /** Files that may hold markers, and the commit whose merge put them there. */
  conflicts: { path: string; theirs?: string }[];
  /** Changes that the last capture refused. The next `begin` undoes them. */
  refused: string[];
  /** What `setup` did to tracked files. */
  litter: [path: string, entry: Entry | null][];
  isSetUp: boolean;
  /** The home has moved, and what `setup` installed may name its old path. The next `begin` builds the checkout anew. */
  hasMoved?: boolean;
  /** Written before a step that changes the checkout, so that one cut short is finished and not taken for work. */
  pending?: { kind: "place"; placement: CheckOutTarget } | { kind: "setup"; before: string };
}

export const lastCheckpoint = (state: CheckoutState): Checkpoint => state.captured.at(-1) ?? state.begun;

export const loadCheckoutState = (path: string): CheckoutState | null =>
  existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : null;

export function saveCheckoutState(path: string, state: CheckoutState): CheckoutState {
  writeWhole(path, JSON.stringify(state));
  return state;
}
