import { LoopError } from "../../errors.js";
import type { Tip } from "../../process/facts.js";
import type { Result, ResultOf } from "../../process/inputs.js";
import type { Captured, Folder } from "../ports/workspace.js";
import { words } from "../words.js";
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
    state.hold || state.life !== "live" || state.position.next === "prepare" ? null : await currentConfig(context);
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
  const work = await workspace.capture(words.saved(state.stateFile.workItem), guardedPaths(context));
  const isTip = (tip: Tip | null) => work?.tip.commit === tip?.commit && work?.tip.aside === tip?.aside;
  if (!work || work.changed.length === 0 || isTip(state.branch.captured) || isTip(state.branch.tip)) return nothing;
  if (work.unresolved.length > 0) return { ...nothing, unresolved: true };
  const commit = await onTopOfTip(context, work);
  if (commit === context.tip.commit && !context.branchInfo.specOffBranch) return nothing;
  return { type: "saved", tip: { ...work.tip, commit }, changed: work.changed, config, captured: work.tip };
}

/** Our bookkeeping may have moved on since the checkout was readied. Where the work did not touch it, the newer stands. */
async function onTopOfTip({ workspace, tip }: EffectContext, work: Captured): Promise<string> {
  let merged = await workspace.merge(tip.commit, work.tip.commit);
  if ("conflicts" in merged) {
    const ours = await workspace.read(
      tip.commit,
      merged.conflicts.filter((path) => !work.changed.includes(path)),
    );
    const files = Object.fromEntries(Object.entries(ours).map(([path, text]) => [path, text ?? ""]));
    const { commit } = await workspace.commit(work.tip, files, "Bring the record up to date");
    merged = await workspace.merge(tip.commit, commit);
  }
  return "commit" in merged ? merged.commit : work.tip.commit;
}

/** A person who resumes an item may have mended its config. If that cannot be read, the item keeps the one it has. */
async function currentConfig(context: EffectContext) {
  try {
    const [base] = await context.workspace.fetch([`refs/heads/${context.branchInfo.base}`]);
    return base ? await readConfig(context, base) : null;
  } catch (error) {
    if (error instanceof LoopError) return null;
    throw error;
  }
}

export async function sync(context: EffectContext): Promise<Result> {
  const { workspace, folder, branchInfo, tip, state } = context;
  const at = async (remote: string | null, commit: string, conflict = false): Promise<Result> => {
    const changed = await (folder ? changedByHand(context, folder, commit) : changedSince(context, commit));
    // People merge the base into a branch, or rebase it.
    const [base] = changed.length > 0 && !folder ? await workspace.fetch([`refs/heads/${branchInfo.base}`]) : [];
    const baseCommit = (base && (await workspace.mergeBase(commit, base))) || undefined;
    return { type: "synced", remote, tip: { ...tip, commit }, changed, conflict, baseCommit };
  };
  if (folder) return at(null, await folder.snapshot());
  if (state.branch.pushed === null) return at(null, tip.commit);

  const onFork = branchInfo.fork !== null && state.pullRequest.current;
  const [remote = null] = await workspace.fetch([
    onFork ? `refs/pull/${onFork.number}/head` : `refs/heads/${branchInfo.branch}`,
  ]);
  if (remote === null || remote === tip.commit) return at(remote, tip.commit);
  // With nothing of ours unpushed, the branch is whatever people made of it, even by force.
  if (tip.commit === state.branch.pushed && !onFork) return at(remote, remote);
  const merged = await workspace.merge(tip.commit, remote);
  return "commit" in merged ? at(remote, merged.commit) : at(remote, tip.commit, true);
}
