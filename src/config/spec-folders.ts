import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { parse } from "yaml";
import { LoopError, messageOf } from "../errors.js";
import { STATE_FILE } from "../process/state-file.js";
import { WORK_ITEM_ID } from "../source-kinds.js";

const FOLDER = new RegExp(`^${WORK_ITEM_ID}$`);
const CONFIG = ".the-loop/harness-config.yaml";

/** Reads this one key and no other, so that `check` needs no valid config, and no schema library. */
function specDirOf(root: string): string {
  const file = join(root, CONFIG);
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size > 1024 * 1024)
    throw new LoopError("misuse", `${CONFIG} is over the 1 MB limit for a config file. Shorten it.`);
  const text = size > 0 ? readFileSync(file, "utf8") : "";
  try {
    // A config that does not set the key is not parsed, so a mistake elsewhere in it cannot fail `check`.
    const named: unknown = /^(?![ \t]*#).*specDir/m.test(text) && parse(text)?.workflow?.specDir;
    return typeof named === "string" ? posix.normalize(`${named.replaceAll("\\", "/")}/.`) : "docs/specs";
  } catch (error) {
    throw new LoopError("misuse", `${CONFIG} is not valid YAML: ${messageOf(error)}`);
  }
}

/** The numbers of the folders in `dir` that are named `<prefix><N>`, lowest first. */
export function numberedFolders(dir: string, prefix: string): number[] {
  if (!existsSync(dir)) return [];
  const pattern = new RegExp(`^${prefix}[1-9]\\d{0,7}$`);
  return readdirSync(dir)
    .filter((name) => pattern.test(name))
    .map((name) => Number(name.slice(prefix.length)))
    .sort((a, b) => a - b);
}

/** Where a working tree keeps its items' folders, and the items that have one. */
export function specFolders(root: string): { specDir: string; names: string[] } {
  const specDir = specDirOf(root);
  const dir = join(root, specDir);
  // A folder such as `RFC-1` is an item's only if it has a state file.
  const isItems = (name: string) =>
    /^issue-[1-9]\d{0,7}$/.test(name) || (FOLDER.test(name) && existsSync(join(dir, name, STATE_FILE)));
  const names = existsSync(dir) ? readdirSync(dir).filter(isItems) : [];
  return { specDir, names: names.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)) };
}
