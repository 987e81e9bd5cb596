import { LoopError } from "../../errors.js";
import { branchName } from "../../process/branch-name.js";
import type { EffectOf } from "../../process/effects.js";
import type { Pull, RepoConfig, Tip } from "../../process/facts.js";
import type { Result } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import { words } from "../words.js";
import { readBackground } from "./background.js";
import type { EffectContext } from "./context.js";

interface Branch {
  name: string;
  tip: Tip;
  pushed: string | null;
  pull: Pull | null;
  /** It is the item's own, from the walk before. */
  kept: boolean;
}

const LOOP_FILE = /(^|\/)(loops?\/.*|graph|pdlc[^/]*|[^/]*loop)\.ya?ml$/;

/** From the base branch, or a local ticket's working tree, and never from the agent's branch. Null if there is none. */
export async function readConfig(context: EffectContext, baseCommit: string): Promise<RepoConfig | null> {
  const { codeHost, workspace, ports } = context;
  const { file, parse } = ports.repoConfig;
  const files = await (codeHost.forge
    ? workspace.read(baseCommit, [file])
    : workspace.folder((await codeHost.remote()).url).read([file]));
  const text = files[file];
  const own = context.state.arming?.loop;
  return typeof text === "string" ? parse(text, file, [...ports.rules.loops, ...(own ? [own] : [])]) : null;
}

/** Checks come first and in a fixed order, so that an item which fails one has had nothing written for it. */
export async function prepareBranch(context: EffectContext, { loop, onPull }: EffectOf<"place">): Promise<Result> {
  const { state, workspace, folder, codeHost, ports } = context;
  if (!(await (folder ?? workspace).isSite()))
    return { type: "not-placed", reason: "foreign-checkout", detail: context.repo };

  const ref = refOf(state.ref);
  // A store that was restored gives out numbers again, and the folder may hold the work of the ticket that had this one.
  if (ref.tracker === "local" && !state.branch.info) await workspace.release();
  const othersPull = onPull && codeHost.forge ? await codeHost.forge.pull(onPull) : null;
  const base = othersPull?.base ?? (await codeHost.defaultBranch());
  const [baseTip] = await workspace.fetch([`refs/heads/${base}`]);
  if (!baseTip) throw new LoopError("refused", words.noBase(base));

  const { file, parse, suggest } = ports.repoConfig;
  const found = await readConfig(context, baseTip);
  const adopts = !found && loop?.adopts === true;
  const adopted = adopts ? await suggest((paths) => workspace.read(baseTip, paths)) : "";
  const config = found ?? parse(adopted, file);
  const branch = await branchOf(context, baseTip, othersPull, branchName(state, config));

  const wanted = `${config.workflow.specDir}/${state.stateFile.workItem}${ref.pull ? `/pr-loops/pr-${ref.pull}` : ""}`;
  const dir = folder && !(await folder.holds(wanted)) ? null : await workspace.resolve(branch.tip.commit, wanted);
  if (dir === null && loop)
    return { type: "not-placed", reason: "spec-dir-outside-checkout", detail: config.workflow.specDir };

  const isAside = loop?.record === "aside" || config.workflow.record === "aside" || (!found && !adopts);
  const specOffBranch = loop !== null && !folder && isAside;
  let tip = specOffBranch ? branch.tip : { commit: branch.tip.commit };
  // A branch that holds none of our files gets no config either: the item has its own copy.
  if (adopts && !specOffBranch && (await workspace.read(tip.commit, [file]))[file] === null) {
    await folder?.write({ [file]: adopted });
    tip = folder
      ? { commit: await folder.snapshot() }
      : await workspace.commit(tip, { [file]: adopted }, words.adoption);
  }
  const loopFiles = (await workspace.list(baseTip, ".the-loop")).filter((path) =>
    LOOP_FILE.test(path.slice(".the-loop".length)),
  );
  const baseCommit = (tip.commit !== baseTip && (await workspace.mergeBase(tip.commit, baseTip))) || baseTip;
  return {
    type: "placed",
    branchInfo: {
      branch: branch.name,
      fork: othersPull?.fork ?? null,
      base,
      baseCommit,
      config,
      dir: dir ?? wanted,
      specOffBranch,
      isOthersPull: othersPull !== null,
      byHand: folder !== null,
    },
    tip,
    pushed: branch.pushed,
    pull: branch.pull,
    kept: branch.kept,
    earlier: folder ? undefined : await readBackground(context, onPull),
    warnings: loopFiles.length > 0 ? [words.loopFileIgnored(loopFiles)] : [],
  };
}

async function branchOf(
  context: EffectContext,
  baseTip: string,
  othersPull: Pull | null,
  wanted: string,
): Promise<Branch> {
  const { state, workspace, folder, codeHost } = context;
  if (folder) {
    return {
      name: (await folder.branch()) ?? "HEAD",
      tip: { commit: await folder.snapshot() },
      pushed: null,
      pull: othersPull,
      kept: false,
    };
  }
  const isReadOnly = refOf(state.ref).readOnlyLoop !== null;
  if (isReadOnly && !othersPull)
    return { name: "HEAD", tip: { commit: baseTip }, pushed: null, pull: null, kept: false };
  if (othersPull && codeHost.forge) {
    if (othersPull.state !== "open") throw new LoopError("refused", words.pullNotOpen(othersPull.number));
    if (!isReadOnly && othersPull.fork === null && othersPull.branch === (await codeHost.defaultBranch()))
      throw new LoopError("refused", words.pullFromDefault);
    const [head] = await workspace.fetch([codeHost.forge.headRef(othersPull.number)]);
    const commit = head ?? othersPull.head;
    return { name: othersPull.branch, tip: { commit }, pushed: commit, pull: othersPull, kept: false };
  }

  const { tip, pushed, hasWork } = state.branch;
  const branchInfo = state.branch.info;
  const pull = state.pullRequest.current;
  const isMerged = (commit: string) => context.contains(baseTip, commit);
  const ours = branchInfo && !branchInfo.byHand ? branchInfo.branch : null;
  if (ours && tip && (hasWork || pushed) && pull?.state !== "merged" && !(await isMerged(tip.commit))) {
    return { name: ours, tip, pushed, pull: pull?.state === "open" ? pull : null, kept: true };
  }
  for (let count = 1; ; count++) {
    const name = count > 1 ? `${wanted}-${count}` : wanted;
    const [taken = null] = await workspace.fetch([`refs/heads/${name}`]);
    const free = !taken || (name === ours && !codeHost.forge && (await isMerged(taken)));
    if (free) return { name, tip: { commit: baseTip }, pushed: taken, pull: null, kept: false };
  }
}
