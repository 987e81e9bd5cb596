import { existsSync, rmSync } from "node:fs";
import type { Workspace } from "../../engine/ports/workspace.js";
import type { Tip } from "../../process/facts.js";
import { remove } from "../disk.js";
import { treeOfTip } from "../git/commits.js";
import { fetchLinked } from "../git/linked.js";
import { diff, edit, withFiles } from "../git/trees.js";
import { type Checkout, finishPendingStep, hasFiles, stillConflicted, workIn } from "./checkout.js";
import {
  type CheckoutState,
  type Checkpoint,
  lastCheckpoint,
  loadCheckoutState,
  saveCheckoutState,
} from "./checkout-state.js";
import { collectTree } from "./clone.js";

type Start = Parameters<Workspace["begin"]>[0];
type Conflicts = CheckoutState["conflicts"];

const sameTip = (a: Tip, b: Tip) => a.commit === b.commit && a.aside === b.aside;

/**
 * The last checkpoint that `tip` includes, or that an earlier tip did before someone rewrote the branch.
 * Whatever the checkout holds beyond it is work that no tip has had.
 */
async function lastCheckpointIn(
  { clone: { mirror }, objects }: Checkout,
  state: CheckoutState,
  { tip, taken }: Start,
): Promise<Checkpoint> {
  const exact = [state.begun, ...state.captured].findLast((checkpoint) => sameTip(checkpoint.tip, tip));
  if (exact) return exact;
  // After a gate the tip is one commit further, and seeing that takes no process.
  const parent = await objects.commitOf(`${tip.commit}^`).catch(() => null);
  for (const checkpoint of state.captured.toReversed())
    if (
      checkpoint.tip.commit === parent ||
      (taken && sameTip(checkpoint.tip, taken)) ||
      (await mirror.contains(tip.commit, checkpoint.tip.commit))
    )
      return checkpoint;
  return state.begun;
}

async function target({ clone: { mirror }, objects }: Checkout, { tip, files, merge }: Start) {
  const merged =
    merge && !(await mirror.contains(tip.commit, merge)) ? await mirror.mergeTrees(tip.commit, merge) : null;
  const bare = await treeOfTip(mirror, objects, tip, merged?.tree);
  const checkpoint: Checkpoint = {
    tip,
    tree: await withFiles(objects, bare, files),
    merge: merged ? merge : undefined,
  };
  const conflicts: Conflicts = merged?.conflicts.map((path) => ({ path, theirs: merge })) ?? [];
  return { checkpoint, conflicts };
}

/** `onto`, with the work that `tree` holds beyond `from` merged in. A file that is newly laid wins over that work. */
async function carryWork(
  checkout: Checkout,
  state: CheckoutState,
  tree: string,
  from: Checkpoint,
  onto: Checkpoint,
  start: Start,
) {
  const { objects, clone } = checkout;
  const dropped = new Set(state.refused);
  for (const { path } of await diff(objects, from.tree, onto.tree))
    if (Object.hasOwn(start.files, path)) dropped.add(path);
  const work = (await workIn(objects, state, from.tree, tree)).filter(({ path }) => !dropped.has(path));
  if (!work.length) return { tree: onto.tree, conflicts: [] };
  const base = objects.privateCommit(from.tree, []);
  const ours = objects.privateCommit(await edit(objects, from.tree, work), [base]);
  return clone.mirror.mergeTrees(ours, objects.privateCommit(onto.tree, [base]));
}

/** Brings the checkout to the start of the turn. `fresh` is its tree, if it was made just now. */
async function prepareCheckout(checkout: Checkout, start: Start): Promise<{ state: CheckoutState; fresh?: string }> {
  const { clone, objects, statePath } = checkout;
  const stored = loadCheckoutState(statePath);
  const isNew = !stored || !hasFiles(clone.access.cwd);
  const old = stored && !isNew ? await finishPendingStep(checkout, stored) : stored;
  const rebuilds = isNew || old?.hasMoved === true;
  const { checkpoint, conflicts } = await target(checkout, start);
  const head = { commit: start.tip.commit, branch: start.branch, merge: checkpoint.merge };
  const next = async (tree: string, found: Conflicts) => {
    const all = [...(await stillConflicted(objects, tree, old?.conflicts ?? [])), ...found, ...conflicts];
    const unique = [...new Map(all.map((conflict) => [conflict.path, conflict])).values()];
    return { begun: checkpoint, captured: [], branch: start.branch, refused: [], conflicts: unique };
  };
  const apply = (state: CheckoutState) => finishPendingStep(checkout, saveCheckoutState(statePath, state));

  // The usual case: the tip includes all that was captured, and at most our own files differ.
  if (
    old &&
    !rebuilds &&
    !old.refused.length &&
    lastCheckpoint(old).merge === checkpoint.merge &&
    (await lastCheckpointIn(checkout, old, start)) === lastCheckpoint(old)
  ) {
    const changes = await diff(objects, lastCheckpoint(old).tree, checkpoint.tree);
    if (changes.every(({ path }) => Object.hasOwn(start.files, path))) {
      const placement = { ...head, tree: checkpoint.tree, only: changes.map(({ path }) => path) };
      const untouched =
        !changes.length && !old.captured.length && old.branch === start.branch && sameTip(old.begun.tip, start.tip);
      if (untouched && existsSync(`${clone.access.cwd}/.git/HEAD`)) return { state: old };
      return {
        state: await apply({ ...old, ...(await next(checkpoint.tree, [])), pending: { kind: "place", placement } }),
      };
    }
  }

  const linked = await fetchLinked(clone.mirror, objects, checkpoint.tree);
  let carried = { tree: checkpoint.tree, conflicts: [] as string[] };
  if (old) {
    const found = isNew
      ? lastCheckpoint(old).tree
      : (await collectTree(clone, old.linked, lastCheckpoint(old).tree)).tree;
    carried = await carryWork(checkout, old, found, await lastCheckpointIn(checkout, old, start), checkpoint, start);
  }
  if (rebuilds) {
    rmSync(statePath, { force: true });
    await Promise.all([remove(clone.access.cwd), remove(clone.privateGitDir)]);
  }
  const state = await apply({
    ...(await next(
      carried.tree,
      carried.conflicts.map((path) => ({ path })),
    )),
    linked,
    litter: old && !rebuilds ? old.litter : [],
    isSetUp: !rebuilds && old?.isSetUp === true,
    pending: { kind: "place", placement: { ...head, tree: carried.tree } },
  });
  return { state, fresh: rebuilds ? carried.tree : undefined };
}

export async function begin(checkout: Checkout, start: Start, signal: AbortSignal) {
  const { clone, statePath } = checkout;
  const { state, fresh } = await prepareCheckout(checkout, start);
  const conflicts = state.conflicts.map(({ path }) => path);
  const command = state.isSetUp ? null : start.setup;
  if (!command) return { conflicts, setup: null };

  const before = fresh ?? (await collectTree(clone, state.linked, state.begun.tree)).tree;
  const running = saveCheckoutState(statePath, { ...state, pending: { kind: "setup", before } });
  const result = await checkout.setUp(command, fresh ? { tree: fresh, commit: start.tip.commit } : null, signal);
  await finishPendingStep(checkout, { ...running, isSetUp: result.ok });
  return { conflicts, setup: result.ok ? null : result };
}
