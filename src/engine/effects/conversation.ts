import type { EffectOf } from "../../process/effects.js";
import type { RepoConfig, RunResult, TurnFault } from "../../process/facts.js";
import { isSteeredByAnyone } from "../../process/state/arming.js";
import { redact } from "../../reading/inert.js";
import type { TurnRequest } from "../ports/agents.js";
import { words } from "../words.js";
import type { EffectContext } from "./context.js";
import { promptFor } from "./prompt.js";
import { whatWasSaid } from "./what-was-said.js";

type Turn = EffectOf<"turn">;

/** How often a turn is put off for attachments that cannot be fetched, before it goes without them. */
const WAITS_FOR_ATTACHMENTS = 3;

const turned = ({ node, agent, merge }: Turn) =>
  ({ type: "turned", node, agent, merged: merge, conversation: null, lost: false, usage: null }) as const;

/** The result of a turn for which no agent was started. */
export const notRun = (effect: Turn, fault: TurnFault) => ({ ...turned(effect), fault });

export const setupFault = ({ ports }: EffectContext, { command, output }: RunResult): TurnFault => ({
  kind: "setup",
  message: words.setupFailed(command, redact(output, ports.secrets)),
});

/** One turn of an agent for this item. The hosts that it was refused go into the journal. */
export async function promptAgent(
  context: EffectContext,
  request: Omit<TurnRequest, "item" | "repo" | "isSteeredByAnyone">,
) {
  const { ports, state, repo, signal } = context;
  const whole = { ...request, item: state.ref, repo, isSteeredByAnyone: isSteeredByAnyone(state.arming) };
  const result = await ports.agents.turn(whole, signal);
  if (result.refusedHosts) await context.noteRefused(result.refusedHosts);
  return result;
}

interface Workplace {
  /** The throwaway copy to work in, in place of the item's checkout. */
  copy?: string;
  conflicts: string[] | null;
  /** The changed paths that it has as the base does. */
  agentFiles?: string[];
  services: RepoConfig["commands"]["services"];
}

/** Prompts the agent in a checkout that is ready, and gives its last message or its fault. */
export async function converse(context: EffectContext, effect: Turn, { copy, services, ...checkout }: Workplace) {
  const { ports, state } = context;
  const { node, agent, fresh } = effect;
  const known = fresh ? null : (state.agent.conversations[agent] ?? null);
  // A conversation that goes on from an earlier walk has not seen the ticket as it now is.
  const isFirst = known === null || !state.agent.hasRun;
  const mayWait = context.job.attempt <= WAITS_FOR_ATTACHMENTS;
  const said = await whatWasSaid(context, { ...effect, isNew: isFirst }, mayWait);
  let lost = false;
  const prompt = async (isNew: boolean) => {
    lost = isNew && known !== null;
    const needsAll = isNew || (known !== null && isFirst);
    const toTell = needsAll === isFirst ? said : await whatWasSaid(context, { ...effect, isNew: needsAll });
    return promptFor(context, effect, needsAll, checkout, toTell);
  };
  const request = { key: context.key, node, agent, fresh, services, copy, conversation: known, prompt };
  const result = await promptAgent(context, request);
  // On an open network its services would hold the ports that those of the test run need.
  if (services) await ports.agents.release(state.ref);
  const unstarted = "fault" in result && result.fault.kind === "setup";
  const ran = {
    ...turned(effect),
    lost,
    conversation: fresh ? null : result.conversation,
    usage: unstarted ? null : result.usage,
  };
  return "fault" in result ? { ...ran, fault: result.fault } : { ...ran, report: redact(result.report, ports.secrets) };
}
