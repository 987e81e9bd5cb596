import { createHash } from "node:crypto";
import type pg from "pg";
import { fromKysely, PgBoss, type Job as PgBossJob, type SendOptions } from "pg-boss";
import type { Queue } from "../../engine/engine.js";
import type { Ports } from "../../engine/ports/ports.js";
import { messageOf } from "../../errors.js";
import type { Database } from "../schema.js";

/** How long a machine may be silent before its jobs and its locks go to others. */
export const SILENCE_MS = 20_000;
export const TICK_MS = 5000;

/** A job only says which queue to serve. What is in that queue, and its order, is in the inbox or the outbox. */
export interface QueueJob {
  ref: string;
  queue: Queue;
  /** The key of an effect that waits for a slot on any machine. */
  offered?: number;
}

export type TakenJob = PgBossJob<QueueJob>;
export type Jobs = Awaited<ReturnType<typeof startJobs>>;

const PRIORITY = { offer: 0, interruptedOffer: 1, lane: 2 };
/** Whoever stores an input handles it at once, so its job is only for when that process dies first. */
const INBOX_AFTER_SECONDS = 10;
const DAY = 86_400;

const nameOf = (queue: Queue) => (queue === "inbox" ? "inbox" : "lanes");
const within = (tx?: Database) => (tx ? { db: fromKysely(tx) } : {});
/** A job that is sent twice under one id is stored once. */
const idOf = (...parts: unknown[]) =>
  createHash("sha256")
    .update(parts.join(" "))
    .digest("hex")
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");

export async function startJobs(pool: pg.Pool, supervise: boolean, log: Ports["log"]) {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    supervise,
    superviseIntervalSeconds: TICK_MS / 1000,
    monitorIntervalSeconds: TICK_MS / 1000,
    flowIntervalSeconds: 3600,
    schedule: false,
    registerInstance: false,
  });
  boss.on("error", (error) => log("warn", "the job queue failed", { error: messageOf(error) }));
  // Only a missed heartbeat takes a job from its machine. The limits on age, duration and tries are out of reach.
  const patient = {
    heartbeatSeconds: SILENCE_MS / 1000,
    expireInSeconds: 7 * DAY,
    retentionSeconds: 3650 * DAY,
    retryLimit: 2 ** 30,
  };
  try {
    await boss.start();
    await boss.createQueue("inbox", { policy: "short", ...patient });
    await boss.createQueue("lanes", { policy: "singleton", ...patient });
  } catch (error) {
    await boss.stop({ graceful: false });
    throw error;
  }

  const send = (tx: Database, job: QueueJob, machine: string | null, options: SendOptions) =>
    boss.send(nameOf(job.queue), job, {
      singletonKey: `${job.ref} ${job.queue}`,
      ...(machine && { group: { id: machine } }),
      ...within(tx),
      ...options,
    });

  return {
    sendInbox: (tx: Database, ref: string) =>
      send(tx, { ref, queue: "inbox" }, null, { startAfter: INBOX_AFTER_SECONDS }),
    /** For `machine` while that is alive, and otherwise for any. */
    sendLane: (tx: Database, { ref, queue }: QueueJob, machine: string | null, at?: Date) =>
      send(tx, { ref, queue }, machine, {
        priority: PRIORITY.lane,
        // As a delay, since the database's clock may not be ours.
        ...(at && { id: idOf(ref, queue, "at", +at), startAfter: Math.max(0, +at - Date.now()) / 1000 }),
      }),
    offer: (tx: Database, job: QueueJob, machine: string | null, interrupted: boolean) =>
      send(tx, job, machine, {
        id: idOf(job.ref, "offer", job.offered),
        priority: interrupted ? PRIORITY.interruptedOffer : PRIORITY.offer,
      }),

    takeInboxes: () => boss.fetch<QueueJob>("inbox", { batchSize: 20 }),
    takeLanes: (notOf: string[]) =>
      boss.fetch<QueueJob>("lanes", { batchSize: 5, minPriority: PRIORITY.lane, ignoreGroups: notOf }),
    takeOffer: async (notOf: string[]) =>
      (await boss.fetch<QueueJob>("lanes", { maxPriority: PRIORITY.interruptedOffer, ignoreGroups: notOf }))[0],

    /** A heartbeat. False if the job has been given to another. */
    keep: async (job: TakenJob, tx?: Database) => (await boss.touch(job.name, job, within(tx))).affected > 0,
    /** The same for many, on a connection that busy items cannot crowd. Gives those that were kept. */
    async keepAll(
      all: TakenJob[],
      query: (text: string, values?: unknown[]) => Promise<object[]>,
    ): Promise<TakenJob[]> {
      const db = { executeSql: async (text: string, values?: unknown[]) => ({ rows: await query(text, values) }) };
      const kept = new Set<string>();
      for (const name of new Set(all.map((job) => job.name))) {
        const { settled = [] } = await boss.touch(
          name,
          all.filter((job) => job.name === name),
          { db },
        );
        for (const id of settled) kept.add(id);
      }
      return all.filter(({ id }) => kept.has(id));
    },
    end: async (job: TakenJob, tx: Database) => (await boss.deleteJob(job.name, job, within(tx))).affected > 0,
    giveBack: (job: TakenJob) => boss.fail(job.name, job),
    stop: () => boss.stop({ graceful: false }),
  };
}
