import { rename } from "node:fs/promises";
import { posix } from "node:path";
import type { Site, Workspace } from "../engine/ports/workspace.js";
import { begin } from "./checkout/begin.js";
import { capture } from "./checkout/capture.js";
import { type Checkout, hasFiles } from "./checkout/checkout.js";
import { loadCheckoutState } from "./checkout/checkout-state.js";
import { requireSandbox } from "./checkout/clone.js";
import { holdsWork, writeFilesAgain } from "./checkout/give-up.js";
import { followMovedHome } from "./checkout/moved.js";
import { copiesOf } from "./copy.js";
import { exclusively, remove } from "./disk.js";
import { openFolder } from "./folder.js";
import { isRepository } from "./git/address.js";
import { identityOf, merge, nextTip, treeOfTip } from "./git/commits.js";
import { blend, compare } from "./git/compare.js";
import { changedFiles, fileDiff } from "./git/file-diff.js";
import { visitTree } from "./git/listing.js";
import { Mirror } from "./git/mirror.js";
import { MODE } from "./git/objects.js";
import { fetchWithTags, push } from "./git/remote.js";
import { replay } from "./git/replay.js";
import { search } from "./git/search.js";
import { follow, readText, resolve, withFiles, withFolderOf } from "./git/trees.js";
import { itemPaths } from "./layout.js";
import { itemAccess, type Sandbox } from "./sandbox.js";
import { ownerOf, SetupResults } from "./setup/results.js";
import { setUpFor } from "./setup/set-up.js";
import { runOnCleanCopy } from "./test-run.js";

export interface WorkspaceOptions {
  /** THE_LOOP_HOME. */
  home: string;
  /** The operator's environment. */
  env: NodeJS.ProcessEnv;
  sandbox: Sandbox;
  /** How long one set-up or test command may take. */
  testMinutes: number;
  /** The most disk that kept set-ups may take. */
  cacheMb?: number;
  /** Values that no commit may gain. */
  secrets?: string[];
}

export const createWorkspaces = (options: WorkspaceOptions) => (site: Site) =>
  openWorkspace(site.isSteeredByAnyone ? { ...options, sandbox: options.sandbox.withoutPassEnv() } : options, site);

