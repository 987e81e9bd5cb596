import { unlessRefused } from "../../errors.js";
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
import type { Activity, PolledComment } from "../ports/feed.js";
import type { Ports } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import { isAuthorizedNow } from "../teams.js";
import { innerLoopOf, openerOf } from "./pull-owners.js";
import { withReadOnlyItems } from "./read-only-items.js";

export const arms = ({ loops }: Rules, command: string): boolean => loopArmedBy(loops, command) !== undefined;

export const armsInner = ({ loops }: Rules, command: string): boolean => defaultLoop(loops, true).command === command;

/** Finds the item that each of a poll's comments is for. Those that concern none are dropped, and cost no request. */
export async function routeComments(ports: Ports, repo: string, { comments, changed }: Activity): Promise<Delivery[]> {
  const router = new Router(ports, repo, changed);
  const deliveries: Delivery[] = [];
  for (const comment of comments) deliveries.push(...(await router.route(comment)));
  return deliveries;
}

/** Routes the comments of one poll, in order. It remembers what they have done, since the store does not know yet. */
class Router {
  private readonly armed = new Set<string>();
  private readonly withNews = new Set<string>();
  private readonly heardOn = new Map<Thread, string>();

  constructor(
    private readonly ports: Ports,
    private readonly repo: string,
    private readonly changed: Activity["changed"],
  ) {}

  async route(whole: PolledComment): Promise<Delivery[]> {
    const { ports, repo } = this;
    const { store } = ports;
    // What is kept of one that is too long is still too long, and is refused as such.
    const polled = { ...whole, body: whole.body.slice(0, LONGEST_COMMENT + 1) };
    const own = isOwn(polled.body);
    const isAuthorized = !own && (await isAuthorizedNow(ports, repo, polled.author));
    const ref = await this.itemOf(polled, isAuthorized);
    const source = this.sourceOf(polled);
    const { id, thread } = await this.seenBy(ref, polled);

    if (own) {
      const isCopy = await isLateCopy(store, ref, id, polled.body);
      return isCopy ? [{ ref, source, happening: { type: "duplicate", thread } }] : [];
    }
    if (!isAuthorized) {
      const state = await store.state(ref);
      const isFollowed = state?.life === "live" || state?.pullRequest.current?.state === "open";
      return isFollowed || this.armed.has(ref) ? [{ ref, source, happening: { type: "stranger", id } }] : [];
    }
    const isKnown = (await store.posted(refOf(ref).repo, { id })).length > 0 || (await store.hasReceived(source));
    return isKnown ? [] : this.routeAuthorized(polled, ref);
  }

  /** `ref` is the item that gets its thread's comments. A command may be for a read-only item, or begin an inner loop. */
  private async routeAuthorized(polled: PolledComment, ref: string): Promise<Delivery[]> {
    const { ports, repo, armed, heardOn } = this;
    const { store, rules } = ports;
    const thread = this.threadOf(polled);
    const here = formatRef(repo, thread);
    const { reading } = readCommand(polled.body, rules.keywords);
    const readers = await withReadOnlyItems(ports, reading, here, ref, this.withNews);
    if (readers) {
      const ticket = await ticketOf(ports, here, repo);
      const deliveries = await Promise.all(readers.map((reader) => this.deliveryTo(reader, polled, ticket)));
      return deliveries.map((one, at) =>
        at === 0 ? one : { ...one, source: `${one.source} ${one.ref}`, said: undefined },
      );
    }

    const exists = heardOn.has(thread) || (await store.state(ref));
    if (!exists && reading === "none") return [];
    const ticket = !exists || arms(rules, reading) ? await ticketOf(ports, ref, repo) : undefined;
    const joins = armsInner(rules, reading) && ticket?.isPull && !refOf(ref).pull;
    const inner = joins && (await innerLoopOf(ports, repo, polled.thread, ticket, armed));
    if (arms(rules, reading)) armed.add(ref);
    heardOn.set(thread, inner ? inner.ref : ref);
    if (!inner) return [await this.deliveryTo(ref, polled, ticket)];
    const delivery = await this.deliveryTo(inner.ref, polled, { ...ticket, ...inner.inRepo });
    return [{ ...delivery, claims: { repo, pull: polled.thread } }];
  }

  /** The item that owns the pull request that it is on, or else the one that is named after its thread. */
  private async itemOf(polled: PolledComment, isAuthorized: boolean): Promise<string> {
    const { ports, repo } = this;
    const number = polled.thread;
    const mayBePull = polled.onPull || pullsOf(repo) === "among-tickets";
    const isListedAsPull = mayBePull && this.changed.some((listed) => listed.isPull && listed.number === number);
    return (
      this.heardOn.get(this.threadOf(polled)) ??
      (mayBePull ? await ports.store.ownerOf(repo, number) : null) ??
      (isListedAsPull && isAuthorized ? await openerOf(ports, repo, number) : null) ??
      formatRef(repo, this.threadOf(polled))
    );
  }

  private async deliveryTo(ref: string, polled: PolledComment, ticket?: Ticket): Promise<Delivery> {
    this.withNews.add(ref);
    const comment = await this.seenBy(ref, polled);
    const { id, author, body, at } = comment;
    const said = { id, author, body, at, own: false };
    return { ref, source: this.sourceOf(polled), happening: { type: "comment", comment, ticket }, said };
  }

  /** The comment with the id, thread and time by which this item knows it. */
  private async seenBy(item: string, { onPull, ...comment }: PolledComment): Promise<Comment> {
    const { repo: tracker } = refOf(item);
    if (!onPull && tracker === this.repo) return comment;
    return asApart(comment, await trackersClock(this.ports.store, tracker, this.repo));
  }

  private threadOf({ thread, onPull }: PolledComment): Thread {
    return onPull ? pullThread(this.repo, thread) : thread;
  }

  private sourceOf({ id, onPull }: PolledComment): string {
    return `${this.repo} comment ${id}${onPull ? " on a pull request" : ""}`;
  }
}

/** A ticket that is gone must not hold up the comments on others. */
async function ticketOf(ports: Ports, item: string, polled: string): Promise<Ticket | undefined> {
  const ref = refOf(item);
  return (await unlessRefused(new ItemTracker(ports, ref.repo, polled).ticket(threadOf(ref)))) ?? undefined;
}
