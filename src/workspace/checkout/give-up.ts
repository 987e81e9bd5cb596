import { matchesAny } from "../../process/globs.js";
import { remove } from "../disk.js";
import { type Checkout, finishPendingStep, workIn } from "./checkout.js";
import { type CheckoutState, lastCheckpoint, saveCheckoutState } from "./checkout-state.js";
import { collectTree } from "./clone.js";

/** Whether the checkout holds changes that no commit has, as after a turn that failed or a person's edits. */
export async function holdsWork(checkout: Checkout, stored: CheckoutState): Promise<boolean> {
  const { clone, objects, statePath } = checkout;
  const state = await finishPendingStep(checkout, stored);
  // Its time says when the checkout was last looked at.
  saveCheckoutState(statePath, state);
  const last = lastCheckpoint(state).tree;
  const { tree, repositories } = await collectTree(clone, state.linked, last);
  const { report } = clone.mirror.site;
  const isReport = matchesAny(report ? [report] : []);
  const work = await workIn(objects, state, last, tree);
  return repositories.length > 0 || work.some(({ path }) => !state.refused.includes(path) && !isReport(path));
}

/** Writes the files of a checkout that was given up, and leaves the set-up to the next turn. */
export async function writeFilesAgain(checkout: Checkout, state: CheckoutState): Promise<void> {
  const { tip, tree, merge } = lastCheckpoint(state);
  const pending = { kind: "place", placement: { tree, commit: tip.commit, branch: state.branch, merge } } as const;
  await remove(checkout.clone.privateGitDir);
  const bare = saveCheckoutState(checkout.statePath, { ...state, litter: [], isSetUp: false, pending });
  await finishPendingStep(checkout, bare);
}
