import type { Delivery, Job, StepResult, Store } from "../engine/ports/store.js";
import { LONGEST_RETRY_MS } from "../errors.js";
import { codeRepoOf } from "../process/code-repo.js";
import { LANES, type Lane } from "../process/effects.js";
import { ensureItem, itemColumns, packed, putComment, putPull, sourceKey } from "./rows.js";
import type { Database } from "./schema.js";
import { effectIn, inputIn, stateIn } from "./stored.js";
import { withFormat } from "./upgrade/formats.js";

/** By how much the clocks of two machines may differ. */
const CLOCKS_DIFFER_MS = 60_000;

/** What a store that several machines share adds to each transaction. */
export interface Peers {
  /** Keeps other transactions off these items until this one ends. */
  lock(tx: Database, refs: string[]): Promise<void>;
  delivered(tx: Database, delivery: Delivery): Promise<void>;
  stepped(tx: Database, ref: string, result: StepResult): Promise<void>;
  /** Whether this process is the one to carry the job out. */
  admits(tx: Database, job: Job): Promise<boolean>;
  finished(tx: Database, job: Job): Promise<void>;
  /** An effect that was given up is back in its lane. */
  requeued(tx: Database, ref: string, lane: Lane): Promise<void>;
}

async function deliver(tx: Database, delivery: Delivery, peers?: Peers): Promise<number | null> {
  const { ref, source, happening, said, claims } = delivery;
  const at = new Date().toISOString();
  const row = await tx
    .insertInto("inbox")
    .values({ ref, source: source && sourceKey(source), body: withFormat(happening), at, step: null })
    .onConflict((conflict) => conflict.column("source").doNothing())
    .returning("id")
    .executeTakeFirst();
  if (!row) return null;
  await ensureItem(tx, ref, at);
  if (said) await putComment(tx, ref, said);
  if (claims) await putPull(tx, ref, claims.repo, claims.pull);
  if (happening.type === "result" && "usage" in happening.result && happening.result.usage) {
    await tx.insertInto("turns").values({ ref, usd: happening.result.usage.usd, at }).execute();
  }
  await peers?.delivered(tx, delivery);
  return row.id;
}

async function persistStep(
  tx: Database,
  ref: string,
  input: { id: number; at: string },
  result: StepResult,
): Promise<void> {
  const { at } = input;
  if (result.said) await putComment(tx, ref, { ...result.said, own: false, at });
  for (const { type, ...fields } of result.events) {
    await tx
      .insertInto("journal")
      .values({ ref, input: input.id, type, body: JSON.stringify(fields), at })
      .execute();
  }
  for (const { key, effect } of result.effects) {
    const { type } = effect;
    const fresh = { state: "pending", attempts: 0, surprises: 0, error: null } as const;
    const not_before = effect.type === "turn" ? effect.notBefore : null;
    await tx
      .insertInto("outbox")
      .values({ ref, key, lane: LANES[type], type, body: withFormat(effect), not_before, at, ...fresh })
      .execute();
  }
  for (const key of result.cancelled) {
    await tx.updateTable("outbox").set({ state: "cancelled" }).where("ref", "=", ref).where("key", "=", key).execute();
  }
}

/** A time that was reckoned before the clock was set back would hold the item up for as long again, so it is passed by. */
function mustWait(notBefore: string, { at, attempts }: { at: string; attempts: number }): boolean {
  const left = Date.parse(notBefore) - Date.now();
  const wasSetBack =
    attempts === 0 ? Date.parse(at) > Date.now() + CLOCKS_DIFFER_MS : left > LONGEST_RETRY_MS + CLOCKS_DIFFER_MS;
  return left > 0 && !wasSetBack;
}

