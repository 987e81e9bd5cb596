import { BehindBase, LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import type { Result } from "../../process/inputs.js";
import { redact } from "../../reading/inert.js";
import { words } from "../words.js";
import { fetchBase } from "./base-branch.js";
import { newerBase } from "./catch-up.js";
import type { EffectContext } from "./context.js";
import { pullBody } from "./pull-body.js";

export async function push(context: EffectContext, { commit, branch, fork }: EffectOf<"push">): Promise<Result> {
  const { workspace, state, codeHost } = context;
  if (fork === "") throw new LoopError("refused", words.forkGone);
  if (await wasRewound(context, branch, fork)) return { type: "pushed", commit, branch, outcome: "moved" };
  const pull = state.pullRequest.current;
  // Auto-merge outlasts a push of ours, and would take commits that nobody has seen.
  if (pull?.state === "open" && (await codeHost.forge?.stopAutoMerge(pull.number)))
    await context.report({ type: "auto-merge-stopped" });
  const outcome = await workspace.push(commit, branch, fork ?? undefined).catch(async (error) => {
    const goesOn = state.life === "live" && !state.hold;
    if (error instanceof BehindBase && goesOn && (await newerBase(context, commit))) return "behind" as const;
    if (!fork || !(error instanceof LoopError)) throw error;
    throw new LoopError("refused", pull?.forkIsClosed ? words.forkClosed : words.forkRefused, { cause: error });
  });
  if (outcome !== "checked-out") return { type: "pushed", commit, branch, outcome };
  const isLatest = (await workspace.push(commit, `${branch}-latest`)) === "pushed";
  const instead = `${branch}-${isLatest ? "latest" : commit.slice(0, 7)}`;
  if (!isLatest) await workspace.push(commit, instead);
  return { type: "pushed", commit, branch, outcome, instead };
}

/** Someone took our last commits off the branch. Git would let a push put them back. */
async function wasRewound(context: EffectContext, branch: string, fork: string | null) {
  const { workspace, state } = context;
  const { pushed } = state.branch;
  const [head] = pushed && fork === null ? await workspace.fetch([`refs/heads/${branch}`]) : [];
  return Boolean(pushed && head && head !== pushed && (await context.contains(pushed, head)));
}

export async function openPull(context: EffectContext, effect: EffectOf<"pull">): Promise<Result> {
  const { forge, ports } = context;
  if (!forge) throw new LoopError("refused", words.noPullRequests);
  const { number, branch, draft } = effect;
  const shown = number === null ? null : await forge.asTicket(number);
  const isRetitled = shown && effect.lastTitle !== undefined && shown.title !== effect.lastTitle;
  const title = (isRetitled ? null : effect.title) ?? shown?.title ?? branch;
  const body = pullBody(redact(effect.body, ports.secrets), shown?.body ?? "");
  const text = { title: redact(title, ports.secrets), body };
  if (number === null) {
    const base = (await fetchBase(context, effect.base))?.name ?? effect.base;
    return { type: "pull-opened", pull: await forge.openPull({ branch, base, draft, ...text }) };
  }
  await forge.finishPull(number, text);
  return { type: "pull-opened", pull: await forge.pull(number) };
}
