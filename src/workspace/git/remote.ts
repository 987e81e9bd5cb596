import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Remote } from "../../engine/ports/workspace.js";
import { BehindBase, LoopError, Outage } from "../../errors.js";
import { exclusively } from "../disk.js";
import { words } from "../words.js";
import { isLocal, isWeb } from "./address.js";
import type { Config, Outcome } from "./git.js";
import type { Mirror } from "./mirror.js";
import { ALL_TAGS, packTags, unlockTags } from "./tags.js";

/** The receiving side of a local push does not inherit our config. */
const RECEIVE_PACK = `git -c core.hooksPath=/dev/null -c core.fsmonitor=false -c receive.denyCurrentBranch=refuse -c receive.autogc=false -c receive.shallowUpdate=false receive-pack`;

const PASSING_REJECTION =
  /\[rejected\]|remote failure|\(failure\)|commit_refs|due to timeout|\.lock'|but expected|unpacker error|internal server error/i;

const NO_ANSWER = /unable to access|could not read|Authentication/i;

/** The site's credential goes to its own origin and to no other. */
export function remoteAt(site: Remote, url: string): Remote {
  const sameOrigin = isWeb(url) && isWeb(site.url) && new URL(url).origin === new URL(site.url).origin;
  return sameOrigin ? { ...site, url } : { url };
}

export async function runWithRemote(mirror: Mirror, { url, authorization }: Remote, args: string[]): Promise<Outcome> {
  const config: Config = [
    ["credential.helper", ""],
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "120"],
  ];
  if (authorization && isWeb(url)) {
    const header = `http.${new URL(url).origin}/.extraHeader`;
    // After a redirect git would send the header to the new host.
    config.push([header, ""], [header, `Authorization: ${authorization}`], [`http.${url}.followRedirects`, "false"]);
  }
  const env = { GIT_ALLOW_PROTOCOL: "file:http:https:ssh" };
  const outcome = await mirror.git.attempt(args, { config, env, minutes: 60 });
  const secret = authorization?.split(" ").at(-1);
  const redact = (text: string) => (secret ? text.replaceAll(secret, "[redacted]") : text);
  return { code: outcome.code, out: redact(outcome.out), said: redact(outcome.said) };
}

/** Git tells why a transfer failed only in words. One that we do not know is taken to pass, unless it is local. */
export function transferError(url: string, said: string): Error {
  const refused = (message: string) => new LoopError("refused", message);
  if (/error: (5\d\d|429|408)|HTTP (5\d\d|429)|rate limit/i.test(said)) return new Outage(words.unreachable(url, said));
  if (/error: 30\d/.test(said)) return refused(words.redirected(url));
  if (/certificate/i.test(said)) return refused(words.untrusted(url, said));
  if (/error: 40[13]|Authentication|Authorization|could not read (Username|Password)|denied/i.test(said)) {
    return refused(words.denied(url, said));
  }
  if (/error: 4\d\d|not found|not appear to be a git|not exist|not our ref|unadvertised|is this a git/i.test(said)) {
    return refused(words.notFound(url, said));
  }
  if (/mismatched algorithms/.test(said)) return refused(words.sha256(url));
  return isLocal(url) ? refused(words.gitFailed("transfer", said)) : new Outage(words.unreachable(url, said));
}

