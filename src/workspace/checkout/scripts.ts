import { REPLACE_AGENT_FILES, RESTORE_AGENT_FILES } from "./agent-file-scripts.js";
import { LIST_IGNORED } from "./ignored.js";

/**
 * Shell scripts that run inside the sandbox, in a checkout. They keep an index of their own in `$PRIVATE_GIT`, a git folder
 * that the agent never sees, so nothing that it does to `.git` can hide a file or start a program.
 */
export const PRELUDE = `set -e
prepare() {
  mkdir -p "$1/objects/info" "$1/refs/heads" "$1/info"
  printf '%s\\n' "$OBJECTS" >"$1/objects/info/alternates"
  printf '%s' "$CONFIG" >"$1/config"
  echo 'ref: refs/heads/main' >"$1/HEAD"
}
private_git() { git --git-dir="$PRIVATE_GIT" --work-tree=. "$@"; }
[ -f "$PRIVATE_GIT/HEAD" ] || prepare "$PRIVATE_GIT"
[ ! -e "$PRIVATE_GIT/index.lock" ] || rm -f "$PRIVATE_GIT/index.lock"
${RESTORE_AGENT_FILES}
`;

/** Takes the submodules as pairs of path and commit. With `$ONLY`, it writes just the paths on its input. */
export const CHECK_OUT = `${PRELUDE}
${REPLACE_AGENT_FILES}
deepen() { [ -z "$SHALLOW" ] || printf '%s' "$SHALLOW" >"$1/shallow"; }
write_listed() {
  [ "$ONLY" = none ] || private_git restore --source="$TREE" --staged --worktree --pathspec-from-file=- --pathspec-file-nul
  [ -z "$AGENT_FILES" ] || replace_agent_files
}
write_all() {
  private_git read-tree --reset -u "$TREE"
  while [ $# -gt 0 ]; do
    [ ! -L "./$1" ] || exit 1
    rm -rf "./$1/.git"; prepare "./$1/.git"; deepen "./$1/.git"; echo "$2" >"./$1/.git/HEAD"
    git -C "./$1" read-tree --reset -u "$2"; git -C "./$1" clean -qfd
    shift 2
  done
  [ -z "$AGENT_FILES" ] || replace_agent_files
}
own() { git --git-dir=.git --work-tree=. "$@"; }
point() {
  [ ! -L .git ] && [ -s .git/objects/info/alternates ] && deepen .git || return
  for stale in index.lock MERGE_HEAD rebase-merge rebase-apply; do [ ! -e .git/$stale ] || rm -rf .git/$stale; done
  [ ! -L .git/packed-refs ] && cat "$PRIVATE_GIT/refs-for-checkout" >.git/packed-refs || return
  if [ -n "$BRANCH" ]; then echo "ref: refs/heads/$BRANCH"; else echo "$COMMIT"; fi >.git/HEAD || return
  # Unlike read-tree, this opens only the folders that changed.
  if [ -n "$ONLY" ] && [ -z "$MERGE" ]; then own reset -q --no-refresh "$COMMIT" --; return; fi
  own update-ref HEAD "$COMMIT" || return
  if [ "$TREE" = "$COMMIT" ]; then cp -p "$PRIVATE_GIT/index" .git/index
  elif [ -n "$MERGE" ]; then own read-tree --reset "$TREE" && echo "$MERGE" >.git/MERGE_HEAD
  else own read-tree --reset "$COMMIT"; fi
}
# A reviewer gets a new .git, since its hooks and settings run when an agent calls git.
[ -z "$AGENT_FILES" ] || rm -rf .git
# Writing a few files does not touch .git, so it goes on beside "point".
if [ -n "$ONLY" ]; then exec 3<&0; write_listed <&3 & else write_all "$@"; fi
point 2>/dev/null || { chmod -R u+rwX .git 2>/dev/null || :; rm -rf .git; prepare .git; point; }
[ -z "$ONLY" ] || wait $!
`;

