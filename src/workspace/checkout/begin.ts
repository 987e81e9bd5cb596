import { existsSync, rmSync } from "node:fs";
import type { Workspace } from "../../engine/ports/workspace.js";
import type { Tip } from "../../process/facts.js";
import { agentFilesOfBase } from "../agent-files.js";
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
import { checkOut, collectTree, hasAgentFilesSetAside } from "./clone.js";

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

/** Saves the step that brings the checkout to the start of the turn. `fresh` is its tree, if that step makes it anew. */
async function planCheckout(checkout: Checkout, start: Start): Promise<{ state: CheckoutState; fresh?: string }> {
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
  const save = (state: CheckoutState) => saveCheckoutState(statePath, state);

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
      const swapsAgentFiles = start.agentFilesOf !== undefined || hasAgentFilesSetAside(clone);
      if (untouched && !swapsAgentFiles && existsSync(`${clone.access.cwd}/.git/HEAD`)) return { state: old };
      return {
        state: save({ ...old, ...(await next(checkpoint.tree, [])), pending: { kind: "place", placement } }),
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
  const state = save({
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
  const { clone, objects, statePath } = checkout;
  const { commit } = start.tip;
  const agentFiles = start.agentFilesOf
    ? await agentFilesOfBase(clone.mirror, objects, commit, start.agentFilesOf)
    : undefined;
  const { state: planned, fresh } = await planCheckout(checkout, start);
  const command = planned.isSetUp ? null : start.setup;
  const state = await finishPendingStep(checkout, planned, command ? undefined : agentFiles);
  const readied = { conflicts: state.conflicts.map(({ path }) => path), agentFiles: agentFiles?.changed ?? [] };
  if (!command) return { ...readied, setup: null };

  const before = fresh ?? (await collectTree(clone, state.linked, state.begun.tree)).tree;
  const running = saveCheckoutState(statePath, { ...state, pending: { kind: "setup", before } });
  const result = await checkout.setUp(command, fresh ? { tree: fresh, commit } : null, signal);
  await finishPendingStep(checkout, { ...running, isSetUp: result.ok });
  if (!result.ok) return { ...readied, setup: result };
  // After the set-up, since that runs the author's code, which can write such files too.
  if (agentFiles)
    await checkOut(clone, state.linked, { tree: commit, only: [], commit, branch: start.branch }, agentFiles);
  return { ...readied, setup: null };
}
