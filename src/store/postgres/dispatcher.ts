import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "../../engine/engine.js";
import { messageOf } from "../../errors.js";
import { homeOf } from "./homes.js";
import { SILENCE_MS, type TakenJob, TICK_MS } from "./jobs.js";
import type { Postgres } from "./open.js";
import { LaneLease } from "./peers.js";
import { announce, type Session } from "./session.js";
import { singleFlight } from "./single-flight.js";

const AFTER_A_STORE_FAULT_MS = 2000;

/**
 * A daemon's share of the jobs. It takes an item's lanes unless the item's own machine is alive, and takes a turn or a
 * test run only when it has a slot free: the rest wait in the database, for whichever machine has one first.
 */
export function takeJobs(engine: Engine, { db, jobs }: Postgres, session: Session, slots: number) {
  const { log } = engine.ports;
  const serving = new Map<LaneLease, Promise<void>>();
  const withSlot = new Set<LaneLease>();
  const closing = new AbortController();
  const hasRoom = () => withSlot.size < slots && !closing.signal.aborted;

  function begin(taken: TakenJob): void {
    const lease: LaneLease = new LaneLease(
      taken,
      () => withSlot.has(lease) || (hasRoom() && Boolean(withSlot.add(lease))),
      () => void (withSlot.delete(lease) && offers.run()),
    );
    if (taken.data.offered !== undefined) lease.takeSlot();
    // A job that this machine lost may come back to it before the first attempt has wound down.
    const isSame = ({ taken: { data } }: LaneLease) => data.ref === taken.data.ref && data.queue === taken.data.queue;
    const earlier = [...serving.keys()].filter(isSame);
    for (const { lost } of earlier) lost.abort();
    const done = Promise.all(earlier.map((other) => serving.get(other))).then(() => serve(lease));
    serving.set(
      lease,
      done.finally(() => serving.delete(lease)),
    );
  }

  async function serve(lease: LaneLease): Promise<void> {
    const { ref, queue } = lease.taken.data;
    try {
      const next = await engine.serve(ref, queue, lease).finally(lease.freeSlot);
      if (!closing.signal.aborted && !lease.signal.aborted) return await settle(lease, next);
    } catch (error) {
      log("error", "the store failed", { ref, error: messageOf(error) });
      await sleep(AFTER_A_STORE_FAULT_MS, null, closing).catch(() => {});
    }
    // If this fails too, the job comes back when its heartbeat is missed.
    await jobs.giveBack(lease.taken).catch(() => {});
  }

  /** Ends the job, and in the same transaction sends the one that the lane needs next. */
  async function settle({ taken, declined }: LaneLease, next: Date | null): Promise<void> {
    const { ref, queue } = taken.data;
    if (declined?.why === "full") {
      const { key } = declined.job;
      const happening = { type: "result", key, result: { type: "queued" } } as const;
      await engine.receive([{ ref, source: `${ref} ${key} queued ${declined.job.attempt}`, happening }]);
    }
    await db.transaction().execute(async (tx) => {
      if (!(await jobs.end(taken, tx)) || queue === "inbox") return;
      const home = await homeOf(tx, ref);
      if (declined?.why === "full") {
        await jobs.offer(tx, { ref, queue, offered: declined.job.key }, home.machine, declined.job.attempt > 1);
        await announce(tx, { type: "offered" });
      } else if (declined || next) await jobs.sendLane(tx, { ref, queue }, home.machine, next ?? undefined);
      // A job that was sent for the lane while this one ran can be taken only now.
      await announce(tx, { type: "due", ref, ...home });
    });
    if (next && +next - Date.now() < 3 * TICK_MS) setTimeout(lanes.run, +next - Date.now() + 50).unref();
  }

  async function takeAll(take: () => Promise<TakenJob[]>): Promise<void> {
    while (!closing.signal.aborted) {
      const batch = await take();
      if (batch.length === 0) return;
      for (const taken of batch) begin(taken);
    }
  }

  const inboxes = singleFlight("taking inputs", log, () => takeAll(jobs.takeInboxes));
  const lanes = singleFlight("taking jobs", log, () => takeAll(() => jobs.takeLanes(session.others)));
  // Another machine's items come last, since an item that moves loses its conversation.
  const offers = singleFlight("taking turns", log, () =>
    takeAll(async () => {
      const taken = hasRoom() && ((await jobs.takeOffer(session.others)) ?? (await jobs.takeOffer([])));
      return taken ? [taken] : [];
    }),
  );
  const heartbeats = singleFlight("a heartbeat", log, async () => {
    const at = Date.now();
    const leases = [...serving.keys()].filter(({ signal }) => !signal.aborted);
    const kept = await jobs.keepAll(
      leases.map(({ taken }) => taken),
      (...query) => session.query(...query),
    );
    for (const lease of leases) {
      if (kept.includes(lease.taken)) lease.keptAt = at;
      else lease.lost.abort();
    }
  });
  const pulse = setInterval(() => {
    // After this long without a heartbeat, the job may have been given to another machine.
    for (const lease of serving.keys()) if (lease.keptAt < Date.now() - SILENCE_MS - TICK_MS) lease.lost.abort();
    void heartbeats.run();
  }, TICK_MS);

  const takers = [inboxes, lanes, offers];
  const lookForWork = () => takers.forEach(({ run }) => void run());
  session.on("tick", lookForWork).on("connected", heartbeats.run);
  session.on("message", (message) => {
    if (message.type === "offered") void offers.run();
    if (message.type === "due" && !message.pinned && !session.others.includes(message.machine ?? "")) void lanes.run();
  });
  lookForWork();

  return {
    async close(): Promise<void> {
      closing.abort();
      engine.interrupt();
      await Promise.all(takers.map(({ stop }) => stop()));
      await Promise.all(serving.values());
      clearInterval(pulse);
      await heartbeats.stop();
    },
  };
}
