import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import type { CheckReport } from "../engine/views.js";
import { LoopError } from "../errors.js";
import { defaultLoop, findLoop, isInner, resolveOuterLoop } from "../process/catalog.js";
import { checkWalk, reportRecord } from "../process/check.js";
import { END, findNode, type Loop, lastGate } from "../process/loop.js";
import { emptyStateFile, parseStateFile, STATE_FILE, type StateFile } from "../process/state-file.js";
import { type Outline, outline } from "../reading/artifact.js";
import { KEY, WORK_ITEM_ID } from "../source-kinds.js";
import { findShipped, shippedLoops } from "./loops/shipped.js";
import { numberedFolders, specFolders } from "./spec-folders.js";

const LARGEST_FILE = 5 * 1024 * 1024;

const BY_KEY = String.raw`(?:^|:|/browse/)(?!(?:issue|pr)-)(${KEY.pattern}-[1-9]\d*)`;
const BY_NUMBER = String.raw`(^pr-|^|[#!]|/(?:issues|work_items|pulls?|merge_requests)/)(?:issue-)?([1-9]\d*)`;
/** An inner loop's pull request may follow either. */
const NAMED = new RegExp(String.raw`(?:${BY_KEY}|${BY_NUMBER})(?:/pr-(\d+))?/?(?:#(?:issuecomment|note_).*)?$`, "i");

export interface CheckOptions {
  /** The repository, or any folder in it. */
  dir: string;
  /** A ref, a ticket's URL, `issue-12`, `#12`, `12` or `SHOP-12`. Left out, it is the checked-out branch's item, or the only one. */
  item?: string;
  /** The pull request of an inner loop. */
  pr?: number;
  recompute?: boolean;
  /** The operator's own loops, for an item that walks one. */
  loops?: Loop[];
}

/** Reports one item's walk from the files in a working tree. It runs no command and writes nothing. */
export function check({ dir, item, pr, ...how }: CheckOptions): CheckReport {
  const root = rootOf(dir);
  const { specDir, names } = specFolders(root);
  const [, key, mark, number, pull] = (item && NAMED.exec(item)) || [];
  const isPull = /!|merge_requests|pr-/.test(mark ?? "");
  const named = key?.toUpperCase() ?? (number && `${isPull ? "pr" : "issue"}-${number}`);
  const name = item ? named : (branchItem(root) ?? (names.length === 1 ? names[0] : undefined));
  if (!name) {
    throw new LoopError(
      "misuse",
      item
        ? `"${item}" names no work item. Give its number, such as 12.`
        : "Name the work item to check, or use --all.",
    );
  }
  return checkFolder(root, specDir, name, pr ?? (Number(pull) || null), how);
}

/** Every item that has a folder, each followed by its inner loops. */
export function checkAll({ dir, ...how }: Omit<CheckOptions, "item" | "pr">): CheckReport[] {
  const root = rootOf(dir);
  const { specDir, names } = specFolders(root);
  return names.flatMap((name) => {
    const folder = join(root, specDir, name);
    const pulls = numberedFolders(join(folder, "pr-loops"), "pr-");
    // An inner loop's branch has its own folder, and nothing of the outer loop's.
    const outer = pulls.length === 0 || existsSync(join(folder, STATE_FILE)) ? [null] : [];
    return [...outer, ...pulls].map((pull) => checkFolder(root, specDir, name, pull, how));
  });
}

function rootOf(dir: string): string {
  if (!existsSync(dir)) throw new LoopError("misuse", `The folder ${dir} does not exist.`);
  const start = realpathSync(resolve(dir));
  for (let at = start; at !== dirname(at); at = dirname(at)) {
    if ([".git", "docs/specs", ".the-loop/harness-config.yaml"].some((mark) => existsSync(join(at, mark)))) return at;
  }
  return start;
}

function branchItem(root: string): string | undefined {
  const head = join(root, ".git", "HEAD");
  return existsSync(head) ? new RegExp(`the-loop/(${WORK_ITEM_ID})`).exec(readFileSync(head, "utf8"))?.[1] : undefined;
}

function checkFolder(
  root: string,
  specDir: string,
  workItem: string,
  pull: number | null,
  { recompute = false, loops = [] }: Pick<CheckOptions, "recompute" | "loops">,
): CheckReport {
  const dir = `${specDir}/${workItem}${pull ? `/pr-loops/pr-${pull}` : ""}`;
  if (!existsSync(join(root, dir))) {
    throw new LoopError(
      "unknown",
      `There is no ${dir} here. Check out the item's branch, or ask the store with \`the-loop graph status ${workItem.replace("issue-", "")}\`.`,
    );
  }
  const exists = (name: string) => existsSync(join(root, dir, name));
  const read = (name: string): string | null => {
    if (!exists(name)) return null;
    const path = realpathSync.native(join(root, dir, name));
    const found = statSync(path);
    if (!path.startsWith(root + sep) || !found.isFile()) return null;
    if (found.size > LARGEST_FILE)
      throw new LoopError("misuse", `over the 5 MB limit for an artifact (${dir}/${name})`);
    return new TextDecoder().decode(readFileSync(path));
  };
  const recordIn = (name: string) => {
    const text = read(name);
    return text === null ? null : parseStateFile(text, `${dir}/${name}`, workItem);
  };
  const outlines = new Map<string, Outline | null>();
  const outlineOf = (name: string) => {
    const text = outlines.has(name) ? null : read(name);
    if (text !== null) outlines.set(name, outline(text));
    return outlines.get(name) ?? null;
  };

  const record = { ...(recordIn(STATE_FILE) ?? emptyStateFile(workItem)), workItem };
  const own = pull === null ? findLoop(loops, record.loop) : undefined;
  if (!own && pull === null && isOfOwnLoop(record)) return reportRecord(record, recompute);
  const { loop, warning } = own ? { loop: own, warning: null } : loopOf(record.loop, pull !== null, exists);
  // On a forge an inner loop's state file ends at its last gate, and is in this tree only once it was merged.
  const unfinishedInnerLoops = numberedFolders(join(root, dir, "pr-loops"), "pr-").filter((inner) => {
    const ends = [lastGate(defaultLoop(shippedLoops(), true))?.id, END.complete];
    return !ends.includes(recordIn(`pr-loops/pr-${inner}/${STATE_FILE}`)?.currentNode ?? "");
  });
  const report = checkWalk(
    { loop, stateFile: record, dir, exists, outline: outlineOf, unfinishedInnerLoops },
    recompute,
  );
  if (warning) report.nodes[0]?.messages.push(`warning: ${warning}`);
  return report;
}

/** An unknown name on the nodes of the default loop is judged as that loop, so renaming a record escapes nothing. */
function isOfOwnLoop({ loop, nodes }: StateFile): boolean {
  if (!loop || findShipped(loop)) return false;
  return Object.keys(nodes).some((id) => !findNode(defaultLoop(shippedLoops()), id));
}

/** With no state file to name it, the loop is the first whose files are there. */
function loopOf(named: string, isInnerFolder: boolean, exists: (name: string) => boolean) {
  const found = named && findShipped(named);
  if (found && isInner(found) === isInnerFolder) return { loop: found, warning: null };
  const loops = shippedLoops();
  if (isInnerFolder) return { loop: defaultLoop(loops, true), warning: null };
  const guessed = loops.find(
    (loop) => !loop.isDefault && loop.record === "branch" && loop.nodes.some(({ produces }) => produces.some(exists)),
  );
  return resolveOuterLoop(loops, named || guessed?.name);
}
