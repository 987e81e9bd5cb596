import type { EffectOf } from "../../process/effects.js";
import { ignoredWork } from "../../process/evidence/dropped.js";
import type { Result } from "../../process/inputs.js";
import { nodeOf } from "../../process/loop.js";
import { returnOf } from "../../process/walking/unchanged-work.js";
import { commitMessage, cut } from "../../reading/inert.js";
import { splitReport } from "../../reading/report.js";
import { words } from "../words.js";
import { spentBudget } from "./budget.js";
import { bookkeepingFiles } from "./commit-bookkeeping.js";
import type { EffectContext } from "./context.js";
import { converse, notRun, setupFault } from "./conversation.js";
import { guardedPaths } from "./guarded-paths.js";
import { readMessage } from "./last-message.js";
import { panel } from "./panel.js";

type Turn = EffectOf<"turn">;

export function turn(context: EffectContext, effect: Turn): Promise<Result> {
  if (effect.seats) return panel(context, effect, effect.seats);
  return context.inSlot(async () => {
    const spent = await spentBudget(context);
    if (spent) return notRun(effect, { kind: "budget", message: spent });
    const isReadOnly = context.state.arming?.loop?.workspace === "read-only";
    return isReadOnly ? turnInCopy(context, effect) : turnInCheckout(context, effect);
  });
}

function turnInCopy(context: EffectContext, effect: Turn): Promise<Result> {
  const { workspace, branchInfo, signal } = context;
  const { tip } = effect;
  // A pull request may be a stranger's code, of which nothing is run unasked.
  const { setup = null, services } = branchInfo.isOthersPull ? {} : branchInfo.config.commands;
  const copy = { name: "work", commit: tip.commit, base: branchInfo.baseCommit, setup };
  return workspace.withCopy(copy, signal, async ({ setup: failed }) => {
    if (failed) return notRun(effect, setupFault(context, failed));
    const said = await converse(context, effect, { copy: copy.name, conflicts: null, services });
    if ("fault" in said) return said;
    return { ...said, report: cut(said.report, 60_000), work: { tip, changed: [], refused: [], unresolved: [] } };
  });
}

async function turnInCheckout(context: EffectContext, effect: Turn): Promise<Result> {
  const { ports, state, workspace, branchInfo, signal } = context;
  const { node, tip, merge } = effect;
  const { setup: command, services } = branchInfo.config.commands;
  const isReviewer = state.arming?.loop && nodeOf(state.arming.loop, node).isReviewer;
  const start = {
    tip,
    branch: branchInfo.branch,
    files: await bookkeepingFiles(context, tip, effect.bookkeeping),
    merge: merge ?? undefined,
    taken: state.branch.captured ?? undefined,
    setup: command,
    agentFilesOf: isReviewer ? branchInfo.baseCommit : undefined,
  };
  const { conflicts, setup, agentFiles } = await workspace.begin(start, signal);
  signal.throwIfAborted();
  if (setup && !setup.ok) return notRun(effect, setupFault(context, setup));

  const said = await converse(context, effect, { conflicts: merge ? conflicts : null, agentFiles, services });
  if ("fault" in said) return said;

  const { report: lastMessage, ...ran } = said;
  const { report, findings } = readMessage(lastMessage, ports.secrets);
  const parts = splitReport(report);
  const message = commitMessage(
    parts.report || parts.description || [...parts.replies.values()].join("\n\n"),
    `chore: work on ${state.stateFile.workItem} at ${node}`,
  );
  try {
    const work = await workspace.capture(message, await guardedPaths(context));
    if (!work) throw new Error(words.checkoutGone);
    // After an answer that leaves a request standing, or with the graph disabled, nothing else would end the process.
    const isAnswer = state.gate || (returnOf(state) && work.changed.length === 0);
    if (isAnswer || !state.arming?.loop) await ports.agents.release(state.ref);
    return { ...ran, report, findings, work: { ...work, ignored: ignoredWork(work.ignored, report) } };
  } catch (error) {
    await ports.agents.release(state.ref);
    return { ...ran, fault: { kind: "error", message: words.notCaptured(error) } };
  }
}
