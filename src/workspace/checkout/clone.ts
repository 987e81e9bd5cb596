import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { LoopError } from "../../errors.js";
import type { AgentFiles } from "../agent-files.js";
import { writeWhole } from "../disk.js";
import { configEnv, fields, outcomeOf, tail } from "../git/git.js";
import type { Linked } from "../git/linked.js";
import type { Mirror } from "../git/mirror.js";
import { tagLines } from "../git/tags.js";
import type { Access, Sandbox } from "../sandbox.js";
import { words } from "../words.js";
import { NEXT_OTHERS, SET_ASIDE } from "./agent-file-scripts.js";
import { allBut, findBulk } from "./bulk.js";
import { CHECK_OUT, COLLECT_TREE } from "./scripts.js";

const WORK_LIMIT_MB = 500;
const CONFIG = `[core]
repositoryformatversion = 0
bare = false
[user]
name = the-loop
email = the-loop@localhost
[gc]
auto = 0
`;
const LFS = `[filter "lfs"]
process = git-lfs filter-process
required = true
`;

/** A working tree that borrows the mirror's objects, as `git clone --shared` makes. Git runs in it only sandboxed. */
export interface Clone {
  mirror: Mirror;
  sandbox: Sandbox;
  access: Access;
  privateGitDir: string;
}

export interface CheckOutTarget {
  tree: string;
  /** The only paths to write. Without it, the whole checkout is made to match. */
  only?: string[];
  commit: string;
  branch?: string;
  merge?: string;
}

export async function requireSandbox(sandbox: Sandbox): Promise<void> {
  const problem = await sandbox.problem();
  if (problem) throw new LoopError("refused", problem);
}

export function runScript(
  { mirror, sandbox, access, privateGitDir }: Clone,
  script: string,
  linked: Linked,
  env: Record<string, string>,
) {
  mkdirSync(access.cwd, { recursive: true });
  return sandbox.spawn({
    command: ["/bin/sh", "-c", script, "sh", ...linked.submodules.flatMap(({ path, commit }) => [path, commit])],
    cwd: access.cwd,
    home: privateGitDir,
    isOwnCode: true,
    write: [access.cwd],
    read: [join(mirror.path, "objects"), join(mirror.path, "lfs", "objects")],
    env: {
      ...configEnv([
        ["core.hooksPath", "/dev/null"],
        ["core.fsmonitor", "false"],
        ["core.safecrlf", "false"],
        ["advice.addEmbeddedRepo", "false"],
      ]),
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_LITERAL_PATHSPECS: "1",
      HOME: privateGitDir,
      LC_ALL: "C",
      PRIVATE_GIT: privateGitDir,
      OBJECTS: join(mirror.path, "objects"),
      CONFIG: CONFIG + (linked.lfs ? LFS : ""),
      ...env,
    },
  });
}

/** With `agentFiles`, those stand in place of the checkout's own until the next script runs in it. */
export async function checkOut(clone: Clone, linked: Linked, target: CheckOutTarget, agentFiles?: AgentFiles) {
  const { tree, only, commit, branch, merge } = target;
  if (agentFiles) writeWhole(join(clone.privateGitDir, NEXT_OTHERS), agentFiles.others.join("\0"));
  const shallow = join(clone.mirror.path, "shallow");
  const { base } = clone.mirror.site;
  const baseLine = Buffer.from(base ? `${base.commit} refs/remotes/origin/${base.branch}\n` : "");
  writeWhole(join(clone.privateGitDir, "refs-for-checkout"), Buffer.concat([baseLine, tagLines(clone.mirror)]));
  const shell = runScript(clone, CHECK_OUT, linked, {
    TREE: tree,
    ONLY: only ? (only.length ? "listed" : "none") : "",
    COMMIT: commit,
    BRANCH: branch ?? "",
    MERGE: merge ?? "",
    AGENT_FILES: agentFiles?.tree ?? "",
    SHALLOW: existsSync(shallow) ? readFileSync(shallow, "utf8") : "",
  });
  await finishScript(shell, only?.join("\0"));
}

export const hasAgentFilesSetAside = (clone: Clone): boolean => existsSync(join(clone.privateGitDir, SET_ASIDE));

export async function finishScript(shell: ReturnType<typeof runScript>, input?: string): Promise<void> {
  shell.stdin.end(input);
  shell.stdout.resume();
  const [code, said] = await Promise.all([shell.exited, tail(shell.stderr, 2000)]);
  if (code !== 0) throw new LoopError("refused", words.checkoutFailed(said.trim()));
}

/** Answers the script's question of what to add, unless it failed before it could ask. */
async function keepBulkOut(
  { mirror, access, privateGitDir }: Clone,
  shell: ReturnType<typeof runScript>,
  base: string,
) {
  try {
    await once(shell.stdout, "readable");
    if (!shell.stdout.read(1)) return [];
    const touched = fields(readFileSync(join(privateGitDir, "touched"), "latin1"));
    const where = { checkout: access.cwd, base, touched, fileMb: mirror.site.fileMb };
    const bulk = await mirror.withObjects((objects) => findBulk(objects, where));
    shell.stdin.write(allBut(bulk));
    return bulk;
  } finally {
    shell.stdin.end();
  }
}

/** Brings the checkout's tree into the mirror. `repositories` are those inside it whose changes a tree cannot show. */
export async function collectTree(clone: Clone, linked: Linked, base: string, { ignoreNew = false } = {}) {
  const shell = runScript(clone, COLLECT_TREE, linked, {
    BASE: base,
    ASIDE: clone.mirror.site.aside ?? "",
    SPECS: clone.mirror.site.specs ?? "",
    ATTRIBUTES: linked.attributes ? "1" : "",
    IGNORE_NEW: ignoreNew ? "1" : "",
  });
  const complaints = tail(shell.stderr, 20_000);
  const bulk = await keepBulkOut(clone, shell, base);
  const limitMb = Math.max(WORK_LIMIT_MB, 2 * (clone.mirror.site.fileMb ?? 0));
  const unpack = clone.mirror.git.start([
    "unpack-objects",
    "-q",
    "--strict",
    `--max-input-size=${Math.ceil(limitMb) * 2 ** 20}`,
  ]);
  let firstLine = "";
  async function* pack(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) {
      const start = firstLine.endsWith("\n") ? 0 : chunk.indexOf("\n") + 1 || chunk.length;
      firstLine = (firstLine + chunk.toString("latin1", 0, start)).slice(-100_000);
      yield chunk.subarray(start);
    }
  }
  const [code, said, unpacked] = await Promise.all([
    shell.exited,
    complaints,
    outcomeOf(unpack),
    // If the pipe breaks, one of the two exit codes says why.
    pipeline(shell.stdout, pack, unpack.stdin).catch(() => {}),
  ]);
  if (unpacked.said.includes("exceeds maximum")) throw new LoopError("refused", words.workTooLarge(limitMb));
  const [tree = "", ...edited] = firstLine.trim().split(" ");
  const unreadable = /^error: (open\(|unable to (create|write))|No space left/m.test(said);
  if (code !== 0 || unpacked.code !== 0 || unreadable || !/^[0-9a-f]{40}$/.test(tree)) {
    throw new LoopError("refused", words.checkoutFailed(`${said.slice(-2000)}${unpacked.said}`));
  }
  const empty = [...said.matchAll(/^error: '(.*)\/' does not have a commit checked out/gm)].flatMap(
    (it) => it[1] ?? [],
  );
  return { tree, bulk, repositories: [...edited.flatMap((at) => linked.submodules[Number(at)]?.path ?? []), ...empty] };
}
