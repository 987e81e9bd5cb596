import { LoopError } from "../../errors.js";
import { defaultLoop, loopArmedBy } from "../../process/catalog.js";
import type { Ticket } from "../../process/facts.js";
import { formatRef, refOf, type TrackerKind } from "../../process/ref.js";
import type { Rules } from "../../process/rules.js";
import { isAuthorized } from "../../reading/authors.js";
import { readCommand } from "../../reading/commands.js";
import { ticketText } from "../../reading/inert.js";
import { isOwn } from "../../reading/markers.js";
import { LONGEST_COMMENT } from "../../reading/own-words.js";
import { isLateCopy } from "../effects/comments.js";
import type { Ports } from "../ports/ports.js";
import type { Delivery } from "../ports/store.js";
import type { Activity } from "../ports/tracker.js";
import { withReadOnlyItems } from "./read-only-items.js";

const CLOSES = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+\/[\w.-]+)?#(\d{1,9})\b/g;

export const arms = ({ loops }: Rules, command: string): boolean => loopArmedBy(loops, command) !== undefined;

export const armsInner = ({ loops }: Rules, command: string): boolean => defaultLoop(loops, true).command === command;

/** Finds the item that each of a poll's comments is for. Those that concern none are dropped, and cost no request. */
export async function routeComments(ports: Ports, repo: string, { comments, changed }: Activity): Promise<Delivery[]> {
  const { store, rules } = ports;
  const deliveries: Delivery[] = [];
  /** By this poll's comments, of which the store knows nothing yet. */
  const armed = new Set<string>();
  for (const whole of comments) {
    // What is kept of one that is too long is still too long, and is refused as such.
    const comment = { ...whole, body: whole.body.slice(0, LONGEST_COMMENT + 1) };
    const { id, thread, author, body, at } = comment;
    const own = isOwn(body);
    const source = `${repo} comment ${id}`;
    if (!own && !isAuthorized(author, repo.split(":")[0] as TrackerKind, rules.authorizedUsers)) {
      const ref = (await store.ownerOf(repo, thread)) ?? formatRef(repo, thread);
      const state = await store.state(ref);
      const isFollowed = state?.life === "live" || state?.pullRequest.current?.state === "open";
      if (isFollowed || armed.has(ref)) deliveries.push({ ref, source, happening: { type: "stranger", id } });
      continue;
    }
    const inBatch = deliveries.findLast(
      ({ ref, happening }) =>
        happening.type === "comment" && happening.comment.thread === thread && !refOf(ref).readOnlyLoop,
    );
    const onPull = !own && changed.some(({ number, isPull }) => isPull && number === thread);
    const owner =
      inBatch?.ref ?? (await store.ownerOf(repo, thread)) ?? (onPull ? await openerOf(ports, repo, thread) : null);
    const ref = owner ?? formatRef(repo, thread);
    if (own) {
      if (await isLateCopy(store, repo, id, body))
        deliveries.push({ ref, source, happening: { type: "duplicate", thread } });
      continue;
    }
    if ((await store.posted(repo, { id })).length > 0 || (await store.hasReceived(source))) continue;

    const { reading } = readCommand(body, rules.keywords);
    const said = { id, author, body, at, own: false };
    const readers = await withReadOnlyItems(ports, reading, formatRef(repo, thread), ref);
    if (readers) {
      const ticket = await ticketOf(ports, formatRef(repo, thread));
      for (const [at, ref] of readers.entries()) {
        const happening = { type: "comment", comment, ticket } as const;
        deliveries.push(at === 0 ? { ref, source, happening, said } : { ref, source: `${source} ${ref}`, happening });
      }
      continue;
    }
    const known = inBatch || (await store.state(ref));
    if (!known && reading === "none") continue;
    const ticket = !known || arms(rules, reading) ? await ticketOf(ports, ref) : undefined;
    const inner =
      armsInner(rules, reading) &&
      ticket?.isPull &&
      !refOf(ref).pull &&
      (await innerLoopOf(ports, repo, thread, ticket, armed));
    if (arms(rules, reading)) armed.add(ref);
    deliveries.push({
      ref: inner || ref,
      source,
      happening: { type: "comment", comment, ticket },
      said,
      ...(inner && { claims: thread }),
    });
  }
  return deliveries;
}

/** A pull request exists before its opening is recorded, by as long as a crash lasts, and people can write on it. */
async function openerOf({ store, tracker }: Ports, repo: string, number: number): Promise<string | null> {
  const pull = await tracker(repo)
    .forge?.pull(number)
    .catch((error) => (error instanceof LoopError ? null : Promise.reject(error)));
  const ticket = pull?.fork === null && /^the-loop\/issue-([1-9]\d{0,8})/.exec(pull.branch)?.[1];
  const state = ticket ? await store.state(formatRef(repo, Number(ticket))) : null;
  return state &&
    state.branch.info?.branch === pull?.branch &&
    (state.pullRequest.opening || state.pullRequest.current?.number === number)
    ? state.ref
    : null;
}

/** A ticket that is gone must not hold up the comments on others. */
async function ticketOf({ tracker }: Ports, item: string): Promise<Ticket | undefined> {
  const { repo, number, pull } = refOf(item);
  return tracker(repo)
    .ticket(pull ?? number)
    .catch((error) => (error instanceof LoopError ? undefined : Promise.reject(error)));
}

/** The inner loop that `the-loop start` on this pull request arms, if it closes the ticket of an item under way. */
export async function innerLoopOf(
  { store }: Ports,
  repo: string,
  pull: number,
  { title, body, url }: Ticket,
  armed = new Set<string>(),
): Promise<string | null> {
  const issues = url?.toLowerCase().replace(/pulls?\/\d+$/, "issues/");
  const text = ticketText(`${title}\n${body}`).toLowerCase();
  for (const [, named, number] of (issues ? text.replaceAll(issues, "#") : text).matchAll(CLOSES)) {
    if (named && !repo.toLowerCase().endsWith(`:${named}`)) continue;
    const ref = formatRef(repo, Number(number));
    const outer = await store.state(ref);
    if (armed.has(ref) || (outer?.arming && outer.life !== "closed")) return formatRef(repo, Number(number), pull);
  }
  return null;
}
