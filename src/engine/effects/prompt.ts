import type { EffectOf } from "../../process/effects.js";
import { nodeOf } from "../../process/loop.js";
import { STATE_FILE } from "../../process/state-file.js";
import { contextBlock } from "../../process/words/context.js";
import { type Assignment, prompt } from "../../process/words/prompt.js";
import { ticketText } from "../../reading/inert.js";
import type { EffectContext } from "./context.js";

const COMMENTS_RECALLED = 15;

/** Gathers what a turn's prompt is made of. */
export async function promptFor(
  context: EffectContext,
  effect: EffectOf<"turn">,
  isNew: boolean,
  conflicts: string[] | null,
) {
  const { state, workspace } = context;
  const left = state.position.leftAt[effect.node];
  const revisits = left && left !== effect.tip.commit && !state.gate && (isNew || state.position.visit.blocks === 0);
  const changes = revisits
    ? (await workspace.changes(left, effect.tip.commit)).filter(({ path }) => !path.endsWith(`/${STATE_FILE}`))
    : [];
  const since = left && changes.length > 0 ? { commit: left, changes } : null;
  const thread = isNew ? await recall(context, effect) : null;
  return prompt({ state, at: await nodeBrief(context, effect), messages: effect.messages, conflicts, since, thread });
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

/** What a conversation that starts part-way has missed. A fresh reviewer is meant to have missed it. */
async function recall({ ports, state }: EffectContext, effect: EffectOf<"turn">): Promise<Assignment["thread"]> {
  if (effect.fresh || !(state.agent.hasRun || state.stateFile.decisions.arming?.replaces)) return [];
  const told = (body: string) => effect.messages.some((message) => message.kind === "remark" && message.text === body);
  return (await ports.store.thread(state.ref))
    .filter(({ id, body }) => id !== state.posted.statusComment.id && !told(body))
    .slice(-COMMENTS_RECALLED)
    .map(({ author, own, body }) => ({ author: own ? "the-loop" : author, body: ticketText(body).trim() }));
}
