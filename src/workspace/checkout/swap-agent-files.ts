import { agentFilesOfBase, FIND_AGENT_FILES } from "../agent-files.js";
import type { Linked } from "../git/linked.js";
import type { Objects } from "../git/objects.js";
import { type Clone, checkOut, finishScript, runScript } from "./clone.js";
import { PRELUDE } from "./scripts.js";

/** `list` prints the agent files that are in the checkout, whether git tracks them or not. */
const LIST = `${PRELUDE}
own="$PRIVATE_GIT/own-agent-files.tar" others="$PRIVATE_GIT/other-agent-files"
list() {
  find . -path ./.git -prune -o \\( ${FIND_AGENT_FILES} \\) -prune -print0
  xargs -0 sh -c 'for path; do if [ -e "./$path" ] || [ -L "./$path" ]; then printf "./%s\\0" "$path"; fi; done' sh <"$others"
}
`;

/** `.git` goes too: its hooks and settings run when an agent calls git. */
const SWAP = `${LIST}
cat >"$others"
list >"$own.list"
tar -cf "$own.new" --null -T "$own.list"; mv "$own.new" "$own"
xargs -0 rm -rf <"$own.list"; rm -rf .git
export GIT_INDEX_FILE="$PRIVATE_GIT/agent-files-index"
private_git read-tree "$TREE"; private_git checkout-index --all --force
`;

const RESTORE = `${LIST}
[ -f "$own" ] || exit 0
list | xargs -0 rm -rf
tar -xof "$own"; rm "$own"
`;

/** Sets the checkout's agent files aside, and writes those of `base`. Gives the paths that differ from `commit`'s. */
export async function swapInAgentFiles(
  clone: Clone,
  objects: Objects,
  linked: Linked,
  head: { commit: string; branch?: string },
  base: string,
): Promise<string[]> {
  const { tree, changed, others } = await agentFilesOfBase(
    clone.mirror,
    objects,
    head.commit,
    base,
    clone.mirror.site.instructions,
  );
  await finishScript(runScript(clone, SWAP, linked, { TREE: tree }), others.join("\0"));
  await checkOut(clone, linked, { ...head, tree: head.commit, only: [] });
  return changed;
}

export const restoreAgentFiles = (clone: Clone, linked: Linked): Promise<void> =>
  finishScript(runScript(clone, RESTORE, linked, {}));
