import { existsSync, rmSync } from "node:fs";
import type { Workspace } from "../../engine/ports/workspace.js";
import type { Tip } from "../../process/facts.js";
import { remove } from "../disk.js";
import { treeOfTip } from "../git/commits.js";
import { fetchLinked } from "../git/linked.js";
import { diff, edit, lay } from "../git/trees.js";
import { type Checkout, isThere, settle, stillMarked, workIn } from "./checkout.js";
import { take } from "./clone.js";
import { type CheckoutRecord, lastMark, loadRecord, type Mark, saveRecord } from "./record.js";

type Start = Parameters<Workspace["begin"]>[0];
type Conflicts = CheckoutRecord["conflicts"];

const sameTip = (a: Tip, b: Tip) => a.commit === b.commit && a.aside === b.aside;

/** The last mark that `tip` includes. Whatever the checkout holds beyond it is work that no tip has. */
async function markUnder({ clone: { mirror }, objects }: Checkout, record: CheckoutRecord, tip: Tip): Promise<Mark> {
  const exact = [record.begun, ...record.captured].findLast((mark) => sameTip(mark.tip, tip));
  if (exact) return exact;
  // After a gate the tip is one commit further, and seeing that takes no process.
  const parent = await objects.commitOf(`${tip.commit}^`).catch(() => null);
  for (const mark of record.captured.toReversed())
    if (mark.tip.commit === parent || (await mirror.holds(tip.commit, mark.tip.commit))) return mark;
  return record.begun;
}

async function target({ clone: { mirror }, objects }: Checkout, { tip, files, merge }: Start) {
  const merged = merge && !(await mirror.holds(tip.commit, merge)) ? await mirror.mergeTrees(tip.commit, merge) : null;
  const bare = await treeOfTip(mirror, objects, tip, merged?.tree);
  const mark: Mark = { tip, tree: await lay(objects, bare, files), merge: merged ? merge : undefined };
  const conflicts: Conflicts = merged?.conflicts.map((path) => ({ path, theirs: merge })) ?? [];
  return { mark, conflicts };
}

/** `onto`, with the work that `tree` holds beyond `from` merged in. A file that is newly laid wins over that work. */
async function carryWork(
  checkout: Checkout,
  record: CheckoutRecord,
  tree: string,
  from: Mark,
  onto: Mark,
  start: Start,
) {
  const { objects, clone } = checkout;
  const dropped = new Set(record.refused);
  for (const { path } of await diff(objects, from.tree, onto.tree))
    if (Object.hasOwn(start.files, path)) dropped.add(path);
  const work = (await workIn(objects, record, from.tree, tree)).filter(({ path }) => !dropped.has(path));
  if (!work.length) return { tree: onto.tree, conflicts: [] };
  const base = objects.privateCommit(from.tree, []);
  const ours = objects.privateCommit(await edit(objects, from.tree, work), [base]);
  return clone.mirror.mergeTrees(ours, objects.privateCommit(onto.tree, [base]));
}

/** Brings the checkout to the start of the turn. `fresh` is its tree, if it was made just now. */
async function ready(checkout: Checkout, start: Start): Promise<{ record: CheckoutRecord; fresh?: string }> {
  const { clone, objects, recordPath } = checkout;
  const stored = loadRecord(recordPath);
  const isNew = !stored || !isThere(clone.access.cwd);
  const old = stored && !isNew ? await settle(checkout, stored) : stored;
  const { mark, conflicts } = await target(checkout, start);
  const head = { commit: start.tip.commit, branch: start.branch, merge: mark.merge };
  const next = async (tree: string, found: Conflicts) => {
    const all = [...(await stillMarked(objects, tree, old?.conflicts ?? [])), ...found, ...conflicts];
    const unique = [...new Map(all.map((conflict) => [conflict.path, conflict])).values()];
    return { begun: mark, captured: [], branch: start.branch, refused: [], conflicts: unique };
  };
  const apply = (record: CheckoutRecord) => settle(checkout, saveRecord(recordPath, record));

  // The usual case: the tip includes all that was captured, and at most our own files differ.
  if (
    old &&
    !isNew &&
    !old.refused.length &&
    lastMark(old).merge === mark.merge &&
    (await markUnder(checkout, old, start.tip)) === lastMark(old)
  ) {
    const changes = await diff(objects, lastMark(old).tree, mark.tree);
    if (changes.every(({ path }) => Object.hasOwn(start.files, path))) {
      const placement = { ...head, tree: mark.tree, only: changes.map(({ path }) => path) };
      const untouched =
        !changes.length && !old.captured.length && old.branch === start.branch && sameTip(old.begun.tip, start.tip);
      if (untouched && existsSync(`${clone.access.cwd}/.git/HEAD`)) return { record: old };
      return { record: await apply({ ...old, ...(await next(mark.tree, [])), pending: { kind: "place", placement } }) };
    }
  }

  const linked = await fetchLinked(clone.mirror, objects, mark.tree);
  let carried = { tree: mark.tree, conflicts: [] as string[] };
  if (old) {
    const held = isNew ? lastMark(old).tree : (await take(clone, old.linked, lastMark(old).tree)).tree;
    carried = await carryWork(checkout, old, held, await markUnder(checkout, old, start.tip), mark, start);
  }
  if (isNew) {
    rmSync(recordPath, { force: true });
    await Promise.all([remove(clone.access.cwd), remove(clone.ledger)]);
  }
  const record = await apply({
    ...(await next(
      carried.tree,
      carried.conflicts.map((path) => ({ path })),
    )),
    linked,
    litter: old && !isNew ? old.litter : [],
    isSetUp: !isNew && old?.isSetUp === true,
    pending: { kind: "place", placement: { ...head, tree: carried.tree } },
  });
  return { record, fresh: isNew ? carried.tree : undefined };
}

export async function begin(checkout: Checkout, start: Start, signal: AbortSignal) {
  const { clone, recordPath } = checkout;
  const { record, fresh } = await ready(checkout, start);
  const conflicts = record.conflicts.map(({ path }) => path);
  const command = record.isSetUp ? null : start.setup;
  if (!command) return { conflicts, setup: null };

  const before = fresh ?? (await take(clone, record.linked, record.begun.tree)).tree;
  const running = saveRecord(recordPath, { ...record, pending: { kind: "setup", before } });
  const result = await checkout.shell([command], signal);
  await settle(checkout, { ...running, isSetUp: result.ok });
  return { conflicts, setup: result.ok ? null : result };
}
