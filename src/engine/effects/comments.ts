import { LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import type { Comment } from "../../process/facts.js";
import type { Result } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import { pullThread, type Thread } from "../../process/thread.js";
import { cut, redact } from "../../reading/inert.js";
import { OWN_MARKER } from "../../reading/markers.js";
import type { EffectContext } from "./context.js";

const LONGEST_POST = 65_536;

/** The key of the effect that posted a comment. Only a comment that opens as ours do has one. */
export const keyIn = (body: string): string | null =>
  (body.startsWith(OWN_MARKER) && /^\r?\n<!-- the-loop:key:(\w+) -->/.exec(body.slice(OWN_MARKER.length))?.[1]) || null;

export const marked = (context: EffectContext, body: string): string =>
  cut(`${OWN_MARKER}\n<!-- the-loop:key:${context.key} -->\n${redact(body, context.ports.secrets)}`, LONGEST_POST);

function posted(context: EffectContext, { id, author, body, at }: Pick<Comment, "id" | "author" | "body" | "at">) {
  context.posted = { id, author, body, at, own: true, key: context.key };
  return { type: "posted", id, at, author } as const;
}

export async function post(
  context: EffectContext,
  { thread, body }: { thread: Thread; body: string },
): Promise<Result> {
  const { tracker, job } = context;
  // An earlier attempt may have landed, or may land yet.
  const retried = job.attempt > 1;
  const landed = retried && (await tracker.postedByUs(thread)).find((comment) => keyIn(comment.body) === context.key);
  const result = posted(context, landed || (await tracker.post(thread, marked(context, body))));
  return retried ? { ...result, mayBeDoubledOn: thread } : result;
}

/** Answers in an inline thread, or on the pull request if the thread is gone. */
export async function reply(
  context: EffectContext,
  { pull, discussion, body }: EffectOf<"reply">,
): Promise<Result | null> {
  const { forge } = context;
  const isThis = (comment: { body: string }) => keyIn(comment.body) === context.key;
  const landed = context.job.attempt > 1 && (await forge?.reviews(pull))?.some(({ inline }) => inline.some(isThis));
  try {
    if (!landed) await forge?.reply(pull, discussion, marked(context, body));
  } catch (error) {
    if (error instanceof LoopError) return post(context, { thread: pullThread(context.state.ref, pull), body });
    throw error;
  }
  posted(context, {
    id: `reply-${context.key}`,
    author: context.state.discussion.ourLogin,
    body: marked(context, body),
    at: new Date().toISOString(),
  });
  return null;
}

export async function status(context: EffectContext, effect: EffectOf<"status">): Promise<Result> {
  const body = marked(context, effect.body);
  if (effect.id === null || !(await context.tracker.edit(effect.id, body))) return post(context, effect);
  return posted(context, { id: effect.id, author: null, body, at: new Date().toISOString() });
}

/** Deletes the copies of our comments that landed after we had given up on them and posted again. */
export async function sweep({ tracker, ports, state }: EffectContext, thread: Thread): Promise<void> {
  for (const { id, body } of await tracker.postedByUs(thread)) {
    if (await isLateCopy(ports.store, state.ref, id, body)) await tracker.remove(id);
  }
}

export async function isLateCopy(
  store: EffectContext["ports"]["store"],
  ref: string,
  id: string,
  body: string,
): Promise<boolean> {
  const { repo } = refOf(ref);
  const key = keyIn(body);
  const recorded = key ? await store.posted(repo, { key }) : [];
  return recorded.length > 0 && (await store.posted(repo, { id })).length === 0;
}

export async function readChecklist({ tracker }: EffectContext, id: string): Promise<Result> {
  const comment = await tracker.comment(id);
  return { type: "checklist", body: comment?.body ?? null, editedAt: comment?.editedAt ?? null };
}
