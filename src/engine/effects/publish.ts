import { LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import type { Result } from "../../process/inputs.js";
import { redact } from "../../reading/inert.js";
import { words } from "../words.js";
import type { EffectContext } from "./context.js";

export async function push({ workspace }: EffectContext, { commit, branch, fork }: EffectOf<"push">): Promise<Result> {
  if (fork === "") throw new LoopError("refused", words.forkGone);
  const outcome = await workspace.push(commit, branch, fork ?? undefined).catch((error) => {
    throw fork && error instanceof LoopError ? new LoopError("refused", words.forkRefused, { cause: error }) : error;
  });
  if (outcome === "checked-out") await workspace.push(commit, `${branch}-latest`);
  return { type: "pushed", commit, branch, outcome };
}

export async function openPull({ tracker, ports }: EffectContext, effect: EffectOf<"pull">): Promise<Result> {
  const { forge } = tracker;
  if (!forge) throw new LoopError("refused", words.noPullRequests);
  const { number, branch, base, draft } = effect;
  const title = effect.title ?? (number ? (await tracker.ticket(number)).title : branch);
  const text = { title: redact(title, ports.secrets), body: redact(effect.body, ports.secrets) };
  if (number === null) return { type: "pull-opened", pull: await forge.openPull({ branch, base, draft, ...text }) };
  await forge.finishPull(number, text);
  return { type: "pull-opened", pull: await forge.pull(number) };
}