function openWorkspace(options: WorkspaceOptions, site: Site): Workspace {
  const { home, env, sandbox, testMinutes: minutes, cacheMb = Number.POSITIVE_INFINITY, secrets = [] } = options;
  const mirror = new Mirror(home, env, site);
  const paths = itemPaths(home, site.item);
  const { output } = paths;

  const setUp = setUpFor(mirror, { home, sandbox, minutes, cacheMb });

  function deleteOwnSetups(): Promise<void> {
    const results = new SetupResults(home);
    return results.delete(results.list(ownerOf(site.item)));
  }

  async function withCheckout<T>(use: (checkout: Checkout) => Promise<T>): Promise<T> {
    await requireSandbox(sandbox);
    const access = itemAccess(home, site.item, site.repo);
    const clone = { mirror, sandbox, access, privateGitDir: paths.privateGitDir };
    const folders = { checkout: paths.checkout, cache: paths.cache, home: paths.setupHome };
    return mirror.withObjects(async (objects) => {
      const checkout: Checkout = {
        clone,
        objects,
        statePath: paths.checkoutState,
        setUp: (command, untouched, signal) =>
          setUp({ command, folders, output, untouched, needsDownloads: true }, signal),
      };
      await followMovedHome(checkout);
      return use(checkout);
    });
  }

  return {
    async isSite() {
      if (!mirror.exists()) return true;
      const [origin, { url }] = await Promise.all([mirror.git.ask(["config", "remote.origin.url"]), site.remote()]);
      return origin !== null && isRepository(origin, url, site.repo);
    },
    fetch: (refs) => fetchWithTags(mirror, refs),
    read: (commit, files) =>
      mirror.withObjects(async (objects) =>
        Object.fromEntries(await Promise.all(files.map(async (path) => [path, await readText(objects, commit, path)]))),
      ),
    list: (commit, folder) =>
      mirror.withObjects(async (objects) => {
        const entry = await follow(objects, commit, folder);
        const found: string[] = [];
        if (entry?.mode !== MODE.folder) return found;
        await visitTree(mirror, entry.oid, ({ mode, path }) => {
          if (mode !== MODE.submodule) found.push(posix.join(folder, path));
        });
        return found;
      }),
    resolve: (commit, path) => mirror.withObjects((objects) => resolve(objects, commit, path)),
    digest: (commit, folder) => mirror.withObjects((objects) => withFolderOf(objects, commit, folder, null)),
    hasCommit: async (commit) =>
      (await mirror.git.ask(["rev-parse", "--quiet", "--verify", "--end-of-options", `${commit}^{commit}`])) !== null,
    mergeBase: (a, b) => mirror.mergeBase(a, b),
    changes: (from, to) => mirror.changes(from, to),
    search: (commit, text) => search(mirror, commit, text),
    compare: (from, to) => compare(mirror, from, to),
    blend: (commit, other, parts) => mirror.withObjects((objects) => blend(objects, commit, other, parts)),
    changedFiles: (from, to) => changedFiles(mirror, from, to),
    fileDiff: (from, to, file) => fileDiff(mirror, from, to, file),
    patch: (from, to) => mirror.patch(from, to),
    merge: (ours, theirs) => merge(mirror, ours, theirs),
    replay: (request) => mirror.withObjects((objects) => replay(mirror, objects, request)),
    commit: (tip, files, message) =>
      mirror.withObjects(async (objects) => {
        const [identity, before] = await Promise.all([identityOf(mirror), treeOfTip(mirror, objects, tip)]);
        return nextTip(mirror, objects, identity, { tip, tree: await withFiles(objects, before, files), message });
      }),
    push: (commit, branch, fork) => push(mirror, commit, branch, fork),
    begin: (start, signal) =>
      exclusively(paths.checkout, () => withCheckout((checkout) => begin(checkout, start, signal))),
    capture: (message, guarded) =>
      exclusively(paths.checkout, async () => {
        const state = loadCheckoutState(paths.checkoutState);
        if (!state || !hasFiles(paths.checkout)) return null;
        return withCheckout((checkout) => capture(checkout, state, message, guarded, secrets));
      }),
    run: (request, signal) =>
      exclusively(paths.runs, () => runOnCleanCopy(mirror, { home, sandbox, minutes, cacheMb }, request, signal)),
    withCopy: copiesOf(mirror, { home, sandbox, setUp }),
    giveUpCheckout: (isIdle) =>
      exclusively(paths.checkout, async () => {
        const state = (await isIdle()) && loadCheckoutState(paths.checkoutState);
        if (!state || (await withCheckout((checkout) => holdsWork(checkout, state)))) return false;
        // Moved away at once, since a half-deleted checkout would be taken for work.
        await remove(paths.givenUp);
        await rename(paths.checkout, paths.givenUp);
        await Promise.all([paths.givenUp, paths.privateGitDir, paths.cache, paths.setupHome].map(remove));
        await deleteOwnSetups();
        return true;
      }),
    reopenCheckout: () =>
      exclusively(paths.checkout, () =>
        withCheckout(async (checkout) => {
          const state = loadCheckoutState(paths.checkoutState);
          if (state && !hasFiles(paths.checkout)) await writeFilesAgain(checkout, state);
        }),
      ),
    release: () =>
      exclusively(paths.checkout, async () => {
        // Its state goes first, so that a half-deleted checkout is never taken for work.
        await remove(paths.checkoutState);
        const { checkout, privateGitDir, runs, copies, cache, agentHomes, shared, bin } = paths;
        await Promise.all([checkout, privateGitDir, runs, copies, cache, agentHomes, shared, bin, output].map(remove));
        await Promise.all([remove(paths.givenUp), deleteOwnSetups()]);
      }),
    folder: (path) => openFolder(mirror, path),
  };
}
