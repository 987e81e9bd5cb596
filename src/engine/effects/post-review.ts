import { LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import type { Result } from "../../process/inputs.js";
import { numberOf } from "../../process/thread.js";
import { findingComment, reviewBody } from "../../process/words/reviews.js";
import { linesShownBy } from "../../reading/diff-lines.js";
import { cut } from "../../reading/inert.js";
import { OWN_MARKER } from "../../reading/markers.js";
import { keyIn, marked, post } from "./comments.js";
import type { EffectContext } from "./context.js";

/** Posts a panel's findings as one review: each on its line if the diff shows that line, and otherwise in the body. */
export async function postReview(context: EffectContext, effect: EffectOf<"review">): Promise<Result> {
  const { thread, commit, base, summary, findings } = effect;
  const { forge } = context;
  const whole = reviewBody(summary, findings);
  if (!forge || !context.state.ticket?.isPull) return post(context, { thread, body: whole });
  const pull = numberOf(thread);
  // An earlier attempt may have landed.
  if (context.job.attempt > 1 && (await forge.reviews(pull)).some(({ body }) => keyIn(body) === context.key))
    return { type: "done" };

  const isShown = linesShownBy(await context.workspace.patch(base, commit));
  const comments = new Map<string, { path: string; line: number; body: string }>();
  const elsewhere = findings.filter((finding) => {
    const { file: path, line } = finding;
    if (!path || !line || !isShown(path, line)) return true;
    const before = comments.get(`${line} ${path}`)?.body ?? OWN_MARKER;
    comments.set(`${line} ${path}`, { path, line, body: cut(`${before}\n\n${findingComment(finding)}`, 60_000) });
    return false;
  });
  const body = marked(context, reviewBody(summary, elsewhere));
  try {
    await forge.postReview(pull, { commit, body, comments: [...comments.values()] });
  } catch (error) {
    // The forge's own diff can differ from git's, and one line that it cannot place makes it refuse them all.
    if (!(error instanceof LoopError) || comments.size === 0) throw error;
    await forge.postReview(pull, { commit, body: marked(context, whole), comments: [] });
  }
  return { type: "done" };
}
