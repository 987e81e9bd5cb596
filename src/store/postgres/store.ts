import { setTimeout as sleep } from "node:timers/promises";
import type { Finish, Job, Store } from "../../engine/ports/store.js";
import { LANES } from "../../process/effects.js";
import type { Peers } from "../queues.js";
import type { Database } from "../schema.js";
import { createStore } from "../store.js";
import type { Commits } from "./commits.js";
import { SILENCE_MS } from "./jobs.js";
import type { Leftovers } from "./leftovers.js";
import type { Postgres } from "./open.js";
import { LaneLease } from "./peers.js";

const RETRY_MS = 500;

/** The store of one machine among several. */
export function shareStore({ db, jobs }: Postgres, peers: Peers, commits: Commits, leftovers: Leftovers): Store {
  const store = createStore(db, peers);

  /** A result and the commits that it names are stored together, or not at all. */
  async function finish(job: Job, outcome: Finish): Promise<void> {
    const state = LANES[job.effect.type] === "work" ? await store.state(job.ref) : null;
    const happenings = outcome.deliveries.map(({ happening }) => happening);
    const storePack = state && (await commits.packFor(state, happenings));
    const finished = async (tx: Database) => {
      await storePack?.(tx);
      await peers.finished(tx, job);
    };
    await createStore(db, { ...peers, finished }).finish(job, outcome);
  }

  return {
    ...store,

    async claim(ref, lane, lease) {
      const job = await store.claim(ref, lane, lease);
      // A checkout left from an earlier time on this machine would be taken for unsaved work.
      if (lane === "work" && job && !(job instanceof Date)) await leftovers.clear(ref);
      return job;
    },

    // A turn costs too much to run again, so storing its result is retried while the database restarts.
    async finish(job, outcome) {
      for (const deadline = Date.now() + SILENCE_MS; ; await sleep(RETRY_MS)) {
        try {
          await finish(job, outcome);
          break;
        } catch (error) {
          if (Date.now() > deadline) throw error;
        }
      }
      if (job.lease instanceof LaneLease) job.lease.freeSlot();
    },

    async claimStatus({ ref, key, attempt, lease }) {
      if (lease instanceof LaneLease && !(await jobs.keep(lease.taken))) return "lost";
      const row = await db
        .selectFrom("outbox")
        .select(["state", "attempts"])
        .where("ref", "=", ref)
        .where("key", "=", key)
        .executeTakeFirst();
      if (row?.attempts !== attempt) return "lost";
      return row.state === "cancelled" ? "cancelled" : "held";
    },
  };
}
