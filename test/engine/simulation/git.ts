import picomatch from "picomatch";

const differing = (a, b) => [...new Set([...Object.keys(a), ...Object.keys(b)])].filter((path) => a[path] !== b[path]);

/** Commits as whole trees. A tree that holds a file named `bug` fails its tests. */
export function simulatedGit() {
  const commits = new Map();
  const files = (id) => commits.get(id).files;
  function commit(parents, tree) {
    const id = `c${commits.size}`.padEnd(7, "_");
    commits.set(id, {
      files: tree,
      ancestors: new Set([id, ...parents.flatMap((at) => [...commits.get(at).ancestors])]),
    });
    return id;
  }
  const holds = (id, other) => commits.get(id).ancestors.has(other);
  const mergeBase = (a, b) => [...commits.keys()].findLast((id) => holds(a, id) && holds(b, id));
  function mergeTrees(ours, theirs) {
    const [base, tree, conflicts] = [files(mergeBase(ours, theirs)), { ...files(ours) }, []];
    for (const path of differing(base, files(theirs))) {
      if (tree[path] !== base[path] && tree[path] !== files(theirs)[path]) conflicts.push(path);
      tree[path] = conflicts.includes(path) ? "<<<<<<<" : files(theirs)[path];
    }
    return { tree, conflicts };
  }
  function merge(ours, theirs) {
    if (holds(ours, theirs) || holds(theirs, ours)) return { commit: holds(ours, theirs) ? ours : theirs };
    const { tree, conflicts } = mergeTrees(ours, theirs);
    return conflicts.length > 0 ? { conflicts } : { commit: commit([ours, theirs], tree) };
  }
  return { commit, files, holds, mergeBase, mergeTrees, merge };
}

export function simulatedWorkspace({ git, forge, checkouts }, { item, aside }) {
  const tree = (tip) => {
    const kept = Object.entries(tip.aside ? git.files(tip.aside) : {}).filter(([path]) => path.startsWith(aside));
    return { ...git.files(tip.commit), ...Object.fromEntries(kept) };
  };
  const outside = (files, folder) =>
    Object.fromEntries(Object.entries(files).filter(([path, text]) => text !== undefined && !path.startsWith(folder)));
  function advance(tip, files, merge?) {
    const parents = merge ? [tip.commit, merge] : [tip.commit];
    if (!merge && differing(tree(tip), files).length === 0) return tip;
    if (!aside) return { commit: git.commit(parents, files) };
    const same = !merge && differing(git.files(tip.commit), outside(files, aside)).length === 0;
    return { commit: same ? tip.commit : git.commit(parents, outside(files, aside)), aside: git.commit([], files) };
  }
  return {
    isSite: () => true,
    fetch: (refs) => refs.map((ref) => forge.commitOf(ref)),
    read: (id, paths) => Object.fromEntries(paths.map((path) => [path, git.files(id)[path] ?? null])),
    list: () => [],
    search: () => [],
    resolve: (_, path) => path,
    digest: (id, folder) => JSON.stringify(Object.entries(outside(git.files(id), folder)).sort()),
    mergeBase: git.mergeBase,
    merge: git.merge,
    replay({ from, to, onto }) {
      const start = git.commit([], git.files(from));
      const { tree, conflicts } = git.mergeTrees(...[to, onto].map((id) => git.commit([start], git.files(id))));
      for (const path of conflicts) tree[path] = git.files(onto)[path];
      return { commit: differing(tree, git.files(onto)).length > 0 ? git.commit([onto], tree) : onto, conflicts };
    },
    changes: (from, to) => differing(git.files(from), git.files(to)).map((path) => ({ path, added: 1, removed: 0 })),
    compare: (from, to) =>
      differing(git.files(from), git.files(to)).map((path) => ({ path, status: "modified", added: 1, removed: 0 })),
    commit: (tip, files) => advance(tip, { ...tree(tip), ...files }),
    push: (id, branch) => forge.push(id, branch),
    begin({ tip, files, merge }) {
      const merged = merge ? git.mergeTrees(tip.commit, merge) : { tree: {}, conflicts: [] };
      const before = checkouts.get(item);
      const start = { ...tree(tip), ...merged.tree, ...files };
      const unsaved = before?.tip.commit === tip.commit ? differing(before.start, before.files) : [];
      const kept = Object.fromEntries(unsaved.map((path) => [path, before.files[path]]));
      checkouts.set(item, { tip, merge, start, files: { ...start, ...kept } });
      return { conflicts: merged.conflicts, agentFiles: [], setup: null };
    },
    capture(_, guarded) {
      const checkout = checkouts.get(item);
      if (!checkout) return null;
      const touched = differing(checkout.start, checkout.files);
      const refused = touched.filter((path) => picomatch.isMatch(path, guarded, { dot: true }));
      for (const path of refused) checkout.files[path] = checkout.start[path];
      const changed = touched.filter((path) => !refused.includes(path));
      if (checkout.saved?.[0] !== JSON.stringify(checkout.files)) {
        const moves = changed.length > 0 || checkout.merge;
        const tip = moves ? advance(checkout.tip, { ...checkout.files }, checkout.merge) : checkout.tip;
        checkout.saved = [JSON.stringify(checkout.files), tip];
      }
      const unresolved = Object.keys(checkout.files).filter((path) => checkout.files[path] === "<<<<<<<");
      return {
        tip: checkout.saved[1],
        changed,
        refused: refused.map((path) => ({ path, why: "protected" })),
        ignored: [],
        unresolved,
      };
    },
    run: ({ commit, commands }) => ({ ok: !git.files(commit).bug, command: commands[0], output: "test output" }),
    withCopy: (_copy, _signal, work) => work({ setup: null, agentFiles: [] }),
    release: () => void checkouts.delete(item),
  };
}
