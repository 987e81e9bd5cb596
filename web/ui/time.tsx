import { store, useStore } from "../data/store.js";
import { relative } from "../format.js";

const tick = store(Date.now());
setInterval(() => tick.set(Date.now()), 10_000);

/** `ahead` is for a time that is still to come, however near it is. */
export function Time({ at, ahead = false }: { at: string; ahead?: boolean }) {
  useStore(tick);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {relative(at, Date.now(), ahead)}
    </time>
  );
}
