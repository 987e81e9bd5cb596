import type { Captured } from "../../engine/ports/workspace.js";
import { matchesAny } from "../../process/globs.js";
import { identityOf, nextTip } from "../git/commits.js";
import type { Objects } from "../git/objects.js";
import { edit, entryAt, same, toBytes, toText } from "../git/trees.js";
import { type Checkout, finishPendingStep, stillConflicted, workIn } from "./checkout.js";
import { type CheckoutState, lastCheckpoint, saveCheckoutState } from "./checkout-state.js";
import { collectTree } from "./clone.js";
import { createGuard, type Guard, splitByGuard } from "./guard.js";
import { watchIgnored } from "./ignored.js";
import { createSecretCheck } from "./secrets.js";

/** The agent may not resolve a conflict in a path that it may not change, so that takes the merged-in side. */
async function decidedConflicts(objects: Objects, guard: Guard, { conflicts, begun }: CheckoutState) {
  const decided = conflicts.map(async ({ path, theirs }) => {
    if (!theirs) return [];
    const [from, to] = await Promise.all([entryAt(objects, begun.tree, path), entryAt(objects, theirs, path)]);
    return (await guard({ path, from, to })) ? [{ path, bytes: toBytes(path), to }] : [];
  });
  return (await Promise.all(decided)).flat();
}

export async function capture(
  checkout: Checkout,
  stored: CheckoutState,
  message: string,
  guarded: string[],
  secrets: string[],
): Promise<Captured> {
  const { clone, objects, statePath } = checkout;
  const state = await finishPendingStep(checkout, stored);
  const [left, last] = [state.begun.tree, lastCheckpoint(state)];
  const { report } = clone.mirror.site;
  const isReport = matchesAny(report ? [report] : []);
  const ignored = watchIgnored(clone.privateGitDir, clone.access.cwd);
  const [taken, identity, guard] = await Promise.all([
    collectTree(clone, state.linked, last.tree),
    identityOf(clone.mirror),
    createGuard(objects, left, guarded, clone.mirror.site.allowed),
  ]);
  const work = (await workIn(objects, state, left, taken.tree)).filter(({ path, from }) => from || !isReport(path));
  const addsSecret = createSecretCheck(clone.mirror.git, objects, secrets);
  const whyRefused: Guard = async (change) => (await guard(change)) ?? ((await addsSecret(change)) ? "secret" : null);
  const { accepted, refused } = await splitByGuard(whyRefused, work);
  const decided = await decidedConflicts(objects, guard, state);
  const tree = await edit(objects, left, [...accepted, ...decided]);

  const unwanted = refused.filter(({ path, to }) => !decided.some((it) => it.path === path && same(it.to, to)));
  const named = new Map(unwanted.map(({ path, why }) => [path, why]));
  for (const path of taken.repositories) named.set(path, named.get(path) ?? "submodule");

  const hasChanged = tree !== last.tree || last.merge !== undefined;
  const tip = hasChanged ? await nextTip(clone.mirror, objects, identity, { ...last, tree, message }) : last.tip;
  saveCheckoutState(statePath, {
    ...state,
    captured: hasChanged ? [...state.captured, { tip, tree }] : state.captured,
    refused: [...named.keys(), ...decided.map(({ path }) => path)],
  });
  // Running Python leaves bytecode, which is not worth a turn to tell of.
  const bulk = taken.bulk.flatMap(({ bytes, why }) => (why === "bytecode" ? [] : { path: toText(bytes), why }));
  const isBulk = (file: string) => bulk.some(({ path }) => `${file}/`.startsWith(`${path}/`));
  return {
    tip,
    changed: accepted.map(({ path }) => path),
    refused: [...named].map(([path, why]) => ({ path, why })).concat(bulk),
    ignored: ignored().filter((path) => !isReport(path) && !isBulk(path)),
    unresolved: (await stillConflicted(objects, tree, state.conflicts)).map(({ path }) => path),
  };
}
