import { LoopError } from "../errors.js";
import type { Comment, Ticket } from "../process/facts.js";
import { isApart, numberOf, type Thread } from "../process/thread.js";
import { type ToTrackersClock, trackersClock } from "./clocks.js";
import type { CodeHost, Forge } from "./ports/code-host.js";
import type { Comments } from "./ports/comments.js";
import type { Ports } from "./ports/ports.js";
import type { Tracker } from "./ports/tracker.js";
import { words } from "./words.js";

export function codeHostOf(ports: Pick<Ports, "source">, repo: string): CodeHost {
  const { codeHost } = ports.source(repo);
  if (!codeHost) throw new LoopError("refused", words.noRepository(repo));
  return codeHost;
}

/** A comment of the code host's, as an item knows it when its pull requests are apart from its tickets. */
export const asApart = (comment: Comment, clock: ToTrackersClock): Comment => ({
  ...comment,
  id: `!${comment.id}`,
  thread: `!${numberOf(comment.thread)}`,
  at: clock(comment.at),
  editedAt: comment.editedAt && clock(comment.editedAt),
});

/** Tickets and comments as an item sees them. Each call goes to the tracker or the code host, as its thread or id says. */
export class ItemTracker {
  constructor(
    private readonly ports: Pick<Ports, "source" | "store">,
    /** Where the item's ticket is. */
    private readonly source: string,
    /** Where its code is. */
    private readonly repo: string,
  ) {}

  async ticket(thread: Thread): Promise<Ticket> {
    if (!isApart(thread)) return this.tracker.ticket(numberOf(thread));
    const ticket = await this.forge.asTicket(numberOf(thread));
    return this.repo === this.source ? ticket : { ...ticket, repo: this.repo };
  }

  ticketAt(link: string): number | null {
    return this.tracker.ticketAt(link);
  }

  async showPhase(thread: Thread, phase: string): Promise<void> {
    if (!isApart(thread)) await this.tracker.showPhase?.(numberOf(thread), phase);
  }

  async finish(number: number): Promise<void> {
    await this.tracker.finish?.(number);
  }

  async attachment(link: string, maxBytes: number): ReturnType<Comments["attachment"]> {
    const upload = await this.tracker.attachment(link, maxBytes);
    return upload ?? (this.repo === this.source ? null : this.forge.comments.attachment(link, maxBytes));
  }

  async comment(id: string): Promise<Comment | null> {
    const comment = await this.holderOf(id).comment(adaptersId(id));
    return comment && (await this.readerOf(id))(comment);
  }

  async comments(thread: Thread): Promise<Comment[]> {
    return (await this.holderOf(thread).comments(numberOf(thread))).map(await this.readerOf(thread));
  }

  async postedByUs(thread: Thread): Promise<Comment[]> {
    return (await this.holderOf(thread).postedByUs(numberOf(thread))).map(await this.readerOf(thread));
  }

  async post(thread: Thread, body: string): Promise<Comment> {
    const read = await this.readerOf(thread);
    return read(await this.holderOf(thread).post(numberOf(thread), body));
  }

  edit(id: string, body: string): Promise<boolean> {
    return this.holderOf(id).edit(adaptersId(id), body);
  }

  remove(id: string): Promise<void> {
    return this.holderOf(id).remove(adaptersId(id));
  }

  acknowledge(id: string): Promise<void> {
    return this.holderOf(id).acknowledge(adaptersId(id));
  }

  setLabel(thread: Thread, label: string | null, ours: string[]): Promise<void> {
    return this.holderOf(thread).setLabel(numberOf(thread), label, ours);
  }

  private get tracker(): Tracker {
    return this.ports.source(this.source).tracker;
  }

  private get forge(): Forge {
    const { forge } = codeHostOf(this.ports, this.repo);
    if (!forge) throw new LoopError("refused", words.noPullRequests);
    return forge;
  }

  private holderOf(threadOrId: Thread | string): Comments {
    return isApart(threadOrId) ? this.forge.comments : this.tracker;
  }

  private async readerOf(threadOrId: Thread | string): Promise<(comment: Comment) => Comment> {
    if (!isApart(threadOrId)) return (comment) => comment;
    const clock = await trackersClock(this.ports.store, this.source, this.repo);
    return (comment) => asApart(comment, clock);
  }
}

const adaptersId = (id: string) => id.replace(/^!/, "");
