import { LoopError, unlessRefused } from "../../errors.js";
import type { Tip } from "../../process/facts.js";
import type { Result, ResultOf } from "../../process/inputs.js";
import type { Captured, Folder } from "../ports/workspace.js";
import { words } from "../words.js";
import { fetchBase } from "./base-branch.js";
import type { EffectContext } from "./context.js";
import { guardedPaths } from "./guarded-paths.js";
import { readConfig } from "./prepare-branch.js";

/** Takes in work that no turn reported: left in the checkout, or pushed to the branch by someone else. */

const changedSince = async ({ workspace, tip }: EffectContext, commit: string) =>
  commit === tip.commit ? [] : (await workspace.changes(tip.commit, commit)).map(({ path }) => path);

/** A driver who went on to other work while a gate waited must not have that taken for the item's. */
export async function changedByHand(context: EffectContext, folder: Folder, commit: string): Promise<string[]> {
  const [changed, branch] = await Promise.all([changedSince(context, commit), folder.branch()]);
  const { state, branchInfo } = context;
  if (state.agent.hasRun && state.gate && changed.length > 0 && branch && branch !== branchInfo.branch) {
    throw new LoopError("refused", words.otherBranch(branch, branchInfo.branch));
  }
  return changed;
}

export async function save(context: EffectContext): Promise<Result> {
  const { workspace, folder, state } = context;
  const config =
    state.hold || state.life !== "live" || state.position.next === "prepare"
      ? null
      : await unlessRefused(currentConfig(context));
  if (folder && context.branchInfo.byHand) {
    const commit = await folder.snapshot();
    return {
      type: "saved",
      tip: { commit },
      changed: await changedSince(context, commit),
      config,
      branch: (await folder.branch()) ?? undefined,
    };
  }
  const nothing: ResultOf<"saved"> = { type: "saved", tip: context.tip, changed: [], config };
  const work = await workspace.capture(words.saved(state.stateFile.workItem), await guardedPaths(context));
  const isTip = (tip: Tip | null) => work?.tip.commit === tip?.commit && work?.tip.aside === tip?.aside;
  if (!work || work.changed.length === 0 || isTip(state.branch.captured) || isTip(state.branch.tip)) return nothing;
  if (work.unresolved.length > 0) return { ...nothing, unresolved: true };
  const commit = await onTopOfTip(context, work);
  if (commit === null) return { ...nothing, unresolved: true };
  if (commit === context.tip.commit && !context.branchInfo.specOffBranch) return nothing;
  return { type: "saved", tip: { ...work.tip, commit }, changed: work.changed, config, captured: work.tip };
}

/**
 * Our bookkeeping may have moved on since the checkout was readied. Where the work did not touch it, the newer stands.
 * Null if someone has rewritten the branch since, and the work conflicts with that.
 */
async function onTopOfTip(context: EffectContext, work: Captured): Promise<string | null> {
  const { workspace, tip, branchInfo } = context;
  const from = context.state.branch.captured?.commit;
  if (from && !(await context.contains(tip.commit, from)) && (await context.contains(work.tip.commit, from))) {
    const replayed = await workspace.replay({
      from,
      to: work.tip.commit,
      onto: tip.commit,
      base: branchInfo.baseCommit,
    });
    return replayed.conflicts.some((path) => work.changed.includes(path)) ? null : replayed.commit;
  }
  let merged = await workspace.merge(tip.commit, work.tip.commit);
  if ("conflicts" in merged) {
    const ours = await workspace.read(
      tip.commit,
      merged.conflicts.filter((path) => !work.changed.includes(path)),
    );
    const files = Object.fromEntries(Object.entries(ours).map(([path, text]) => [path, text ?? ""]));
    const { commit } = await workspace.commit(work.tip, files, words.recordUpdated);
    merged = await workspace.merge(tip.commit, commit);
  }
  return "commit" in merged ? merged.commit : work.tip.commit;
}

/** A person who resumes an item may have mended its config. If that cannot be read, the item keeps the one it has. */
async function currentConfig(context: EffectContext) {
  const base = await fetchBase(context);
  return base && readConfig(context, base.commit);
}

/** How `commit` differs from the item's own with a newer base merged in. Null if that merge has conflicts. */
async function againstMerge({ workspace, tip }: EffectContext, commit: string, base: string) {
  const merged = await workspace.merge(tip.commit, base);
  if ("conflicts" in merged) return null;
  const besidesBase = (await workspace.changes(merged.commit, commit)).map(({ path }) => path);
  const isCleanMerge = besidesBase.length === 0 && (await workspace.mergeBase(tip.commit, commit)) === tip.commit;
  return { besidesBase, isCleanMerge };
}

export async function sync(context: EffectContext): Promise<Result> {
  const { workspace, folder, branchInfo, tip, state } = context;
  const at = async (remote: string | null, commit: string, conflict = false): Promise<ResultOf<"synced">> => {
    const changed = await (folder ? changedByHand(context, folder, commit) : changedSince(context, commit));
    // People merge the base into a branch, or rebase it.
    const base = changed.length > 0 && !folder ? await fetchBase(context) : null;
    const baseCommit = (base && (await workspace.mergeBase(commit, base.commit))) || undefined;
    const merge =
      baseCommit && baseCommit !== branchInfo.baseCommit && (await againstMerge(context, commit, baseCommit));
    return { type: "synced", remote, tip: { ...tip, commit }, changed, conflict, baseCommit, ...merge };
  };
  if (folder) return at(null, await folder.snapshot());
  const { pushed } = state.branch;
  if (pushed === null) return at(null, tip.commit);

  const onFork = branchInfo.fork !== null && state.pullRequest.current;
  const [remote = null] = await workspace.fetch([
    (onFork && context.forge?.headRef(onFork.number)) || `refs/heads/${branchInfo.branch}`,
  ]);
  if (remote === null || remote === tip.commit) return at(remote, tip.commit);
  // With nothing of ours unpushed, the branch is whatever people made of it, even by force.
  if (tip.commit === pushed && !onFork) return at(remote, remote);
  // A pull request's head may lag behind a push to its fork.
  const isRewritten =
    !(await context.contains(remote, pushed)) && !(onFork && (await context.contains(pushed, remote)));
  if (isRewritten) {
    // A merge would bring back the history that was thrown away, and the files that only it had.
    const ours = { from: pushed, to: tip.commit };
    const { commit, conflicts } = await workspace.replay({ ...ours, onto: remote, base: branchInfo.baseCommit });
    return { ...(await at(remote, commit)), leftOut: { ...ours, paths: conflicts } };
  }
  const merged = await workspace.merge(tip.commit, remote);
  return "commit" in merged ? at(remote, merged.commit) : at(remote, tip.commit, true);
}

/** Makes one commit of those that are not pushed. */
export async function squash({ workspace, tip, branchInfo, state }: EffectContext): Promise<Result> {
  const base = branchInfo.baseCommit;
  const from = state.branch.pushed ?? base;
  const { commit } = await workspace.replay({ from, to: tip.commit, onto: from, base });
  return { type: "squashed", tip: { ...tip, commit } };
}
