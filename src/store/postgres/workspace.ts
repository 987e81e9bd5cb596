import type { Ports } from "../../engine/ports/ports.js";
import type { Store } from "../../engine/ports/store.js";
import type { Workspace } from "../../engine/ports/workspace.js";
import type { Tip } from "../../process/facts.js";
import { type Commits, commitsOf } from "./commits.js";

/** `open`, with every commit that a call names brought to this machine first. */
export function shareWorkspaces(open: Ports["workspace"], commits: Commits, store: Store): Ports["workspace"] {
  return (site): Workspace => {
    const own = open(site);
    const needing =
      <Args extends unknown[], T>(call: (...args: Args) => Promise<T>, named: (...args: NoInfer<Args>) => string[]) =>
      async (...args: Args) => {
        await commits.obtain(site, named(...args), () => store.state(site.item));
        return call(...args);
      };
    const first = (commit: string, ..._: unknown[]) => [commit];
    const both = (a: string, b: string) => [a, b];
    // What this mirror has just fetched or made need not be looked for.
    const made = (tip: Tip) => commits.remember(site.repo, commitsOf(tip));

    return {
      ...own,
      read: needing(own.read, first),
      list: needing(own.list, first),
      search: needing(own.search, first),
      resolve: needing(own.resolve, first),
      digest: needing(own.digest, first),
      hasCommit: needing(own.hasCommit, first),
      push: needing(own.push, first),
      mergeBase: needing(own.mergeBase, both),
      changes: needing(own.changes, both),
      compare: needing(own.compare, both),
      blend: needing(own.blend, (a, b, _) => [a, b]),
      changedFiles: needing(own.changedFiles, both),
      fileDiff: needing(own.fileDiff, (a, b, _) => [a, b]),
      patch: needing(own.patch, both),
      merge: needing(own.merge, both),
      replay: needing(own.replay, (commits) => Object.values(commits)),
      begin: needing(own.begin, ({ tip, merge, agentFilesOf }, _) =>
        [...commitsOf(tip), merge, agentFilesOf].filter((commit) => commit !== undefined),
      ),
      run: needing(own.run, ({ commit }, _) => [commit]),

      async withCopy(copy, signal, work) {
        await commits.obtain(site, [copy.commit, copy.base], () => store.state(site.item));
        return own.withCopy(copy, signal, work);
      },
      async fetch(refs) {
        const fetched = await own.fetch(refs);
        commits.remember(site.repo, fetched);
        return fetched;
      },
      async commit(...args) {
        const tip = await needing(own.commit, (from, ..._) => commitsOf(from))(...args);
        made(tip);
        return tip;
      },
      async capture(...args) {
        const work = await own.capture(...args);
        if (work) made(work.tip);
        return work;
      },
    };
  };
}
