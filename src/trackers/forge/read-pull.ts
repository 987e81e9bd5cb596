import { timeOf, tolerate } from "../http/failures.js";
import type { Dialect } from "./dialect.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";
import { digestOf, type PullPosition } from "./watch-pull.js";

/** Times have whole seconds, so a second change this soon after one may not show in the ticket. */
const SETTLED_MS = 2000;
const TICKET_SUFFICES_MS = 15 * 60_000;

export async function readPull(repo: Repository, dialect: Dialect, number: number, last?: PullPosition) {
  const get = (kind: string, etag?: string | null) => repo.http.send("GET", repo.path(`/${kind}/${number}`), { etag });
  const known = last?.ticket;
  const asksTicket = dialect.pushChangesEveryPull && (!known || known.readAt - known.changedAt >= SETTLED_MS);
  const ticket = asksTicket ? await get("issues", known?.etag).catch(tolerate(403, 404, 410)) : null;
  if (last && known && ticket?.status === 304 && timeOf(ticket) - known.readAt < TICKET_SUFFICES_MS) {
    return { value: null, next: last };
  }

  const reply = await get("pulls", last?.etag);
  if (reply.redirected) await repo.details();
  const seen = (changedAt = known?.changedAt ?? 0) =>
    dialect.pushChangesEveryPull && {
      ticket: { etag: ticket?.headers.get("etag") ?? known?.etag ?? null, changedAt, readAt: timeOf(reply) },
    };
  if (last && reply.status === 304) return { value: null, next: { ...last, ...seen() } };
  const read = repo.http.parse(reply, replies.pull);
  const pull = dialect.toPull(read);
  const changedAt = Date.parse(read.updated_at ?? "") || timeOf(reply);
  const next = { etag: reply.headers.get("etag"), digest: digestOf(pull), head: pull.head, ...seen(changedAt) };
  return { value: next.digest === last?.digest ? null : pull, next };
}