/** The inbox and the outbox. Each call is one transaction. */
export function queues(
  db: Database,
  peers?: Peers,
): Pick<Store, "receive" | "advance" | "claim" | "finish" | "unfinished"> {
  const transact = <T>(work: (tx: Database) => Promise<T>) => db.transaction().execute(work);
  return {
    receive: (deliveries, cursors = {}) =>
      transact(async (tx) => {
        await peers?.lock(
          tx,
          deliveries.map(({ ref }) => ref),
        );
        const ids = [];
        for (const delivery of deliveries) ids.push(await deliver(tx, delivery, peers));
        for (const [name, cursor] of Object.entries(cursors)) {
          const body = JSON.stringify(cursor);
          await tx
            .insertInto("cursors")
            .values({ name, body })
            .onConflict((conflict) => conflict.column("name").doUpdateSet({ body }))
            .execute();
        }
        return ids;
      }),

    advance: (ref, decide) =>
      transact(async (tx) => {
        await peers?.lock(tx, [ref]);
        const next = await tx
          .selectFrom("inbox")
          .selectAll()
          .where("ref", "=", ref)
          .where("step", "is", null)
          .orderBy("id")
          .limit(1)
          .executeTakeFirst();
        if (!next) return null;
        const row = await tx
          .selectFrom("items")
          .select(["state", "steps"])
          .where("ref", "=", ref)
          .executeTakeFirstOrThrow();
        const before = await stateIn(tx, row.state);
        const result = decide(before, inputIn(next));
        const { state, item, watches } = result;
        const steps = row.steps + 1;
        await tx.updateTable("inbox").set({ step: steps }).where("id", "=", next.id).execute();
        await tx
          .updateTable("items")
          .set({ ...(await itemColumns(tx, state, item)), watches, steps })
          .where("ref", "=", ref)
          .execute();
        if (state.pullRequest.current && state.pullRequest.current.number !== before.pullRequest.current?.number)
          await putPull(tx, ref, codeRepoOf(state), state.pullRequest.current.number);
        await persistStep(tx, ref, next, result);
        await peers?.lock(
          tx,
          result.messages.map(({ to }) => to),
        );
        for (const { to, happening } of result.messages) await deliver(tx, { ref: to, source: null, happening }, peers);
        await peers?.stepped(tx, ref, result);
        return result;
      }),

    claim: (ref, lane, lease) =>
      transact(async (tx) => {
        await peers?.lock(tx, [ref]);
        const waiting = tx
          .selectFrom("outbox")
          .selectAll()
          .where("ref", "=", ref)
          .where("lane", "=", lane)
          .where("state", "!=", "failed");
        for (;;) {
          const row = await waiting.orderBy("key").limit(1).executeTakeFirst();
          if (!row) return null;
          if (row.state === "cancelled") {
            await tx.deleteFrom("outbox").where("id", "=", row.id).execute();
            continue;
          }
          if (row.not_before && mustWait(row.not_before, row)) return new Date(row.not_before);
          const attempt = row.attempts + 1;
          const effect = await effectIn(tx, row);
          const job = { ref, key: row.key, effect, createdAt: row.at, attempt, unknownFailures: row.surprises, lease };
          if (peers && !(await peers.admits(tx, job))) return null;
          await tx.updateTable("outbox").set({ attempts: attempt }).where("id", "=", row.id).execute();
          return job;
        }
      }),

    finish: (job, finish) =>
      transact(async (tx) => {
        const { ref, key, attempt, effect, unknownFailures } = job;
        await peers?.lock(tx, [ref]);
        const ours = tx
          .selectFrom("outbox")
          .select("id")
          .where("ref", "=", ref)
          .where("key", "=", key)
          .where("attempts", "=", attempt)
          .where("state", "!=", "failed");
        const row = await ours.executeTakeFirst();
        if (!row) return;
        const update = tx.updateTable("outbox").where("id", "=", row.id);
        if (finish.outcome === "retry") {
          await update
            .set({
              error: packed(finish.error),
              not_before: finish.at.toISOString(),
              surprises: unknownFailures + Number(finish.isUnknown),
            })
            .execute();
        } else {
          // Only the latest outcome of each kind of effect is worth showing.
          await tx
            .deleteFrom("outbox")
            .where("ref", "=", ref)
            .where("type", "=", effect.type)
            .where("state", "=", "failed")
            .execute();
          if (finish.outcome === "failed")
            await update.set({ state: "failed", error: packed(finish.error), not_before: null }).execute();
          else await tx.deleteFrom("outbox").where("id", "=", row.id).execute();
        }
        if (finish.outcome === "done" && finish.posted) await putComment(tx, ref, finish.posted);
        for (const delivery of finish.deliveries) await deliver(tx, delivery, peers);
        await peers?.finished(tx, job);
      }),

    async unfinished() {
      const inputs = await db.selectFrom("inbox").select("ref").where("step", "is", null).execute();
      const effects = await db
        .selectFrom("outbox")
        .select("ref")
        .where("state", "!=", "failed")
        .orderBy("id")
        .execute();
      return [...new Set([...effects, ...inputs].map(({ ref }) => ref))];
    },
  };
}
