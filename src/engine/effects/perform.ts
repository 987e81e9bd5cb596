import type { Result } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import { readApprovers } from "./approvers.js";
import { withBaseMerged } from "./catch-up.js";
import { post, readChecklist, reply, status, sweep } from "./comments.js";
import { commitBookkeeping } from "./commit-bookkeeping.js";
import type { EffectContext } from "./context.js";
import { inspect, match, run } from "./exit-checks.js";
import { save, squash, sync } from "./external-changes.js";
import { notify } from "./notify.js";
import { postReview } from "./post-review.js";
import { prepareBranch } from "./prepare-branch.js";
import { openPull, push } from "./publish.js";
import { turn } from "./turn.js";

/** Carries out one effect, each of which is safe to repeat. Null when the item has nothing to learn from it. */
export async function perform(context: EffectContext): Promise<Result | null> {
  const { effect, ref } = context.job;
  // The agent's process is kept only from one turn to the next, across the judging between them.
  if (["place", "record", "save", "release"].includes(effect.type)) await context.ports.agents.release(ref);
  switch (effect.type) {
    case "place":
      return prepareBranch(context, effect);
    case "turn":
      return turn(context, effect);
    case "inspect":
      return inspect(context, effect);
    case "approvers":
      return readApprovers(context, effect);
    case "match":
      return match(context, effect);
    case "run":
      return run(context, effect);
    case "record":
      return commitBookkeeping(context, effect);
    case "save":
      return save(context);
    case "sync":
      return effect.mergesBase ? withBaseMerged(context, await sync(context)) : sync(context);
    case "squash":
      return squash(context);
    case "release":
      await context.workspace.release();
      return { type: "done" };
    case "post":
      return post(context, effect);
    case "reply":
      return reply(context, effect);
    case "status":
      return status(context, effect);
    case "review":
      return postReview(context, effect);
    case "commit-status":
      await context.forge?.setStatus(effect.commit, { state: effect.state, description: effect.description });
      return null;
    case "sweep":
      await sweep(context, effect.thread);
      return null;
    case "acknowledge":
      await context.tracker.acknowledge(effect.id);
      return null;
    case "label":
      await context.tracker.setLabel(effect.thread, effect.label, effect.ours);
      if (effect.phase) await context.tracker.showPhase(effect.thread, effect.phase);
      return null;
    case "finish-ticket":
      await context.tracker.finish(refOf(ref).number);
      return null;
    case "read-checklist":
      return readChecklist(context, effect.id);
    case "push":
      return push(context, effect);
    case "pull":
      return openPull(context, effect);
    case "notify":
      await notify(context, effect);
      return null;
  }
}
