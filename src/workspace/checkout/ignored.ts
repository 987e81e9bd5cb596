import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fields } from "../git/git.js";

/** Dependencies and caches, which are no one's work and can hold a great many files. */
const NEVER_WORK = `node_modules .venv venv __pycache__ .*cache .tox .nox *.egg-info target .gradle .next .turbo .yarn
  .nyc_output coverage _build deps .build .dart_tool`.split(/\s+/);

/** For the script that takes the checkout's tree, after it has added all that git does not ignore. */
export const LIST_IGNORED = `private_git ls-files -z --others ${NEVER_WORK.map((name) => `-x '${name}'`).join(" ")} |
  head -c 1000000 >"$PRIVATE_GIT/ignored"`;

const modifiedAt = (path: string): number => lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Call this before the checkout's tree is taken, and what it gives after: the ignored files written since the last time. */
export function watchIgnored(privateGitDir: string, checkout: string): () => string[] {
  const list = join(privateGitDir, "ignored");
  const since = modifiedAt(list);
  return () =>
    fields(readFileSync(list, "utf8")).filter(
      (path) => !path.endsWith("/") && modifiedAt(join(checkout, path)) > since,
    );
}
