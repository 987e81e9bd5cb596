import type { Job, Lease, StepResult } from "../../engine/ports/store.js";
import { LoopError } from "../../errors.js";
import { LANES } from "../../process/effects.js";
import type { Happening } from "../../process/inputs.js";
import { refOf } from "../../process/ref.js";
import type { Peers } from "../queues.js";
import type { Database } from "../schema.js";
import { type Home, homeOf, leaveBehind, setHome } from "./homes.js";
import type { Jobs, TakenJob } from "./jobs.js";
import { announce, type Message, type Session } from "./session.js";
import { words } from "./words.js";

/** A lane's job, while this machine has it. */
export class LaneLease implements Lease {
  readonly lost = new AbortController();
  readonly signal = this.lost.signal;
  keptAt = Date.now();
  /** An effect that this machine refused: it belongs on the item's own machine, or no slot is free here. */
  declined?: { job: Job; why: "elsewhere" | "full" };

  constructor(
    readonly taken: TakenJob,
    /** Takes one of this machine's slots, if one is free. */
    readonly takeSlot: () => boolean,
    readonly freeSlot: () => void,
  ) {}
}

const needsSlot = ({ effect }: Job) => effect.type === "turn" || effect.type === "run";
const isOperators = (happening: Happening) =>
  happening.type === "comment"
    ? Boolean(happening.operator)
    : ["answer", "advance", "skip", "allow", "force"].includes(happening.type);

/** Locks an item for each transaction, sends the jobs for the queues that it fills, and decides where effects run. */
export function createPeers(jobs: Jobs, session: Session): Peers {
  const me = session.machine;
  const isAlive = (machine: string | null) => machine !== null && session.others.includes(machine);

  /** An item that is driven by hand is pinned to the machine on which that was asked for. */
  async function pin(tx: Database, ref: string, home: Home, { state }: StepResult): Promise<Home> {
    const pinned = Boolean(state.arming?.mode === "by-hand");
    if (refOf(ref).tracker === "local" || pinned === home.pinned) return home;
    const asked = await tx.selectFrom("homes").select("asked_on").where("ref", "=", ref).executeTakeFirst();
    const next = { machine: (pinned && asked?.asked_on) || home.machine, pinned };
    await setHome(tx, ref, home, next);
    return next;
  }

  async function mayRun(tx: Database, job: Job, home: Home): Promise<boolean> {
    const { lease } = job;
    // A lease keeps two processes off one effect. None is needed for a pinned item, since one process holds its
    // machine's home, or by a command when no daemon runs anywhere.
    if (home.pinned) return !lease && home.machine === me;
    if (!(lease instanceof LaneLease)) return !session.daemon && session.others.length === 0;

    if (!lease.signal.aborted && !(await jobs.keep(lease.taken, tx))) lease.lost.abort();
    if (lease.signal.aborted) return false;
    if (isAlive(home.machine) && lease.taken.data.offered !== job.key) lease.declined = { job, why: "elsewhere" };
    else if (needsSlot(job) && !lease.takeSlot()) lease.declined = { job, why: "full" };
    if (lease.declined || !needsSlot(job)) lease.freeSlot();
    return !lease.declined;
  }

  return {
    async lock(tx, refs) {
      if (refs.length === 0) return;
      await tx
        .selectFrom("items")
        .select("ref")
        .where("ref", "in", [...new Set(refs)])
        .orderBy("ref")
        .forUpdate()
        .execute();
    },

    async delivered(tx, { ref, happening }) {
      const needsDisk = happening.type === "start" || happening.type === "claim";
      if (needsDisk || isOperators(happening)) {
        const { machine, pinned } = await homeOf(tx, ref);
        if (pinned && machine && machine !== me && (needsDisk || !isAlive(machine)))
          throw new LoopError("refused", words.staysOn(ref, machine));
      }
      if (happening.type === "start") {
        await tx
          .insertInto("homes")
          .values({ ref, asked_on: me })
          .onConflict((conflict) => conflict.column("ref").doUpdateSet({ asked_on: me }))
          .execute();
      }
      await jobs.sendInbox(tx, ref);
    },

    async stepped(tx, ref, commit) {
      const before = await homeOf(tx, ref);
      const home = await pin(tx, ref, before, commit);
      const cancels = commit.cancelled.length > 0;
      const lanes = new Set(
        cancels || home !== before ? Object.values(LANES) : commit.effects.map(({ effect }) => LANES[effect.type]),
      );
      if (!home.pinned) for (const queue of lanes) await jobs.sendLane(tx, { ref, queue }, home.machine);
      const messages: Message[] = [{ type: "changed", ref, by: me }];
      if (cancels) messages.push({ type: "recheck", ref });
      if (lanes.size > 0) messages.push({ type: "due", ref, ...home });
      await announce(tx, ...messages);
    },

    async admits(tx, job) {
      const { ref, effect, attempt } = job;
      const home = await homeOf(tx, ref);
      if (!(await mayRun(tx, job, home))) return false;
      if (attempt > 1) await announce(tx, { type: "recheck", ref });
      if (home.pinned || home.machine === me) return true;
      if (effect.type === "turn") await setHome(tx, ref, home, { machine: me, pinned: false });
      if (effect.type === "release") await setHome(tx, ref, home, { machine: null, pinned: false });
      return true;
    },

    async requeued(tx, ref, queue) {
      const home = await homeOf(tx, ref);
      if (!home.pinned) await jobs.sendLane(tx, { ref, queue }, home.machine);
      await announce(tx, { type: "due", ref, ...home });
    },

    async finished(tx, { ref, effect }) {
      // Tests that ran on a machine other than the item's own leave a package cache there.
      if (effect.type === "run" && (await homeOf(tx, ref)).machine !== me) await leaveBehind(tx, ref, me);
      await announce(tx, { type: "changed", ref, by: me });
    },
  };
}
