import { describingNode } from "../../process/description.js";
import type { EffectOf } from "../../process/effects.js";
import { lastGate, nodeOf } from "../../process/loop.js";
import { STATE_FILE } from "../../process/state-file.js";
import { contextBlock } from "../../process/words/context.js";
import { type Assignment, prompt } from "../../process/words/prompt.js";
import type { Prompt } from "../ports/agents.js";
import type { EffectContext } from "./context.js";
import { instructionFiles, pullTemplate } from "./repository-files.js";

/** Gathers what a turn's prompt is made of. */
export async function promptFor(
  context: EffectContext,
  effect: EffectOf<"turn">,
  isNew: boolean,
  checkout: Pick<Assignment, "conflicts" | "agentFiles">,
  { text: said, pictures }: Prompt,
): Promise<Prompt> {
  const { state, workspace } = context;
  const left = state.position.leftAt[effect.node];
  const revisits = left && left !== effect.tip.commit && !state.gate && (isNew || state.position.visit.blocks === 0);
  const changes = revisits
    ? (await workspace.changes(left, effect.tip.commit)).filter(({ path }) => !path.endsWith(`/${STATE_FILE}`))
    : [];
  const since = left && changes.length > 0 ? { commit: left, changes } : null;
  const { protectedPaths } = context.ports;
  const repository = isNew ? { instructions: await instructionFiles(context), protectedPaths } : null;
  const [at, describing] = await Promise.all([nodeBrief(context, effect), whatToDescribe(context, effect, isNew)]);
  return {
    text: prompt({ state, at, messages: effect.messages, ...checkout, since, repository, said, describing }),
    pictures,
  };
}

async function whatToDescribe(
  context: EffectContext,
  { node }: EffectOf<"turn">,
  isNew: boolean,
): Promise<Assignment["describing"]> {
  const { state } = context;
  const { briefing } = state.pullRequest;
  const describer = describingNode(state);
  const isLastGate = state.arming?.loop && lastGate(state.arming.loop)?.id === node;
  if (!describer || (describer.id !== node && !isLastGate)) return null;
  const template = isNew || briefing === null ? await pullTemplate(context) : null;
  return { template, isDescribed: briefing !== null, current: isNew ? briefing : null };
}

async function nodeBrief(context: EffectContext, effect: EffectOf<"turn">): Promise<Assignment["at"]> {
  const { ports, state } = context;
  if (!state.arming?.loop) return null;
  const { loop } = state.arming;
  const node = nodeOf(loop, effect.node);

  const written = Object.values(await context.specFiles(node.produces, effect.tip).catch(() => ({ unreadable: "" })));
  return {
    loop,
    node,

    template: written.every((text) => text === null) ? (node.template ?? null) : null,
    context: contextBlock(ports.rules, state),
  };
}
