import type { Result } from "../../process/inputs.js";
import { fetchBase } from "./base-branch.js";
import type { EffectContext } from "./context.js";

/** The base's latest commit, if `commit` lacks it. */
export async function newerBase(context: EffectContext, commit: string): Promise<string | null> {
  const base = (await fetchBase(context))?.commit;
  return base && !(await context.contains(commit, base)) ? base : null;
}

/** Merges the base into a branch that was just read. A conflict is left to the agent. */
export async function withBaseMerged(context: EffectContext, synced: Result): Promise<Result> {
  const base = synced.type === "synced" && !synced.conflict && (await newerBase(context, synced.tip.commit));
  if (!base) return synced;
  const merged = await context.workspace.merge(synced.tip.commit, base);
  if ("conflicts" in merged) return { ...synced, conflictingBase: base };
  const changes = await context.workspace.changes(context.tip.commit, merged.commit);
  const changed = changes.map(({ path }) => path);
  return { ...synced, tip: { ...synced.tip, commit: merged.commit }, changed, baseCommit: base };
}
