import { existsSync, readdirSync } from "node:fs";
import type { RunResult } from "../../process/facts.js";
import type { AgentFiles } from "../agent-files.js";
import type { Objects } from "../git/objects.js";
import { type Change, diff, entryAt, FILE_LIMIT, isFile, same } from "../git/trees.js";
import type { SetupRequest } from "../setup/set-up.js";
import { type CheckoutState, saveCheckoutState } from "./checkout-state.js";
import { type Clone, checkOut, collectTree } from "./clone.js";

/** An item's checkout, for the length of one call. */
export interface Checkout {
  clone: Clone;
  objects: Objects;
  statePath: string;
  /** Runs the set-up. `untouched` is what the checkout holds, if it was made just now. */
  setUp(command: string, untouched: SetupRequest["untouched"], signal: AbortSignal): Promise<RunResult>;
}

export const hasFiles = (folder: string): boolean => existsSync(folder) && readdirSync(folder).length > 0;

/** Carries out the state's pending step, whether it was written just now or before a crash. */
export async function finishPendingStep(
  { clone, objects, statePath }: Checkout,
  state: CheckoutState,
  agentFiles?: AgentFiles,
): Promise<CheckoutState> {
  const { pending, ...settled } = state;
  switch (pending?.kind) {
    case undefined:
      return state;
    case "place":
      await checkOut(clone, state.linked, pending.placement, agentFiles);
      return saveCheckoutState(statePath, settled);
    case "setup": {
      const after = await collectTree(clone, state.linked, pending.before, { ignoreNew: true });
      const litter = new Map(state.litter);
      for (const { path, to } of await diff(objects, pending.before, after.tree)) litter.set(path, to);
      return saveCheckoutState(statePath, { ...settled, litter: [...litter] });
    }
  }
}

/** How `tree` differs from `base`, less what `setup` did. */
export async function workIn(objects: Objects, state: CheckoutState, base: string, tree: string): Promise<Change[]> {
  const litter = new Map(state.litter);
  return (await diff(objects, base, tree)).filter(({ path, to }) => {
    const left = litter.get(path);
    return left === undefined || !same(left, to);
  });
}

export async function stillConflicted(objects: Objects, tree: string, conflicts: CheckoutState["conflicts"]) {
  const marked = conflicts.map(async (conflict) => {
    const entry = await entryAt(objects, tree, conflict.path);
    const text = isFile(entry) ? await objects.blob(entry.oid, 4 * FILE_LIMIT) : null;
    return text && /^(<{7}|>{7}) /m.test(text.toString("latin1")) ? [conflict] : [];
  });
  return (await Promise.all(marked)).flat();
}
