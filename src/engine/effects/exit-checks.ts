import { LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import { matchesList } from "../../process/globs.js";
import type { Result } from "../../process/inputs.js";
import type { Inspection } from "../../process/state/position.js";
import { redact } from "../../reading/inert.js";
import { artifacts } from "../artifacts.js";
import { baseResult } from "./base-results.js";
import type { EffectContext } from "./context.js";
import { testCommit } from "./test-commit.js";

/** Gates read blobs from the mirror, and the journal keeps only their outlines. */
export async function inspect(context: EffectContext, { tip, files, since }: EffectOf<"inspect">): Promise<Result> {
  const outlineOf = async (name: string): Promise<Inspection["outlines"][string]> => {
    try {
      const [{ [name]: text }, earlier] = await Promise.all([
        context.specFiles([name], tip),
        since && context.specFiles([name], since).catch(() => null),
      ]);
      return typeof text === "string" ? await artifacts.outline(text, earlier?.[name] ?? undefined) : null;
    } catch (error) {
      if (error instanceof LoopError) return error.message;
      throw error;
    }
  };
  const [code, outlines] = await Promise.all([
    context.workspace.digest(tip.commit, context.branchInfo.dir),
    Promise.all(files.map(async (name) => [name, await outlineOf(name)] as const)),
  ]);
  return { type: "inspected", inspection: { code, outlines: Object.fromEntries(outlines) } };
}

export async function match(context: EffectContext, { from, to, globs }: EffectOf<"match">): Promise<Result> {
  const paths = await context.changedCode(from, to);
  const touched = Object.entries(globs).flatMap(([node, when]) => (paths.some(matchesList(when)) ? node : []));
  return { type: "matched", touched };
}

export async function run(context: EffectContext, { purpose, commit, commands }: EffectOf<"run">): Promise<Result> {
  const { workspace, branchInfo, signal, ports } = context;
  if (purpose === "tests") {
    const { config, baseCommit, dir, byHand } = branchInfo;
    const request = { workspace, config, commit, baseCommit, dir, byHand, secrets: ports.secrets, signal };
    const { failedEarlier } = context.state.tests;
    const tested = await context.inSlot(() =>
      testCommit({ ...request, failedEarlier, baseResult: (once) => baseResult(context, once) }),
    );
    return { type: "ran", purpose, commit, ...tested };
  }
  const { setup } = branchInfo.config.commands;
  const run = await context.inSlot(() => workspace.run({ commit, setup, commands, byHand: branchInfo.byHand }, signal));
  signal.throwIfAborted();
  return { type: "ran", purpose, commit, run: { ...run, output: redact(run.output, ports.secrets) } };
}
