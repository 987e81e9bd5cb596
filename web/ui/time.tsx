import { store, useStore } from "../data/store.js";
import { relative } from "../format.js";

const now = store(Date.now());
setInterval(() => now.set(Date.now()), 10_000);

/** `ahead` is for a time that is still to come, however near it is. */
export const Time = ({ at, ahead = false }: { at: string; ahead?: boolean }) => (
  <time dateTime={at} title={new Date(at).toLocaleString()}>
    {relative(at, useStore(now), ahead)}
  </time>
);
