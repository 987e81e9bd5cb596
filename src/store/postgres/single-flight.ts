import type { Ports } from "../../engine/ports/ports.js";
import { messageOf } from "../../errors.js";

/** Runs `work` one call at a time. Any `run`s during a call lead to one more call. A failure is logged, not retried. */
export function singleFlight(name: string, log: Ports["log"], work: () => Promise<unknown>) {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | null = null;
  let stopped = false;

  async function begin() {
    next = null;
    if (!stopped) await work().catch((error) => log("warn", `${name} failed`, { error: messageOf(error) }));
  }

  return {
    run(): Promise<void> {
      next ??= current.then(begin);
      current = next;
      return next;
    },
    async stop(): Promise<void> {
      stopped = true;
      await current;
    },
  };
}
