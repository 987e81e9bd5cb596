import { FIND_AGENT_FILES } from "../agent-files.js";

/** The parts of the checkout's scripts that give a reviewer the base's agent files, and later bring the checkout's own back. */

/** In the private git folder. It holds the checkout's own agent files, and exists only while they are set aside. */
export const SET_ASIDE = "own-agent-files.tar";
/** In the private git folder. The daemon lists here the agent files that are not known by their names. */
export const NEXT_OTHERS = "next-other-agent-files";

/** `agent_files` prints those that are in the checkout, whether git tracks them or not. */
export const RESTORE_AGENT_FILES = `set_aside="$PRIVATE_GIT/${SET_ASIDE}" others="$PRIVATE_GIT/other-agent-files"
agent_files() {
  find . -path ./.git -prune -o ${FIND_AGENT_FILES} -prune -print0
  xargs -0 sh -c 'for path; do if [ -e "./$path" ] || [ -L "./$path" ]; then printf "./%s\\0" "$path"; fi; done' sh <"$others"
}
if [ -f "$set_aside" ]; then
  agent_files | xargs -0 rm -rf
  tar -xof "$set_aside"; rm "$set_aside"
fi`;

/** Sets them aside, and writes the tree `$AGENT_FILES` in their place. */
export const REPLACE_AGENT_FILES = `replace_agent_files() {
  mv "$PRIVATE_GIT/${NEXT_OTHERS}" "$others"
  agent_files >"$set_aside.list"
  tar -cf "$set_aside.new" --null -T "$set_aside.list"; mv "$set_aside.new" "$set_aside"
  xargs -0 rm -rf <"$set_aside.list"
  (export GIT_INDEX_FILE="$PRIVATE_GIT/agent-files-index"; private_git read-tree "$AGENT_FILES"; private_git checkout-index --all --force)
}`;
