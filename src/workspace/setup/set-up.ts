import type { RunResult } from "../../process/facts.js";
import { SharedWork } from "../../shared-work.js";
import { MB } from "../caps/caps.js";
import { bytesOnDisk } from "../caps/files.js";
import { checkOut } from "../checkout/clone.js";
import { fetchLinked } from "../git/linked.js";
import type { Mirror } from "../git/mirror.js";
import { diff, withFolderOf } from "../git/trees.js";
import { isDownloadsOnly } from "../sandbox/caches.js";
import { itemAccess, type Sandbox } from "../sandbox.js";
import { createShell } from "../shell.js";
import { inputsOf, withInputs } from "./inputs.js";
import { keepFiles } from "./keep.js";
import { collides, copyCaches, type Folders, restore } from "./restore.js";
import { ownerOf, resultPaths, type SetupResult, SetupResults } from "./results.js";

export interface SetupOptions {
  /** THE_LOOP_HOME. */
  home: string;
  sandbox: Sandbox;
  minutes: number;
  /** The most disk that the results of all repositories may take. */
  cacheMb: number;
}

export interface SetupRequest {
  command: string;
  folders: Folders;
  /** The file that gets the command's output. */
  output: string;
  /** What the checkout holds. Null if something has run in it already: then the command runs there. */
  untouched: { tree: string; commit: string } | null;
  /** More may be installed there, so it also gets the caches that the set-up's result works without. */
  needsDownloads?: boolean;
}

/** Readies a checkout as `command` would, from a copy of an earlier result where that is sure to be the same. */
export type SetUp = (request: SetupRequest, signal: AbortSignal) => Promise<RunResult>;

/** A tree to run the set-up on, and the folder for its result. */
interface Source {
  root: string;
  tree: string;
  commit: string;
  isBase: boolean;
}

const beingMade = new SharedWork();

export function setUpFor(mirror: Mirror, { home, sandbox, minutes, cacheMb }: SetupOptions): SetUp {
  const { item, repo, specs, setup: settings, onRefused } = mirror.site;
  const results = new SetupResults(home);

  function runIn(folders: Folders, { command, output }: SetupRequest, isBaseSetup: boolean, signal: AbortSignal) {
    const spec = { ...itemAccess(home, item, repo, folders), home: folders.home, isBaseSetup };
    return createShell({ sandbox, spec, output, minutes, isSetup: true, onRefused })([command], signal);
  }

  // Without a sandbox a set-up may leave its work in the operator's own home, where no copy would find it.
  if (!settings || (sandbox.kind === "none" && settings.inputs.length === 0))
    return (request, signal) => runIn(request.folders, request, false, signal);
  const { base, baseBranch, inputs: globs } = settings;
  // An item that is denied the passed variables shares nothing, downloads included, with those that have them.
  const everyItem = () => ownerOf(repo, baseBranch, sandbox.fingerprint());

  /**
   * A result that other items get is made from the base alone. One for a branch's own inputs is made from the base with
   * those inputs, so no other file of one commit reaches the tests of the next.
   */
  const sourceFor = (command: string, own: { tree: string; commit: string }) =>
    mirror.withObjects(async (objects): Promise<Source & { hasSameCode: boolean }> => {
      const stateOf = async (tree: string) => ({
        code: specs ? await withFolderOf(objects, tree, specs, null) : await objects.treeOf(tree),
        inputs: await inputsOf(mirror, objects, tree, { command, globs }),
      });
      const [ours, bases] = await Promise.all([stateOf(own.tree), stateOf(base)]);
      const sharers = everyItem();
      const rootOf = (owner: string, { code, inputs }: typeof ours) =>
        results.rootOf(owner, [sharers, command, inputs ?? code]);
      const shared = rootOf(sharers, ours);
      if (shared === rootOf(sharers, bases))
        return { root: shared, tree: base, commit: base, isBase: true, hasSameCode: ours.code === bases.code };
      const root = rootOf(ownerOf(item), ours);
      if (!ours.inputs) return { root, ...own, isBase: false, hasSameCode: true };
      const tree = await withInputs(mirror, objects, base, globs, ours.inputs);
      return { root, tree, commit: base, isBase: false, hasSameCode: false };
    });

  /** Gives `cache` a copy of the downloads of the base's latest set-up, and says since when those were gathered. */
  async function seed(cache: string, except: string): Promise<number> {
    const latest = results.list(everyItem()).find((root) => root !== except && results.read(root));
    if (!latest) return Date.now();
    return results.holding(latest, async () => {
      const result = results.read(latest);
      if (result) await copyCaches(latest, cache);
      return result?.since ?? Date.now();
    });
  }

  async function make({ root, tree, commit, isBase }: Source, request: SetupRequest, signal: AbortSignal) {
    const paths = resultPaths(root);
    await results.clear(root);
    const clone = { mirror, sandbox, access: itemAccess(home, item, repo, paths), privateGitDir: paths.privateGitDir };
    const linked = await mirror.withObjects((objects) => fetchLinked(mirror, objects, tree));
    await checkOut(clone, linked, { tree, commit });
    const since = await seed(paths.cache, root);
    const run = await runIn(paths, request, isBase, signal);
    if (!run.ok) return run;
    const files = await keepFiles(root, clone, linked);
    const result: SetupResult = { tree, since, files, bytes: await bytesOnDisk([root]) };
    results.write(root, result);
    return result;
  }

  return async (request, signal) => {
    const { command, folders, untouched } = request;
    if (!untouched) return runIn(folders, request, false, signal);
    const source = await sourceFor(command, untouched);
    const { root, isBase, hasSameCode } = source;
    const isNew = !results.read(root);
    try {
      return await results.holding(root, async () => {
        const result = await beingMade.run(
          root,
          signal,
          async () => results.read(root) ?? make(source, request, signal),
        );
        // The branch may mend what makes the base's set-up fail.
        if ("ok" in result) return hasSameCode ? result : runIn(folders, request, false, signal);
        results.markUsed(root);
        const changes = await mirror.withObjects(async (objects) =>
          diff(objects, await objects.treeOf(result.tree), await objects.treeOf(untouched.tree)),
        );
        if (result.files && !collides(result.files, changes)) {
          await restore(root, result.files, folders, changes);
          if (request.needsDownloads) await copyCaches(root, folders.cache, isDownloadsOnly);
          return { ok: true, command, output: "" };
        }
        await copyCaches(root, folders.cache);
        return runIn(folders, request, isBase && hasSameCode, signal);
      });
    } finally {
      if (isNew) await results.trim(cacheMb * MB);
    }
  };
}
