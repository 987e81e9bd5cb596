import picomatch from "picomatch";
import type { Captured } from "../../engine/ports/workspace.js";
import { NEVER_ALLOWED } from "../../process/allowed-paths.js";
import { type Entry, MODE, type Objects } from "../git/objects.js";
import { type Change, isFile, resolve, segments } from "../git/trees.js";

type Why = Captured["refused"][number]["why"];

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(.*\n)*oid sha256:[0-9a-f]{64}\n/;
/** On a file system that ignores case, `.GitHub` is `.github`. */
const matcher = (globs: string[]) => picomatch(globs, { dot: true, nocase: true, flags: "is" });

/** `a/b/c` gives `a` and `a/b`. */
const parents = (path: string): string[] =>
  segments(path)
    .slice(0, -1)
    .map((_, at, names) => names.slice(0, at + 1).join("/"));

async function isPointer(objects: Objects, entry: Entry | null): Promise<boolean> {
  return isFile(entry) && POINTER.test((await objects.blob(entry.oid, 1024))?.toString() ?? "");
}

/** Gives the test of whether a change to `tree` would reach what one of the globs names. */
async function reaching(objects: Objects, tree: string, guarded: string[]) {
  const given = guarded.map((glob) => segments(glob).join("/")).filter(Boolean);
  // Where the repository itself links a guarded place to another, that one is guarded too.
  const linked = given.map(async (pattern) => {
    const { base, glob } = picomatch.scan(pattern);
    const target = base && (await resolve(objects, tree, base));
    return target && target !== base ? [[target.replace(/[^\w/]/g, "\\$&"), glob].filter(Boolean).join("/")] : [];
  });
  const globs = [...given, ...(await Promise.all(linked)).flat()];
  const above = globs.flatMap(parents).filter((glob) => !glob.includes("**"));
  const isGuarded = matcher(globs);
  const mayLinkToGuarded = matcher(above);
  const isParentOfGuarded = matcher(above.filter((glob) => !picomatch.scan(glob).isGlob));

  return (path: string, isLink: boolean): boolean =>
    [path, ...parents(path)].some((part) => isGuarded(part)) ||
    isParentOfGuarded(path) ||
    (isLink && mayLinkToGuarded(path));
}

/** Gives the test of whether a change to `tree` is off limits, and why. A link is never one of the `allowed` files. */
export async function createGuard(objects: Objects, tree: string, guarded: string[], allowed: string[] = []) {
  const [isGuarded, isOurs] = await Promise.all([
    reaching(objects, tree, guarded),
    reaching(objects, tree, NEVER_ALLOWED),
  ]);
  return async ({ path, from, to }: Omit<Change, "bytes">): Promise<Why | null> => {
    const is = (mode: string) => from?.mode === mode || to?.mode === mode;
    const isAllowed = allowed.includes(path) && !is(MODE.link) && !isOurs(path, false);
    if (!isAllowed && isGuarded(path, is(MODE.link))) return "protected";
    if (is(MODE.submodule) || path.toLowerCase() === ".gitmodules") return "submodule";
    const pointers = await Promise.all([isPointer(objects, from), isPointer(objects, to)]);
    return path === ".lfsconfig" || pointers.includes(true) ? "lfs" : null;
  };
}
export type Guard = Awaited<ReturnType<typeof createGuard>>;

/** A change is also refused when it could only be made by removing a refused path, as a file in a folder's place. */
export async function splitByGuard(guard: Guard, changes: Change[]) {
  const whys = await Promise.all(changes.map(guard));
  const own = new Map<string, Why>();
  const holding = new Map<string, Why>();
  changes.forEach(({ path, from }, at) => {
    const why = whys[at];
    if (!why || !from) return;
    own.set(path, why);
    for (const parent of parents(path)) holding.set(parent, why);
  });
  const accepted: Change[] = [];
  const refused: (Change & { why: Why })[] = [];
  changes.forEach((change, at) => {
    const inTheWay = () => holding.get(change.path) ?? parents(change.path).flatMap((path) => own.get(path) ?? [])[0];
    const why = whys[at] ?? inTheWay();
    if (why) refused.push({ ...change, why });
    else accepted.push(change);
  });
  return { accepted, refused };
}
