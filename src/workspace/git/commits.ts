import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { LoopError } from "../../errors.js";
import type { Tip } from "../../process/facts.js";
import { writeWhole } from "../disk.js";
import { words } from "../words.js";
import { isLocal } from "./address.js";
import { type Config, failure } from "./git.js";
import type { Mirror } from "./mirror.js";
import type { Objects } from "./objects.js";
import { withFolderOf } from "./trees.js";

const IDENTITY = "^((user|author|committer|gpg)\\..*|commit\\.gpgsign|remote\\.origin\\.url)$";
const FALLBACK: Config = [
  ["user.name", "the-loop"],
  ["user.email", "the-loop@localhost"],
];

export interface Identity {
  config: Config;
  /** Where a relative path to a signing key starts. */
  cwd?: string;
}

/** The operator's name and signing settings. A local repository's own config counts. */
export async function identityOf(mirror: Mirror): Promise<Identity> {
  const own = await mirror.git.config(IDENTITY);
  const origin = new Map(own).get("remote.origin.url") ?? "";
  const local = isLocal(origin) && existsSync(origin);
  const found = local ? await mirror.git.in(origin).config(IDENTITY) : own;
  return {
    config: [...FALLBACK, ...found.filter(([key]) => !key.startsWith("remote."))],
    cwd: local ? origin : undefined,
  };
}

/** The trailer names the commit's author, which is what a check of the Developer Certificate of Origin compares. */
async function signedOff(mirror: Mirror, identity: Identity, message: string): Promise<string> {
  const author = await mirror.git.run(["var", "GIT_AUTHOR_IDENT"], identity);
  const trailer = `Signed-off-by: ${author.slice(0, author.lastIndexOf(">") + 1)}`;
  return `${message.replaceAll(`\n\n${trailer}`, "")}\n${trailer}\n`;
}

/** Asked twice, it gives the same commit, so one that was pushed before a crash does not get a twin. */
export async function makeCommit(
  mirror: Mirror,
  identity: Identity,
  { tree, parents, message }: { tree: string; parents: string[]; message: string },
): Promise<string> {
  const clean = `${message.replaceAll("\0", "").trimEnd()}\n`;
  const input = mirror.site.signOff ? await signedOff(mirror, identity, clean) : clean;
  const key = createHash("sha1").update(JSON.stringify([tree, parents, input.slice(0, -1), identity.config]));
  const memo = join(mirror.path, "made", key.digest("hex"));
  if (existsSync(memo)) return readFileSync(memo, "utf8");
  const signs = !/^(false|no|off|0|)$/i.test(new Map(identity.config).get("commit.gpgsign") ?? "");
  const args = ["commit-tree", ...(signs ? ["-S"] : []), ...parents.flatMap((parent) => ["-p", parent]), tree];
  const outcome = await mirror.git.attempt(args, { ...identity, input, minutes: 2 });
  if (outcome.code !== 0)
    throw signs ? new LoopError("refused", words.cannotSign(outcome.said)) : failure(args, outcome);
  writeWhole(memo, outcome.out.trim());
  return outcome.out.trim();
}

/** All of a tip's files: `tree`, which is its commit's unless given, with the folder that is kept aside. */
export async function treeOfTip(mirror: Mirror, objects: Objects, tip: Tip, tree = tip.commit): Promise<string> {
  const folder = mirror.site.aside;
  return folder && tip.aside ? withFolderOf(objects, tree, folder, tip.aside) : objects.treeOf(tree);
}

/** The tip that follows `tip` and has `tree` as its files. */
export async function nextTip(
  mirror: Mirror,
  objects: Objects,
  identity: Identity,
  { tip, tree, merge, message }: { tip: Tip; tree: string; merge?: string; message: string },
): Promise<Tip> {
  if (!merge && tree === (await treeOfTip(mirror, objects, tip))) return tip;
  const folder = mirror.site.aside;
  // The branch's own files in that folder stay as they are, or as the merge brings them.
  const branch = folder && merge ? (await mirror.mergeTrees(tip.commit, merge)).tree : tip.commit;
  const published = folder ? await withFolderOf(objects, tree, folder, branch) : tree;
  const commit =
    !merge && published === (await objects.treeOf(tip.commit))
      ? tip.commit
      : await makeCommit(mirror, identity, {
          tree: published,
          parents: [tip.commit, ...(merge ? [merge] : [])],
          message,
        });
  return published === tree ? { commit } : { commit, aside: objects.privateCommit(tree, [commit]) };
}

export async function merge(mirror: Mirror, ours: string, theirs: string) {
  const base = await mirror.mergeBase(ours, theirs);
  if (base === theirs) return { commit: ours };
  if (base === ours) return { commit: theirs };
  const { tree, conflicts } = await mirror.mergeTrees(ours, theirs);
  if (conflicts.length) return { conflicts };
  const made = { tree, parents: [ours, theirs], message: words.mergeMessage(theirs) };
  return { commit: await makeCommit(mirror, await identityOf(mirror), made) };
}
