import { unlessRefused } from "../../errors.js";
import type { ItemAccess } from "./context.js";

/** The base branch and its latest commit. One that was renamed is found by its new name. Null if there is none. */
export async function fetchBase(item: ItemAccess, known = item.branchInfo.base) {
  const [commit] = await item.workspace.fetch([`refs/heads/${known}`]);
  if (commit) return { name: known, commit };
  const name = await unlessRefused(presentName(item));
  const [renamed] = name && name !== item.branchInfo.branch ? await item.workspace.fetch([`refs/heads/${name}`]) : [];
  return name && renamed ? { name, commit: renamed } : null;
}

/** A forge points its pull requests, and its default, at a branch's new name. */
async function presentName({ state, codeHost }: ItemAccess): Promise<string> {
  const pull = state.pullRequest.current;
  return pull?.state === "open" && codeHost.forge
    ? (await codeHost.forge.pull(pull.number)).base
    : codeHost.defaultBranch();
}
