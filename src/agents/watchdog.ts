import { Fault } from "./faults.js";
import { words } from "./words.js";

export interface TurnLimits {
  idleMinutes: number;
  turnMinutes: number;
}

/** A longer delay would overflow the timer, which then fires at once. */
const milliseconds = (minutes: number) => Math.min(minutes * 60_000, 2 ** 31 - 1);

/** Ends the wait for an agent when its turn is stopped, falls silent or overruns. */
export function watchdog({ idleMinutes, turnMinutes }: TurnLimits, signal: AbortSignal, output: () => string) {
  let reject = (_: Fault) => {};
  let over: Fault | undefined;
  const expire = (fault: Fault) => {
    over ??= fault;
    reject(fault);
  };
  let pauses = 0;
  const idle = setTimeout(() => {
    if (pauses === 0) reject(new Fault("silence", words.silence(idleMinutes, output())));
  }, milliseconds(idleMinutes));
  const whole = setTimeout(() => expire(new Fault("overrun", words.overrun(turnMinutes))), milliseconds(turnMinutes));
  const stop = () => expire(new Fault("error", words.stopped));
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  return {
    /** The outcome of one wait at a time, unless its time runs out first. */
    guard: <T>(work: Promise<T>) =>
      new Promise<T>((resolve, rejectThis) => {
        reject = rejectThis;
        work.then(resolve, reject);
        idle.refresh();
        if (over) reject(over);
      }),
    isOver: () => over !== undefined,
    active: () => void idle.refresh(),
    /** An agent that waits for a person is not silent. */
    pauseFor<T>(wait: Promise<T>): Promise<T> {
      pauses++;
      return wait.finally(() => {
        pauses--;
        idle.refresh();
      });
    },
    end() {
      clearTimeout(idle);
      clearTimeout(whole);
      signal.removeEventListener("abort", stop);
    },
  };
}
