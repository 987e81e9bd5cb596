import { useMemo, useSyncExternalStore } from "react";
import { store } from "./store.js";

const PREFIX = "the-loop:draft:";
const changed = store(null);

/** What a person has typed and not yet sent. It outlasts a visit to another page and a reload, but not the tab. */
export function useDraft<T extends object>(name: string, empty: T) {
  const key = PREFIX + name;
  const text = useSyncExternalStore(changed.subscribe, () => sessionStorage.getItem(key));
  const draft: T = useMemo(() => ({ ...empty, ...JSON.parse(text ?? "{}") }), [text, empty]);

  /** Null throws it away. */
  function update(change: Partial<T> | null) {
    if (change)
      sessionStorage.setItem(key, JSON.stringify({ ...JSON.parse(sessionStorage.getItem(key) ?? "{}"), ...change }));
    else sessionStorage.removeItem(key);
    changed.set(null);
  }
  return [draft, update] as const;
}

export function clearDrafts() {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(PREFIX)) sessionStorage.removeItem(key);
}
