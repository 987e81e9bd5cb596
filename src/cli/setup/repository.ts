import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { readConfigFile } from "../../config/parse.js";
import { parseRepoConfig, REPO_CONFIG_FILE } from "../../config/repo.js";
import type { Repository } from "../../config/suites/project.js";
import type { RepoConfig } from "../../process/facts.js";
import type { Loop } from "../../process/loop.js";
import { git, gitSays } from "../git.js";

/** A working tree's files, which need not be committed yet. */
export async function filesIn(root: string): Promise<Repository> {
  const listing = await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"]);
  const entry = async (path: string) => [path, await readFile(join(root, path), "utf8").catch(() => null)];
  return {
    paths: listing.split("\0").filter((path) => path && existsSync(join(root, path))),
    read: async (paths) => Object.fromEntries(await Promise.all(paths.map(entry))),
  };
}

/** unittest needs no project file, so only its tests give it away. It does not look into a folder that is no package. */
export async function guessUnittest(root: string): Promise<string | null> {
  const found = await gitSays(root, "grep", "-lE", "^(import|from) unittest", "--", ":(glob)**/test*.py");
  const [folder, ...others] = new Set(found?.split("\n").map(dirname));
  return folder && !others.length && /^[\w./-]+$/.test(folder) ? `python3 -m unittest discover -s ${folder}` : null;
}

/** The config in the working tree, if there is one. */
export function repoConfigIn(root: string, loops: Loop[]): RepoConfig | null {
  const file = join(root, REPO_CONFIG_FILE);
  return existsSync(file) ? parseRepoConfig(readConfigFile(file), file, loops) : null;
}
