import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Remote } from "../../engine/ports/workspace.js";
import { LoopError, messageOf, Outage } from "../../errors.js";
import { words } from "../words.js";
import { isLocal, isWeb, parseAddress } from "./address.js";
import { type Listed, visitTree } from "./listing.js";
import type { Mirror } from "./mirror.js";
import { MODE, type Objects } from "./objects.js";
import { fetchedRef, fetchRefs, remoteAt, runWithRemote, transferError } from "./remote.js";
import { entryAt, FILE_LIMIT, isFile } from "./trees.js";

/** What a tree points to and does not hold. */
export interface Linked {
  /** At any depth, each after the one that holds it. */
  submodules: { path: string; commit: string }[];
  lfs: boolean;
  /** Whether a `.gitattributes` may make git see a change in a file that nobody touched. */
  attributes: boolean;
}

/** Where a tree came from. `modules` is where a local repository keeps its own copies of its submodules. */
interface Source {
  remote: Remote;
  modules?: string;
}

/** Brings the submodules and LFS objects of `tree` into the mirror. */
export async function fetchLinked(mirror: Mirror, objects: Objects, tree: string, from?: Source): Promise<Linked> {
  const attributes: Listed[] = [];
  const links: Listed[] = [];
  await visitTree(mirror, tree, (entry) => {
    if (entry.mode === MODE.submodule) links.push(entry);
    else if (isFile(entry) && /(^|\/)\.gitattributes$/.test(entry.path)) attributes.push(entry);
  });
  const texts = await Promise.all(attributes.map(({ oid }) => objects.blob(oid, FILE_LIMIT)));
  const lfs = texts.some((text) => /^[^#\n]*\sfilter=lfs\b/m.test(text?.toString() ?? ""));
  const linked: Linked = { submodules: [], lfs, attributes: attributes.length > 0 };
  if (!lfs && !links.length) return linked;

  const site = await mirror.site.remote();
  const source = from ?? (await sourceOf(mirror, site));
  if (lfs) await fetchLfs(mirror, source.remote, objects.privateCommit(await objects.treeOf(tree), []));
  const file = await entryAt(objects, tree, ".gitmodules");
  const declared = new Map(
    isFile(file) ? await mirror.git.config("^submodule\\.", ["--no-includes", "--blob", file.oid]) : [],
  );
  for (const { oid: commit, path } of links) {
    const section = [...declared].find(([key, value]) => key.endsWith(".path") && value === path)?.[0].slice(0, -5);
    const url = declared.get(`${section}.url`);
    if (!section || !url || declared.get(`${section}.update`) === "none") continue;
    try {
      const inner = await submoduleSource(mirror, site, source, section.slice("submodule.".length), url);
      if (!(await mirror.git.ask(["rev-parse", "--quiet", "--verify", fetchedRef(commit)]))) {
        if (!from && !isLocal(site.url)) await requireDeclared(mirror, site, url);
        await fetchRefs(mirror, inner.remote, [commit]);
      }
      const nested = await fetchLinked(mirror, objects, commit, inner);
      linked.submodules.push(
        { path, commit },
        ...nested.submodules.map((it) => ({ ...it, path: `${path}/${it.path}` })),
      );
      linked.lfs ||= nested.lfs;
    } catch (error) {
      const message = words.submodule(path, messageOf(error));
      throw error instanceof Outage ? new Outage(message) : new LoopError("refused", message);
    }
  }
  return linked;
}

async function sourceOf(mirror: Mirror, remote: Remote): Promise<Source> {
  if (!isLocal(remote.url)) return { remote };
  const modules = await mirror.git.in(remote.url).run(["rev-parse", "--path-format=absolute", "--git-path", "modules"]);
  return { remote, modules };
}

async function submoduleSource(
  mirror: Mirror,
  site: Remote,
  parent: Source,
  name: string,
  url: string,
): Promise<Source> {
  const copy = parent.modules && !name.split("/").includes("..") && join(parent.modules, name);
  if (copy && existsSync(copy)) return { remote: { url: copy }, modules: join(copy, "modules") };
  let address = url;
  if (/^\.\.?\//.test(url)) {
    const own = parent.remote.url;
    const base = (isLocal(own) && (await mirror.git.in(own).ask(["config", "remote.origin.url"]))) || own;
    const parsed = parseAddress(base);
    address = parsed ? new URL(posix.join(parsed.pathname, url), parsed).href : resolve(base, url);
  }
  if (isLocal(site.url) || isWeb(address)) return { remote: remoteAt(site, address) };
  // A forge's repository must not reach the daemon's files or the operator's SSH keys.
  const parsed = parseAddress(address);
  if (!parsed?.hostname || !/^(ssh|git):$/.test(parsed.protocol))
    throw new LoopError("refused", words.submoduleUrl(url));
  const home = new URL(site.url);
  const origin = parsed.hostname === home.hostname ? home.origin : `https://${parsed.hostname}`;
  return { remote: remoteAt(site, origin + parsed.pathname) };
}

/** Anyone can open a pull request that names a submodule, and the token may read more than they can. */
async function requireDeclared(mirror: Mirror, site: Remote, url: string): Promise<void> {
  const [head] = await fetchRefs(mirror, site, ["HEAD"]);
  const file = head && (await mirror.git.ask(["rev-parse", "--quiet", "--verify", `${head}:.gitmodules`]));
  const urls = file ? await mirror.git.config("^submodule\\..*\\.url$", ["--no-includes", "--blob", file]) : [];
  if (!urls.some(([, declared]) => declared === url)) throw new LoopError("refused", words.undeclaredSubmodule);
}

async function fetchLfs(mirror: Mirror, remote: Remote, commit: string): Promise<void> {
  const url = isLocal(remote.url) ? pathToFileURL(remote.url).href : remote.url;
  const { code, said } = await runWithRemote(mirror, remote, [
    "-c",
    `remote.source.url=${url}`,
    "lfs",
    "fetch",
    "source",
    commit,
  ]);
  if (code === 0) return;
  throw said.includes("is not a git command") ? new LoopError("refused", words.noLfs) : transferError(remote.url, said);
}
