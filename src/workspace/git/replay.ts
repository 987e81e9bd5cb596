import type { Workspace } from "../../engine/ports/workspace.js";
import { identityOf, makeCommit } from "./commits.js";
import { fields } from "./git.js";
import type { Mirror } from "./mirror.js";
import type { Objects } from "./objects.js";
import { edit, entryAt, toBytes } from "./trees.js";

type Replay = Parameters<Workspace["replay"]>[0];

/** The messages of the commits, oldest first. Those of the-loop's bookkeeping count only if there are no others. */
async function messageOf(mirror: Mirror, { from, to }: Replay): Promise<string> {
  const log = ["log", "-z", "--format=%B", "--no-show-signature", "--first-parent", "--reverse", `${from}..${to}`];
  const messages = fields(await mirror.git.run(log)).map((message) => message.trim());
  const work = messages.filter((message) => !/^(chore: record|Record) \w+-\d+ at /.test(message));
  return (work.length > 0 ? work : messages.slice(-1)).join("\n\n");
}

export async function replay(mirror: Mirror, objects: Objects, request: Replay) {
  const { from, to, onto, base } = request;
  const start = objects.privateCommit(await objects.treeOf(from), []);
  const side = (tree: string) => objects.privateCommit(tree, [start]);
  const theirs = await objects.treeOf(onto);
  const merged = await mirror.mergeTrees(side(await objects.treeOf(to)), side(theirs));
  const { conflicts } = merged;
  const undone = conflicts.map(async (path) => ({ bytes: toBytes(path), to: await entryAt(objects, theirs, path) }));
  const tree = await edit(objects, merged.tree, await Promise.all(undone));
  if (tree === theirs) return { commit: onto, conflicts };

  const [now, before, there] = await Promise.all([to, from, onto].map((commit) => mirror.contains(commit, base)));
  const parents = now && !before && !there ? [onto, base] : [onto];
  const message = await messageOf(mirror, request);
  return { commit: await makeCommit(mirror, await identityOf(mirror), { tree, parents, message }), conflicts };
}