function checkRef(ref: string): void {
  if (/[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/[/.]|\.lock(\/|$)|[/.]$|^$/u.test(ref.replace(/[\x80-\x9f]/g, "x"))) {
    throw new LoopError("refused", words.badRef(ref));
  }
}

/** Hashed, so that names which clash as files, such as `a` and `a/b`, can follow one another. */
export const fetchedRef = (ref: string): string => `refs/fetched/${createHash("sha1").update(ref).digest("hex")}`;

/** Why a repository on this machine could not be fetched from, where git's own words do not say. */
async function localCause(mirror: Mirror, path: string, said: string): Promise<LoopError | null> {
  if (!existsSync(path)) return new LoopError("refused", words.folderGone(path));
  const isPartial =
    /promisor|lazy fetch/.test(said) && (await mirror.git.in(path).config("^remote\\..*\\.promisor$"))[0];
  return isPartial
    ? new LoopError("refused", words.partialClone(path, isPartial[0].slice("remote.".length, -".promisor".length)))
    : null;
}

/** Fetches from the item's own repository, and brings its tags up to date on the way. */
export const fetchWithTags = async (mirror: Mirror, refs: string[]) =>
  fetchRefs(mirror, await mirror.site.remote(), refs, { tags: true });

export async function fetchRefs(
  mirror: Mirror,
  remote: Remote,
  refs: string[],
  { tags = false } = {},
): Promise<(string | null)[]> {
  refs.forEach(checkRef);
  await mirror.ensure();
  return exclusively(mirror.path, async () => {
    for (const name of ["shallow", ...refs.map(fetchedRef)]) rmSync(join(mirror.path, `${name}.lock`), { force: true });
    if (tags) unlockTags(mirror);
    let wanted = [...new Set(refs)];
    let withTags = tags;
    while (wanted.length) {
      const flags = [
        "--quiet",
        "--no-tags",
        withTags ? "--prune" : "--no-prune",
        "--no-write-fetch-head",
        "--no-recurse-submodules",
      ];
      const refspecs = wanted.map((ref) => `+${ref}:${fetchedRef(ref)}`).concat(withTags ? ALL_TAGS : []);
      const args = ["fetch", ...flags, "--update-shallow", "--", remote.url, ...refspecs];
      const { code, said } = await runWithRemote(mirror, remote, args);
      if (code === 0) break;
      const missing = /couldn't find remote ref ([^\n]+)/.exec(said)?.[1];
      if (missing && wanted.includes(missing)) wanted = wanted.filter((ref) => ref !== missing);
      // A tag that cannot be fetched must not keep the branches from us.
      else if (withTags && !NO_ANSWER.test(said)) withTags = false;
      else
        throw (isLocal(remote.url) && (await localCause(mirror, remote.url, said))) || transferError(remote.url, said);
    }
    if (tags) await packTags(mirror);
    return mirror.withObjects((objects) =>
      Promise.all(refs.map((ref) => (wanted.includes(ref) ? objects.commitOf(fetchedRef(ref)) : null))),
    );
  });
}

export async function push(
  mirror: Mirror,
  commit: string,
  branch: string,
  fork?: string,
): Promise<"pushed" | "moved" | "checked-out"> {
  if (fork === "") throw new LoopError("refused", words.forkGone(branch));
  const ref = `refs/heads/${branch}`;
  checkRef(ref);
  const site = await mirror.site.remote();
  const remote = fork ? remoteAt(site, fork) : site;
  const flags = ["--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
  if (!isWeb(remote.url)) flags.push(`--receive-pack=${RECEIVE_PACK}`);
  const { code, out, said } = await runWithRemote(mirror, remote, [
    "push",
    ...flags,
    "--",
    remote.url,
    `${commit}:${ref}`,
  ]);
  if (code === 0) return "pushed";
  const reason = /^!\t[^\t]*\t(.*)$/m.exec(out)?.[1];
  if (!reason)
    throw (isLocal(remote.url) && (await localCause(mirror, remote.url, said))) || transferError(remote.url, said);
  if (reason.includes("currently checked out")) return "checked-out";
  const [head] = await fetchRefs(mirror, remote, [ref]);
  if (head && (await mirror.contains(head, commit))) return "pushed";
  if (head && !(await mirror.contains(commit, head))) return "moved";
  const cause = `${reason}\n${said}`;
  const inTheWay = /'refs\/heads\/(\S+)' exists; cannot create/.exec(cause)?.[1];
  if (inTheWay || /directory file conflict|refname conflict/.test(cause))
    throw new LoopError("refused", words.branchInTheWay(branch, inTheWay));
  if (PASSING_REJECTION.test(cause)) throw new Outage(words.unreachable(remote.url, cause));
  // An older version of a workflow file counts as a change to it.
  if (/to create or update workflow/.test(cause))
    throw new BehindBase("refused", words.workflowRejected(branch, cause));
  throw new LoopError("refused", words.rejected(branch, cause));
}