/**
 * Lists the new and changed files in `touched`, prints an empty line, and reads the pathspecs of what to add. Then it
 * prints the checkout's tree and the numbers of the submodules that were edited, on one line, and a pack of the
 * objects that `$BASE` lacks. With `$IGNORE_NEW`, files that git has not seen are ignored from now on.
 * The pages in `$SPECS`, and all of `$ASIDE`, are added whatever `.gitignore` says.
 */
export const COLLECT_TREE = `${PRELUDE}
[ -f "$PRIVATE_GIT/index" ] || private_git read-tree "$BASE"
if [ -n "$IGNORE_NEW" ]; then
  new() { private_git ls-files -z --others --exclude-standard "$@" | tr '\\n\\0' '?\\n'; }
  # Naming each file lets the agent add its own beside them, but thousands of names would slow every turn.
  if [ "$(new | wc -l)" -gt 200 ]; then new --directory --no-empty-directory; else new; fi >"$PRIVATE_GIT/new"
  sed 's/[][*\\\\ ]/\\\\&/g; s|^|/|' "$PRIVATE_GIT/new" >>"$PRIVATE_GIT/info/exclude"
fi
new_index() { rm -f "$PRIVATE_GIT/index"; private_git read-tree "$BASE"; }
add() { private_git add --all --ignore-errors "$@" >&2 || [ $? = 1 ]; }
# "add" would store again each file that was touched, or is as new as the index. So they are compared first, and
# until the tree is written the index has the date zero, at which git doubts no file.
sure() { TZ=UTC0 touch -c -t 197001010000 "$PRIVATE_GIT/index"; }
echo >"$PRIVATE_GIT/compared"
touched() {
  private_git ls-files -z --others --exclude-standard >"$PRIVATE_GIT/touched" &
  ! private_git update-index -q --refresh >&2 || sure
  wait $! && private_git diff-files -z --name-only --ignore-submodules >>"$PRIVATE_GIT/touched"
}
touched || { new_index; touched; }
echo; cat >"$PRIVATE_GIT/to-add"; [ -s "$PRIVATE_GIT/to-add" ]
add_work() { (GIT_LITERAL_PATHSPECS=0; add --pathspec-from-file="$PRIVATE_GIT/to-add" --pathspec-file-nul); }
add_work || { new_index; add_work; }
sure
[ -z "$SPECS" ] || for page in "./$SPECS"/*.md; do [ ! -f "$page" ] || printf '%s\\0' "$page"; done >"$PRIVATE_GIT/pages"
[ -z "$SPECS" ] || [ ! -s "$PRIVATE_GIT/pages" ] || add --force --pathspec-from-file="$PRIVATE_GIT/pages" --pathspec-file-nul || :
[ -z "$ASIDE" ] || [ ! -d "./$ASIDE" ] || add --force -- "$ASIDE" || :
${LIST_IGNORED} &
sure; tree=$(private_git write-tree) edited= at=0
touch -c -r "$PRIVATE_GIT/compared" "$PRIVATE_GIT/index"
if [ -n "$ATTRIBUTES" ]; then
  # A file that is byte for byte what was committed is unchanged, even if its attributes would convert it.
  private_git diff-tree -r "$BASE" "$tree" | awk '/^:100/ && $1 == ":" $2' >"$PRIVATE_GIT/modified"
  cut -f2 "$PRIVATE_GIT/modified" | private_git hash-object --no-filters --stdin-paths | paste -d ' ' - "$PRIVATE_GIT/modified" |
    awk -F '\\t' '{ split($1, it, " "); if (it[1] == it[4] "") print it[3], it[4] "\\t" $2 }' >"$PRIVATE_GIT/same"
  [ ! -s "$PRIVATE_GIT/same" ] || { private_git update-index --index-info <"$PRIVATE_GIT/same"; tree=$(private_git write-tree); }
fi
while [ $# -gt 0 ]; do
  [ ! -d "./$1/.git" ] || [ -z "$(git -C "./$1" status --porcelain)" ] || edited="$edited $at"
  at=$((at + 1)); shift 2
done
echo "$tree$edited"
printf '%s\\n^%s\\n' "$tree" "$BASE" | private_git pack-objects --quiet --revs --local --window=0 --stdout
wait $!
`;
