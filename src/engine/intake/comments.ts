import { LoopError } from "../../errors.js";
import { defaultLoop, loopArmedBy } from "../../process/catalog.js";
import type { Comment, Ticket } from "../../process/facts.js";
import { formatRef, refOf, threadOf } from "../../process/ref.js";
import type { Rules } from "../../process/rules.js";
import { pullThread, type Thread } from "../../process/thread.js";
import { readCommand } from "../../reading/commands.js";
import { isOwn } from "../../reading/markers.js";
import { LONGEST_COMMENT } from "../../reading/own-words.js";
import { pullsOf } from "../../source-kinds.js";
import { trackersClock } from "../clocks.js";
import { isLateCopy } from "../effects/comments.js";
import { asApart, ItemTracker } from "../item-tracker.js";
import type { Activity } from "../ports/feed.js";
import type { Ports } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import { isAuthorizedNow } from "../teams.js";
import { innerLoopOf, openerOf } from "./pull-owners.js";
import { withReadOnlyItems } from "./read-only-items.js";

export const arms = ({ loops }: Rules, command: string): boolean => loopArmedBy(loops, command) !== undefined;

export const armsInner = ({ loops }: Rules, command: string): boolean => defaultLoop(loops, true).command === command;

/** Finds the item that each of a poll's comments is for. Those that concern none are dropped, and cost no request. */
export async function routeComments(ports: Ports, repo: string, { comments, changed }: Activity): Promise<Delivery[]> {
  const { store, rules } = ports;
  const deliveries: Delivery[] = [];
  // What this poll's comments have done, of which the store knows nothing yet.
  const armed = new Set<string>();
  const heardOn = new Map<Thread, string>();
  for (const { onPull, ...polled } of comments) {
    const { thread: number, author } = polled;
    const thread = onPull ? pullThread(repo, number) : number;
    const mayBePull = onPull || pullsOf(repo) === "among-tickets";
    const source = `${repo} comment ${polled.id}${onPull ? " on a pull request" : ""}`;
    // What is kept of one that is too long is still too long, and is refused as such.
    const body = polled.body.slice(0, LONGEST_COMMENT + 1);
    const own = isOwn(body);
    const isStrangers = !own && !(await isAuthorizedNow(ports, repo, author));

    const isListedAsPull = mayBePull && changed.some((listed) => listed.isPull && listed.number === number);
    const owner =
      heardOn.get(thread) ??
      (mayBePull ? await store.ownerOf(repo, number) : null) ??
      (isListedAsPull && !own && !isStrangers ? await openerOf(ports, repo, number) : null);
    const here = formatRef(repo, thread);
    const ref = owner ?? here;
    const seenBy = async (item: string): Promise<Comment> => {
      const { repo: tracker } = refOf(item);
      if (!onPull && tracker === repo) return { ...polled, body };
      return asApart({ ...polled, body }, await trackersClock(store, tracker, repo));
    };
    const deliver = async (to: string, ticket?: Ticket): Promise<Delivery> => {
      const comment = await seenBy(to);
      const said = { id: comment.id, author, body, at: comment.at, own: false };
      return { ref: to, source, happening: { type: "comment", comment, ticket }, said };
    };

    const seen = await seenBy(ref);
    if (isStrangers) {
      const state = await store.state(ref);
      const isFollowed = state?.life === "live" || state?.pullRequest.current?.state === "open";
      if (isFollowed || armed.has(ref)) deliveries.push({ ref, source, happening: { type: "stranger", id: seen.id } });
      continue;
    }
    if (own) {
      if (await isLateCopy(store, ref, seen.id, body))
        deliveries.push({ ref, source, happening: { type: "duplicate", thread: seen.thread } });
      continue;
    }
    if ((await store.posted(refOf(ref).repo, { id: seen.id })).length > 0 || (await store.hasReceived(source)))
      continue;

    const { reading } = readCommand(body, rules.keywords);
    const readers = await withReadOnlyItems(ports, reading, here, ref);
    if (readers) {
      const ticket = await ticketOf(ports, here, repo);
      for (const [at, reader] of readers.entries()) {
        const delivery = await deliver(reader, ticket);
        deliveries.push(at === 0 ? delivery : { ...delivery, source: `${source} ${reader}`, said: undefined });
      }
      continue;
    }
    const known = heardOn.has(thread) || (await store.state(ref));
    if (!known && reading === "none") continue;
    const ticket = !known || arms(rules, reading) ? await ticketOf(ports, ref, repo) : undefined;
    const joins = armsInner(rules, reading) && ticket?.isPull && !refOf(ref).pull;
    const inner = joins && (await innerLoopOf(ports, repo, number, ticket, armed));
    if (arms(rules, reading)) armed.add(ref);
    heardOn.set(thread, inner ? inner.ref : ref);
    deliveries.push(
      inner
        ? { ...(await deliver(inner.ref, { ...ticket, ...inner.inRepo })), claims: { repo, pull: number } }
        : await deliver(ref, ticket),
    );
  }
  return deliveries;
}

/** A ticket that is gone must not hold up the comments on others. */
async function ticketOf(ports: Ports, item: string, polled: string): Promise<Ticket | undefined> {
  const ref = refOf(item);
  return new ItemTracker(ports, ref.repo, polled)
    .ticket(threadOf(ref))
    .catch((error) => (error instanceof LoopError ? undefined : Promise.reject(error)));
}
