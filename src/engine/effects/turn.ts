import type { EffectOf } from "../../process/effects.js";
import { ignoredWork } from "../../process/evidence/dropped.js";
import type { TurnFault } from "../../process/facts.js";
import type { Result } from "../../process/inputs.js";
import { isSteeredByAnyone } from "../../process/state/arming.js";
import { commitMessage, cut, redact } from "../../reading/inert.js";
import { splitReport } from "../../reading/report.js";
import { words } from "../words.js";
import { spentBudget } from "./budget.js";
import { bookkeepingFiles } from "./commit-bookkeeping.js";
import type { EffectContext } from "./context.js";
import { guardedPaths } from "./guarded-paths.js";
import { promptFor } from "./prompt.js";
import { whatWasSaid } from "./what-was-said.js";

type Turn = EffectOf<"turn">;

/** How often a turn is put off for attachments that cannot be fetched, before it goes without them. */
const WAITS_FOR_ATTACHMENTS = 3;

export function turn(context: EffectContext, effect: Turn): Promise<Result> {
  return context.inSlot(() => takeTurn(context, effect));
}

async function takeTurn(context: EffectContext, effect: Turn): Promise<Result> {
  const { ports, state, workspace, branchInfo, signal } = context;
  const { node, agent, fresh, tip, merge } = effect;
  const turned = { type: "turned", node, agent, merged: merge, conversation: null, lost: false, usage: null } as const;
  const notRun = (kind: TurnFault["kind"], message: string): Result => ({ ...turned, fault: { kind, message } });

  const spent = await spentBudget(context);
  if (spent) return notRun("budget", spent);
  const files = await bookkeepingFiles(context, tip, effect.bookkeeping);
  const start = {
    tip,
    branch: branchInfo.branch,
    files,
    merge: merge ?? undefined,
    taken: state.branch.captured ?? undefined,
    setup: branchInfo.config.commands.setup,
  };
  const { conflicts, setup } = await workspace.begin(start, signal);
  signal.throwIfAborted();
  if (setup && !setup.ok) return notRun("setup", words.setupFailed(setup.command, redact(setup.output, ports.secrets)));

  const known = fresh ? null : (state.agent.conversations[agent] ?? null);
  let lost = false;
  const said = await whatWasSaid(
    context,
    { ...effect, isNew: known === null },
    context.job.attempt <= WAITS_FOR_ATTACHMENTS,
  );
  const prompt = async (isNew: boolean) => {
    lost = isNew && known !== null;
    const toTell = isNew === (known === null) ? said : await whatWasSaid(context, { ...effect, isNew });
    return promptFor(context, effect, isNew, merge ? conflicts : null, toTell);
  };
  const { services } = branchInfo.config.commands;
  const request = {
    key: context.key,
    item: state.ref,
    repo: context.repo,
    node,
    agent,
    conversation: known,
    fresh,
    isSteeredByAnyone: isSteeredByAnyone(state.arming),
    services,
    prompt,
  };
  const result = await ports.agents.turn(request, signal);
  // On an open network its services would hold the ports that those of the test run need.
  if (services) await ports.agents.release(state.ref);
  const unstarted = "fault" in result && result.fault.kind === "setup";
  const ran = {
    ...turned,
    lost,
    conversation: fresh ? null : result.conversation,
    usage: unstarted ? null : result.usage,
  };
  if ("fault" in result) return { ...ran, fault: result.fault };

  const report = cut(redact(result.report, ports.secrets), 60_000);
  const parts = splitReport(report);
  const message = commitMessage(
    parts.report || parts.description || [...parts.replies.values()].join("\n\n"),
    `chore: work on ${state.stateFile.workItem} at ${node}`,
  );
  try {
    const work = await workspace.capture(message, guardedPaths(context));
    if (!work) throw new Error(words.checkoutGone);
    // After an answer at a gate, or with the graph disabled, the item waits and nothing else would end the process.
    if (state.gate || !state.arming?.loop) await ports.agents.release(state.ref);
    return { ...ran, report, work: { ...work, ignored: ignoredWork(work.ignored, report) } };
  } catch (error) {
    await ports.agents.release(state.ref);
    return { ...ran, fault: { kind: "error", message: words.notCaptured(error) } };
  }
}
