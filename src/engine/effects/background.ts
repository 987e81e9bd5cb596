import { unlessRefused, unlessUnknown } from "../../errors.js";
import { kindAt } from "../../process/code-repo.js";
import type { LeftOut } from "../../process/facts.js";
import { refOf, threadOf } from "../../process/ref.js";
import { everyoneAuthorized } from "../../process/rules.js";
import { isSteeredByAnyone } from "../../process/state/arming.js";
import type { Background, EarlierComment, LinkedTicket } from "../../process/state/discussion.js";
import { pullThread, type Thread } from "../../process/thread.js";
import { isOurReview } from "../../process/walking/remarks.js";
import { paragraphs } from "../../process/words/markdown.js";
import { inlineText, threadText, whyLeftOut, withAttachments } from "../../process/words/people.js";
import { isAuthorized } from "../../reading/authors.js";
import { ticketText } from "../../reading/inert.js";
import { linksIn } from "../../reading/links.js";
import { isOwn } from "../../reading/markers.js";
import { withoutImitations } from "../imitations.js";
import type { EffectContext } from "./context.js";

const MOST_LINKED = 10;
const LONGEST_THREAD = 1_000_000;

/** A local repository's tickets are all the operator's. */
const isHeard = ({ state, ports }: EffectContext, author: string | null, thread: Thread): boolean =>
  refOf(state.ref).tracker === "local" || isAuthorized(author, kindAt(state, thread), everyoneAuthorized(ports.rules));

/** A thread's comments by authorized people, and the ids of those by anyone else. */
async function readThread(context: EffectContext, thread: Thread) {
  const all = (await context.tracker.comments(thread)).filter(({ body }) => !isOwn(body));
  const heard = all.filter(({ author }) => isHeard(context, author, thread));
  return {
    comments: heard.map(({ id, author, at, body, attachments }) => ({
      id,
      author,
      at,
      text: withAttachments(ticketText(body).trim(), attachments),
    })),
    byStrangers: all.filter((comment) => !heard.includes(comment)).map(({ id }) => id),
  };
}

async function readReviews(context: EffectContext, pull: number): Promise<EarlierComment[]> {
  const thread = pullThread(context.state.ref, pull);
  const reviews = await withoutImitations(context.ports, context.repo, (await context.forge?.reviews(pull)) ?? []);
  return reviews
    .filter((review) => isHeard(context, review.author, thread) && !isOurReview(review) && review.state !== "dismissed")
    .map(({ id, author, at, body, inline }) => {
      const comments = inline.filter((comment) => !isOwn(comment.body));
      const texts = comments.map((comment) => inlineText(comment, null, (login) => isHeard(context, login, thread)));
      return { id: `review-${id}`, author, at, text: paragraphs(ticketText(body).trim(), ...texts) };
    });
}

/** What was written before the item was armed, and the tickets that are linked there. */
export async function readBackground(context: EffectContext, onPull: number | null) {
  const { ticket, arming, ref } = context.state;
  const own = threadOf(refOf(ref));
  const thread = await unlessUnknown(readThread(context, own));
  const earlier = [...(thread?.comments ?? []), ...(onPull ? await readReviews(context, onPull) : [])]
    .filter(({ at, text }) => text && at <= (arming?.at ?? ""))
    .sort((a, b) => a.at.localeCompare(b.at));
  let length = 0;
  const first =
    earlier.findLastIndex(({ text }) => {
      length += text.length;
      return length > LONGEST_THREAD;
    }) + 1;
  const comments = earlier.slice(first);

  const body = paragraphs(ticket?.title, ticket?.body);
  const isTheirs = isHeard(context, ticket?.author ?? null, own);
  const theirs = [arming?.words ?? "", ...comments.map(({ text }) => text).reverse(), ...(isTheirs ? [body] : [])];
  const { linked, leftOut } = await readLinked(context, theirs, isTheirs ? "" : body, [own]);
  if (first > 0) leftOut.push({ what: whyLeftOut.oldComments(first), why: whyLeftOut.tooOld });
  const background: Background = { comments, linked };
  return { background, byStrangers: thread?.byStrangers ?? [], leftOut };
}

/** The tickets that authorized people link to, and those of theirs that a stranger's text does. Links in these are not followed. */
export async function readLinked(context: EffectContext, theirs: string[], strangers: string, known: Thread[]) {
  const { tracker } = context;
  const vouched = theirs.flatMap(linksIn);
  const seen = new Set(known);
  const linked: LinkedTicket[] = [];
  const leftOut: LeftOut[] = [];
  if (isSteeredByAnyone(context.state.arming)) return { linked, leftOut };
  for (const link of [...vouched, ...linksIn(strangers)]) {
    const number = tracker.ticketAt(link);
    if (number === null || seen.has(number)) continue;
    seen.add(number);
    if (seen.size > known.length + MOST_LINKED) {
      leftOut.push({ what: link, why: whyLeftOut.tooMany(MOST_LINKED, "linked tickets") });
      break;
    }
    // "#404" may be no ticket at all.
    const ticket = await unlessRefused(tracker.ticket(number));
    if (!ticket || isOwn(ticket.body) || !(vouched.includes(link) || isHeard(context, ticket.author, number))) continue;
    const { comments } = await readThread(context, number);
    const own = withAttachments(ticketText(paragraphs(ticket.title, ticket.body)), ticket.attachments);
    linked.push({ number, text: paragraphs(own, threadText(comments)) });
  }
  return { linked, leftOut };
}
