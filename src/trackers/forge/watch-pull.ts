import { createHash } from "node:crypto";
import { z } from "zod";
import type { Cursor, PullActivity } from "../../engine/ports/tracker.js";
import type { Dialect, ReadCheck, Reader } from "./dialect.js";
import { Refusal, timeOf, tolerate } from "./failures.js";
import { pageTags } from "./paging.js";
import * as replies from "./replies.js";
import type { Repository } from "./repository.js";

/** ETags save the request; digests tell a change that matters from one that does not, and serve where there are no ETags. */
const part = z.object({ tags: pageTags, digest: z.string() });
const position = z.object({
  pull: z.object({
    etag: z.string().nullable(),
    digest: z.string(),
    head: z.string(),
    /** With `hasRestlessPulls`: its ticket's ETag, and by the forge's clock when it last changed and was last read. */
    ticket: z.object({ etag: z.string().nullable(), changedAt: z.number(), readAt: z.number() }).optional(),
  }),
  reviews: part,
  /** One for each kind of check. Null is a kind that we may not read: asking costs quota, so it waits for the next head. */
  checks: z.array(part.nullable()),
  /** Reads in a row at which a failed check's log could not be fetched. */
  logTries: z.number().optional(),
});
type Position = z.infer<typeof position>;

const LOG_TRIES = 3;
/** Times have whole seconds, so a second change this soon after one may not show in the ticket. */
const SETTLED_MS = 2000;
const TICKET_SUFFICES_MS = 15 * 60_000;

const digestOf = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("base64url");

export async function watchPull(
  repo: Repository,
  dialect: Dialect,
  number: number,
  cursor: Cursor | null,
): Promise<PullActivity> {
  const last = cursor && position.parse(cursor);
  const pull = await readPull(repo, dialect, number, last?.pull);
  const { head } = pull.next;
  const reviews = await readReviews(dialect, number, last?.reviews);
  const before = head === last?.pull.head ? last : { checks: [], logTries: 0 };
  const checks = await readChecks(dialect, head, before.checks);
  const activity = { pull: pull.value, reviews: reviews.value };
  const next = { pull: pull.next, reviews: reviews.next };

  // A failure is told once, so it waits a few reads for its log.
  const logTries = (before.logTries ?? 0) + 1;
  if (logTries < LOG_TRIES && checks.value?.some(({ awaitsLog }) => awaitsLog)) {
    return { ...activity, checks: null, cursor: { ...next, checks: before.checks, logTries } };
  }
  const failed = checks.value?.map(({ name, url, log }) => ({ name, url, log: log.slice(-8000) }));
  return { ...activity, checks: failed ? { head, failed } : null, cursor: { ...next, checks: checks.next } };
}

async function readPull(repo: Repository, dialect: Dialect, number: number, last?: Position["pull"]) {
  const get = (kind: string, etag?: string | null) => repo.http.send("GET", repo.path(`/${kind}/${number}`), { etag });
  const known = last?.ticket;
  const asksTicket = dialect.hasRestlessPulls && (!known || known.readAt - known.changedAt >= SETTLED_MS);
  const ticket = asksTicket ? await get("issues", known?.etag).catch(tolerate(403, 404, 410)) : null;
  if (last && known && ticket?.status === 304 && timeOf(ticket) - known.readAt < TICKET_SUFFICES_MS) {
    return { value: null, next: last };
  }

  const reply = await get("pulls", last?.etag);
  if (reply.redirected) await repo.details();
  const seen = (changedAt = known?.changedAt ?? 0) =>
    dialect.hasRestlessPulls && {
      ticket: { etag: ticket?.headers.get("etag") ?? known?.etag ?? null, changedAt, readAt: timeOf(reply) },
    };
  if (last && reply.status === 304) return { value: null, next: { ...last, ...seen() } };
  const read = repo.http.parse(reply, replies.pull);
  const pull = dialect.toPull(read);
  const changedAt = Date.parse(read.updated_at ?? "") || timeOf(reply);
  const next = { etag: reply.headers.get("etag"), digest: digestOf(pull), head: pull.head, ...seen(changedAt) };
  return { value: next.digest === last?.digest ? null : pull, next };
}

async function readReviews(dialect: Dialect, number: number, last?: Position["reviews"]) {
  const reading = await dialect.reviews(number, last?.tags ?? []);
  if (!reading) return { value: null, next: last };
  const next = { tags: reading.tags, digest: digestOf(reading.summary) };
  return { value: next.digest === last?.digest ? null : await reading.whole(), next };
}

async function readChecks(dialect: Dialect, head: string, last: Position["checks"]) {
  const kinds = [];
  for (const [index, read] of dialect.checks.entries()) kinds.push(await readKind(read, head, last[index]));
  const next = kinds.map((kind) => kind.next);
  const unchanged = last.length > 0 && next.every((part, index) => part?.digest === last[index]?.digest);
  if (unchanged) return { value: null, next };

  const failed = [];
  for (const kind of kinds) failed.push(...(await kind.failed()));
  return { value: failed, next };
}

type Kind = { next: Position["checks"][number]; failed(): Promise<ReadCheck[]> };

async function readKind(read: Reader<string, ReadCheck[]>, head: string, last?: Kind["next"]): Promise<Kind> {
  const none = async () => [];
  if (last === null) return { next: null, failed: none };
  try {
    const reading = await read(head, last?.tags ?? []);
    if (reading) return { next: { tags: reading.tags, digest: digestOf(reading.summary) }, failed: reading.whole };
    return { next: last ?? null, failed: async () => (await read(head, []))?.whole() ?? [] };
  } catch (error) {
    tolerate(403, 404, 422)(error);
    // Unlike a 403, the others may pass: a commit that was just pushed can be unknown for a moment.
    const forbidden = error instanceof Refusal && error.status === 403;
    return { next: forbidden ? null : { tags: [], digest: digestOf([]) }, failed: none };
  }
}
