import type { ItemState } from "../state/item.js";
import type { Visit } from "../state/position.js";

/**
 * Work that was sent back, and comes out of its turn unchanged, is still what people were shown. It returns to where
 * it was. Nothing is committed, pushed or described anew, so the forge dismisses no approval of it.
 */

/** Called once the work has gone back. A node that never ran has its work yet to do, and so have those after it. */
export function allowReturn({ position, stateFile, arming }: ItemState, to: NonNullable<Visit["returnsTo"]>): void {
  if (position.leftAt[stateFile.currentNode] && arming?.mode !== "by-hand") position.visit.returnsTo = to;
}

/** Where the work returns to if it passes as it is. Null once it has changed. */
export function returnOf({ position, branch }: ItemState): Visit["returnsTo"] | null {
  const { from, returnsTo } = position.visit;
  const isUnchanged = !branch.toMerge && from?.commit === branch.tip?.commit && from?.aside === branch.tip?.aside;
  return (isUnchanged && returnsTo) || null;
}
