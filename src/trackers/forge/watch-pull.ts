import { createHash } from "node:crypto";
import { z } from "zod";
import type { PullActivity } from "../../engine/ports/code-host.js";
import type { Cursor } from "../../engine/ports/feed.js";
import type { Pull } from "../../process/facts.js";
import { Refusal, tolerate } from "../http/failures.js";
import { pageTags } from "../http/paging.js";
import type { ReadCheck, Reader, Readers } from "./readers.js";

/** ETags save the request; digests tell a change that matters from one that does not, and serve where there are no ETags. */
const part = z.object({ tags: pageTags, digest: z.string() });
const position = z.object({
  pull: z.object({
    etag: z.string().nullable(),
    digest: z.string(),
    head: z.string(),
    /** With `pushChangesEveryPull`: its ticket's ETag, and by the forge's clock when it last changed and was last read. */
    ticket: z.object({ etag: z.string().nullable(), changedAt: z.number(), readAt: z.number() }).optional(),
  }),
  reviews: part,
  /** One for each kind of check. Null is a kind that we may not read: asking costs quota, so it waits for the next head. */
  checks: z.array(part.nullable()),
  /** Reads in a row at which a failed check's log could not be fetched. */
  logTries: z.number().optional(),
});
type Position = z.infer<typeof position>;
export type PullPosition = Position["pull"];

interface PullReaders extends Readers {
  /** `value` is null when the pull request is as it was. */
  readPull(last?: PullPosition): Promise<{ value: Pull | null; next: PullPosition }>;
}

const LOG_TRIES = 3;

export const digestOf = (value: unknown) => createHash("sha256").update(JSON.stringify(value)).digest("base64url");

export async function watchPull(readers: PullReaders, number: number, cursor: Cursor | null): Promise<PullActivity> {
  const last = cursor && position.parse(cursor);
  const pull = await readers.readPull(last?.pull);
  const { head } = pull.next;
  const reviews = await readReviews(readers, number, last?.reviews);
  const before = head === last?.pull.head ? last : { checks: [], logTries: 0 };
  const checks = await readChecks(readers, head, before.checks);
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

async function readReviews(readers: Readers, number: number, last?: Position["reviews"]) {
  const reading = await readers.reviews(number, last?.tags ?? []);
  if (!reading) return { value: null, next: last };
  const next = { tags: reading.tags, digest: digestOf(reading.summary) };
  return { value: next.digest === last?.digest ? null : await reading.whole(), next };
}

async function readChecks(readers: Readers, head: string, last: Position["checks"]) {
  const kinds = [];
  for (const [index, read] of readers.checks.entries()) kinds.push(await readKind(read, head, last[index]));
  const next = kinds.map((kind) => kind.next);
  const unchanged = last.length > 0 && next.every((part, index) => part?.digest === last[index]?.digest);
  if (unchanged) return { value: null, next };

  const failed = [];
  for (const kind of kinds) failed.push(...(await kind.failed()));
  return { value: failed, next };
}

type ChecksOfAKind = { next: Position["checks"][number]; failed(): Promise<ReadCheck[]> };

async function readKind(
  read: Reader<string, ReadCheck[]>,
  head: string,
  last?: ChecksOfAKind["next"],
): Promise<ChecksOfAKind> {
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
