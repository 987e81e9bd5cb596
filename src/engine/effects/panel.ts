import { unlessRefused } from "../../errors.js";
import type { EffectOf, PanelSeat } from "../../process/effects.js";
import { cautionsOf } from "../../process/evidence/summary.js";
import type { TurnFault } from "../../process/facts.js";
import type { Result, ResultOf } from "../../process/inputs.js";
import { nodeOf, reviewedNode } from "../../process/loop.js";
import type { ItemState } from "../../process/state/item.js";
import { openFindings } from "../../process/state/reviews.js";
import { contextBlock } from "../../process/words/context.js";
import { askAgainForBlock, reviewerPrompt } from "../../process/words/reviewer-prompt.js";
import { words } from "../words.js";
import { spentBudget } from "./budget.js";
import type { EffectContext } from "./context.js";
import { promptAgent, setupFault } from "./conversation.js";
import { readMessage } from "./last-message.js";
import { instructionFiles } from "./repository-files.js";
import { whatWasSaid } from "./what-was-said.js";

type Turn = EffectOf<"turn">;

const reviewIn = (state: ItemState | null, node: string, by: string) =>
  state?.reviews.find((review) => review.node === node && review.by === by);

/** Runs a panel's reviewers side by side, each in a slot of its own. Every turn is reported as soon as it ends. */
export async function panel(context: EffectContext, effect: Turn, seats: PanelSeat[]): Promise<Result> {
  const { ports, state, workspace, branchInfo, signal } = context;
  const { node, tip } = effect;
  // A read-only loop may be looking at a stranger's code, of which nothing is run unasked.
  const setup = state.arming?.loop?.workspace === "read-only" ? null : branchInfo.config.commands.setup;
  const said = await whatWasSaid(context, { messages: [], isNew: true, fresh: true, isPanel: true });
  const shared = await sharedMaterial(context, effect);
  /** What this panel has used, which the item's state does not show yet. */
  const used = { turns: 0, usd: 0 };

  async function review({ name: reviewer, agent }: PanelSeat, copy: string, agentFiles: string[]) {
    const last = reviewIn(state, node, reviewer);
    // That commit may be gone, as after a forced push.
    const changed = last && (await unlessRefused(context.changedCode(last.commit, tip.commit)));
    const earlier = last ? { commit: last.commit, findings: openFindings(last), changed: changed ?? null } : null;
    const assignment = reviewerPrompt({ ...shared, state, reviewer, said: said.text, agentFiles, earlier });
    let conversation: string | null = null;
    let problem = "";

    for (const attempt of [1, 2]) {
      const spent = await spentBudget(context, { turns: used.turns++, usd: used.usd });
      if (spent) return { kind: "budget", message: spent } as const;
      const again = attempt > 1 ? askAgainForBlock(problem) : "";
      const prompt = async (isNew: boolean) =>
        isNew ? { ...said, text: `${assignment}\n\n${again}`.trim() } : { text: again };
      const request = { key: `${context.key}-${attempt}`, node: `${node}/${reviewer}`, agent, fresh: true };
      const result = await promptAgent(context, { ...request, copy, conversation, prompt });
      const report = (outcome: Partial<ResultOf<"reviewed">>) =>
        context.report({ type: "reviewed", node, reviewer, agent, usage: result.usage, ...outcome });
      used.usd += result.usage.usd ?? 0;
      if ("fault" in result) {
        await report({ fault: result.fault, ...(result.fault.kind === "setup" && { usage: null }) });
        return result.fault;
      }
      const message = readMessage(result.report, ports.secrets);
      await report({ findings: message.findings, changed: changed ?? undefined });
      if (message.findings) return null;
      conversation = result.conversation;
      problem = message.problem ?? words.noFindingsKey;
    }
    return { kind: "error", message: words.noVerdict(reviewer, problem) } as const;
  }

  function takeSeat(seat: PanelSeat): Promise<TurnFault | null> {
    const copy = { name: `reviewer-${seat.name}`, commit: tip.commit, base: branchInfo.baseCommit, setup };
    return workspace.withCopy(copy, signal, async ({ setup: failed, agentFiles }) => {
      if (failed) return setupFault(context, failed);
      // It may have answered before a crash.
      const { verdictOn } = reviewIn(await ports.store.state(state.ref), node, seat.name) ?? {};
      return verdictOn === state.stateFile.nodes[node]?.attempts ? null : review(seat, copy.name, agentFiles);
    });
  }

  await ports.agents.release(state.ref);
  // One that throws must not leave the others running unwatched.
  const outcomes = await Promise.allSettled(seats.map((seat) => context.inSlot(() => takeSeat(seat))));
  const faults = outcomes.flatMap((outcome) => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value ?? [];
  });
  return { type: "panel-ended", fault: faults[0] ?? null };
}

/** What every reviewer of the panel is told. */
async function sharedMaterial(context: EffectContext, { node, tip }: Turn) {
  const { ports, state, branchInfo } = context;
  const loop = state.arming?.loop;
  if (!loop) throw new Error(`${state.ref} has no loop`);
  const approved: Record<string, string | null> = {};
  for (const [name, at] of Object.entries(state.approvals.files))
    Object.assign(approved, await context.specFiles([name], at));
  return {
    node: nodeOf(loop, node),
    context: contextBlock(ports.rules, state),
    instructions: await instructionFiles(context),
    approved,
    documents: await context.specFiles(reviewedNode(loop, node)?.produces ?? [], tip),
    changed: await context.changedCode(branchInfo.baseCommit, tip.commit),
    cautions: cautionsOf(state).flatMap(({ kind, text }) => (kind === "changed-after-review" ? [] : text)),
  };
}
