import { type Dispatcher, dispatchLocally } from "../../engine/dispatcher.js";
import { type Engine, QUEUES } from "../../engine/engine.js";
import { LoopError, messageOf } from "../../errors.js";
import { refOf } from "../../process/ref.js";
import type { Backing, BackingOptions } from "../backing.js";
import { carryCommits } from "./commits.js";
import { takeJobs } from "./dispatcher.js";
import { homeOf } from "./homes.js";
import { leftoversOf } from "./leftovers.js";
import { machineOf } from "./machine.js";
import { openPostgres } from "./open.js";
import { createPeers } from "./peers.js";
import { sharePolling } from "./polling.js";
import { Session } from "./session.js";
import { singleFlight } from "./single-flight.js";
import { shareStore } from "./store.js";
import { shareTranscripts } from "./transcripts.js";
import { words } from "./words.js";
import { shareWorkspaces } from "./workspace.js";

/** Makes this home one of the machines that share the PostgreSQL whose URL is in `variable`. */
export async function joinCluster(variable: string, options: BackingOptions): Promise<Backing> {
  const { home, env, daemon, log, agents, workspace } = options;
  const postgres = await openPostgres({ variable, env, daemon, log });
  const { db } = postgres;
  const machine = machineOf(home);
  const session = new Session(postgres, machine, daemon, log);
  await session.open().catch(async (error) => {
    await postgres.close();
    throw new LoopError("refused", words.unusable(postgres.name, variable, messageOf(error)));
  });

  const commits = carryCommits(db, machine, home, env);
  const leftovers = leftoversOf(db, machine, async (item) => {
    await agents.release(item);
    await workspace({
      item,
      repo: refOf(item).repo,
      remote: () => Promise.reject(new Error("not fetching")),
    }).release();
  });
  const store = shareStore(postgres, createPeers(postgres.jobs, session), commits, leftovers);

  async function dispatch(engine: Engine): Promise<Dispatcher> {
    // Inputs, pinned items and a command's own item are served with no job.
    const local = await dispatchLocally(engine, false);
    const shared = daemon ? takeJobs(engine, postgres, session, options.slots) : null;
    const carried = new Set<string>();

    function wake(ref: string): void {
      if (daemon) local.carry(ref);
      for (const queue of QUEUES) engine.emit("due", ref, queue);
    }

    const catchUp = singleFlight("catching up", log, async () => {
      engine.emit("changed", null);
      for (const ref of daemon ? await store.unfinished() : carried) {
        const at = await homeOf(db, ref);
        if (!daemon || (at.pinned && at.machine === machine)) wake(ref);
      }
    });
    const tidy = singleFlight("tidying up", log, async () => {
      await engine.recheck();
      await leftovers.sweep((ref) => engine.isAtWork(ref));
    });

    let hadOthers = session.others.length > 0;
    session.on("connected", catchUp.run).on("tick", () => {
      void tidy.run();
      // Once the last daemon has gone, a command does its item's work itself.
      if (!daemon && hadOthers && session.others.length === 0) void catchUp.run();
      hadOthers = session.others.length > 0;
    });
    session.on("message", (message) => {
      if (message.type === "changed" && message.by !== machine) engine.emit("changed", message.ref);
      if (message.type === "recheck") engine.recheck(message.ref).catch(tidy.run);
      if (message.type === "left" && message.machine === machine) void tidy.run();
      if (message.type === "due" && message.pinned && message.machine === machine) wake(message.ref);
    });
    await catchUp.run();

    return {
      carry(ref) {
        if (daemon) return;
        carried.add(ref);
        local.carry(ref);
      },
      close: async () => void (await Promise.all([shared?.close(), local.close(), catchUp.stop(), tidy.stop()])),
    };
  }

  return {
    db,
    machine,
    ports: {
      store,
      workspace: shareWorkspaces(workspace, commits, store),
      agents: shareTranscripts(agents, db, machine, log),
    },
    serve: async (engine) => ({
      dispatcher: await dispatch(engine),
      intake: sharePolling(engine, db, session, options.pollMs),
    }),
    close: () => session.close().finally(postgres.close),
  };
}
