import { unlessRefused } from "../../errors.js";
import type { Bookkeeping, EffectOf } from "../../process/effects.js";
import type { ChangedFile } from "../../process/evidence/facts.js";
import { cautionsOf } from "../../process/evidence/summary.js";
import type { Tip } from "../../process/facts.js";
import type { Result } from "../../process/inputs.js";
import type { Approvals, Shown } from "../../process/state/gate.js";
import { LOG_FILE, STATE_FILE } from "../../process/state-file.js";
import { cut, redact } from "../../reading/inert.js";
import { artifacts } from "../artifacts.js";
import type { EffectContext } from "./context.js";
import { changedByHand } from "./external-changes.js";

/** More than a comment could name. */
const CHANGES_SHOWN = 3000;

/** The state file and the artifacts with their notes added, by path. */
export async function bookkeepingFiles(context: EffectContext, tip: Tip, { stateFile, logEntries }: Bookkeeping) {
  const names = [...new Set(logEntries.flatMap(({ files }) => files))];
  // A file may be too large to read, and the gate that needs it says so.
  const texts = await unlessRefused(context.specFiles(names, tip));
  const written: Record<string, string> = stateFile ? { [STATE_FILE]: stateFile } : {};
  for (const { files, section, text, create } of texts ? logEntries : []) {
    const name =
      files.find((file) => typeof (written[file] ?? texts?.[file]) === "string") ?? (create ? LOG_FILE : null);
    if (!name) continue;
    const before = written[name] ?? texts?.[name] ?? context.ports.template(LOG_FILE);
    written[name] = await artifacts.appendToSection(before, section, redact(text, context.ports.secrets));
  }
  return Object.fromEntries(Object.entries(written).map(([name, text]) => [`${context.branchInfo.dir}/${name}`, text]));
}

export async function commitBookkeeping(context: EffectContext, effect: EffectOf<"record">): Promise<Result> {
  const { workspace, folder } = context;
  let tip = effect.tip;
  let changed: string[] = [];
  if (folder) {
    const found = { commit: await folder.snapshot() };
    changed = await changedByHand(context, folder, found.commit);
    await folder.write(await bookkeepingFiles(context, found, effect.bookkeeping));
    tip = { commit: await folder.snapshot() };
  } else tip = await workspace.commit(tip, await bookkeepingFiles(context, tip, effect.bookkeeping), effect.message);
  return { type: "recorded", tip, changed, shown: effect.show && (await show(context, tip, effect.show)) };
}

/** Verification has to write in the plan, and a warning that came with every walk would teach people to pass it by. */
async function onlyFilledIn(context: EffectContext, tip: Tip): Promise<string[]> {
  const { changedSince } = context.state.approvals;
  const approved = context.state.approvals.files;
  const agreed = async (name: string, { logEntries = [], ...at }: Approvals["files"][string]) => {
    const noted = await bookkeepingFiles(context, at, { stateFile: null, logEntries });
    const text =
      noted[`${context.branchInfo.dir}/${name}`] ?? (await unlessRefused(context.specFiles([name], at)))?.[name];
    if (!text) return null;
    return text
      .replace((await artifacts.sectionText(text, "Verification results")) ?? "", "")
      .replace(/\[[xX]\]/g, "[ ]")
      .replace(/\s+/g, " ")
      .trim();
  };
  const names = [];
  for (const [name, shown] of Object.entries(approved).filter(([name]) => changedSince.includes(name))) {
    const [before, now] = await Promise.all([agreed(name, shown), agreed(name, tip)]);
    if (before !== null && before === now) names.push(name);
  }
  return names;
}

/** A file is linked where a forge will have it, and shown in full otherwise. */
async function show(
  context: EffectContext,
  tip: Tip,
  { files, inFull }: { files: string[]; inFull: boolean },
): Promise<Shown> {
  const { branchInfo, codeHost, workspace } = context;
  const [texts, all] = await Promise.all([
    unlessRefused(context.specFiles(files, tip)),
    workspace.compare(branchInfo.baseCommit, tip.commit),
  ]);
  const forge = branchInfo.specOffBranch || branchInfo.byHand ? null : codeHost.forge;
  const cautioned = new Set(cautionsOf(context.state).flatMap(({ paths }) => paths));
  const rank = ({ path, from = "" }: ChangedFile) =>
    cautioned.has(path) || cautioned.has(from) ? 0 : path.startsWith(`${branchInfo.dir}/`) ? 2 : 1;
  const changes = all
    .filter(({ path }) => path !== `${branchInfo.dir}/${STATE_FILE}`)
    .sort((a, b) => rank(a) - rank(b));
  return {
    changes: changes.slice(0, CHANGES_SHOWN),
    onlyFilledIn: await onlyFilledIn(context, tip),
    moreChanges: Math.max(0, changes.length - CHANGES_SHOWN),
    files: Object.entries(texts ?? {}).flatMap(([name, text]) => {
      const path = `${branchInfo.dir}/${name}`;
      if (text === null) return [];
      return { path, url: forge?.fileUrl(tip.commit, path) ?? null, text: forge && !inFull ? null : cut(text, 40_000) };
    }),
  };
}
