import { join, posix } from "node:path";
import type { Site, Workspace } from "../engine/ports/workspace.js";
import { begin } from "./checkout/begin.js";
import { capture } from "./checkout/capture.js";
import { beginReview, type Checkout, hasFiles } from "./checkout/checkout.js";
import { loadCheckoutState } from "./checkout/checkout-state.js";
import { checkOut, requireSandbox } from "./checkout/clone.js";
import { copiesOf } from "./copy.js";
import { exclusively, remove } from "./disk.js";
import { openFolder } from "./folder.js";
import { isRepository } from "./git/address.js";
import { identityOf, merge, nextTip, treeOfTip } from "./git/commits.js";
import { blend, compare } from "./git/compare.js";
import { fetchLinked } from "./git/linked.js";
import { Mirror } from "./git/mirror.js";
import { MODE } from "./git/objects.js";
import { fetchWithTags, push } from "./git/remote.js";
import { replay } from "./git/replay.js";
import { search } from "./git/search.js";
import { diff, follow, readText, resolve, withFiles, withFolderOf } from "./git/trees.js";
import { itemPaths } from "./layout.js";
import { deleteReports, readReports } from "./reports.js";
import { itemAccess, type Sandbox } from "./sandbox.js";
import { createShell } from "./shell.js";

export interface WorkspaceOptions {
  /** THE_LOOP_HOME. */
  home: string;
  /** The operator's environment. */
  env: NodeJS.ProcessEnv;
  sandbox: Sandbox;
  /** How long one set-up or test command may take. */
  testMinutes: number;
}

export const createWorkspaces = (options: WorkspaceOptions) => (site: Site) =>
  openWorkspace(site.isSteeredByAnyone ? { ...options, sandbox: options.sandbox.withoutPassEnv() } : options, site);

function openWorkspace({ home, env, sandbox, testMinutes: minutes }: WorkspaceOptions, site: Site): Workspace {
  const mirror = new Mirror(home, env, site);
  const paths = itemPaths(home, site.item);
  const { output } = paths;

  async function withCheckout<T>(use: (checkout: Checkout) => Promise<T>): Promise<T> {
    await requireSandbox(sandbox);
    const access = itemAccess(home, site.item, site.repo);
    const clone = { mirror, sandbox, access, privateGitDir: paths.privateGitDir };
    const shell = createShell({
      sandbox,
      spec: { ...access, home: join(paths.agentHomes, ".setup") },
      output,
      minutes,
    });
    return mirror.withObjects((objects) => use({ clone, objects, shell, statePath: paths.checkoutState }));
  }

  const run: Workspace["run"] = async ({ commit, setup, commands, report, byHand }, signal) => {
    const runner = byHand ? sandbox.unconfined() : sandbox;
    await requireSandbox(runner);
    const linked = await mirror.withObjects((objects) => fetchLinked(mirror, objects, commit));
    await remove(paths.runs);
    // Tools read settings and programs from their caches, so a run shares none with the agent or with an earlier run.
    const folders = { checkout: join(paths.runs, "copy"), cache: join(paths.runs, "cache") };
    const access = itemAccess(home, site.item, site.repo, folders);
    try {
      await checkOut({ mirror, sandbox: runner, access, privateGitDir: join(paths.runs, "git") }, linked, {
        tree: commit,
        commit,
      });
      const shell = createShell({
        sandbox: runner,
        spec: { ...access, home: join(paths.runs, "home") },
        output,
        minutes,
        beforeEach: report ? () => deleteReports(folders.checkout, report) : undefined,
      });
      const result = await shell([...(setup ? [setup] : []), ...commands], signal);
      const hasReports = report && commands.includes(result.command);
      return hasReports ? { ...result, reports: await readReports(folders.checkout, report) } : result;
    } finally {
      await remove(paths.runs);
    }
  };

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
        const found = entry?.mode === MODE.folder ? await diff(objects, null, entry.oid) : [];
        return found.filter(({ to }) => to?.mode !== MODE.submodule).map(({ path }) => posix.join(folder, path));
      }),
    resolve: (commit, path) => mirror.withObjects((objects) => resolve(objects, commit, path)),
    digest: (commit, folder) => mirror.withObjects((objects) => withFolderOf(objects, commit, folder, null)),
    mergeBase: (a, b) => mirror.mergeBase(a, b),
    changes: (from, to) => mirror.changes(from, to),
    search: (commit, text) => search(mirror, commit, text),
    compare: (from, to) => compare(mirror, from, to),
    blend: (commit, other, parts) => mirror.withObjects((objects) => blend(objects, commit, other, parts)),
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
        return withCheckout((checkout) => capture(checkout, state, message, guarded));
      }),
    run: (request, signal) => exclusively(paths.runs, () => run(request, signal)),
    beginReview: (base) => exclusively(paths.checkout, () => withCheckout((checkout) => beginReview(checkout, base))),
    withCopy: copiesOf(mirror, { home, sandbox, minutes }),
    release: () =>
      exclusively(paths.checkout, async () => {
        // Its state goes first, so that a half-deleted checkout is never taken for work.
        await remove(paths.checkoutState);
        const { checkout, privateGitDir, runs, copies, cache, agentHomes, shared, bin } = paths;
        await Promise.all([checkout, privateGitDir, runs, copies, cache, agentHomes, shared, bin, output].map(remove));
      }),
    folder: (path) => openFolder(mirror, path),
  };
}
