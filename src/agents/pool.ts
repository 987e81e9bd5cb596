import { EventEmitter, once } from "node:events";

interface Endable {
  end(): Promise<void>;
}

/** A place for one process. Whoever holds it gives it back with `keep` or `drop`. */
export interface PoolEntry<T> {
  item: string;
  agent?: T | undefined;
}

/** Keeps at most `size` processes alive. Turns get one in the order they asked; the longest idle is ended to make room. */
export function createPool<T extends Endable>(size: number) {
  const taken = new Set<PoolEntry<T>>();
  const idle = new Map<string, PoolEntry<T>>();
  const ending = new Map<PoolEntry<T>, Promise<void>>();
  const queue: PoolEntry<T>[] = [];
  const changes = new EventEmitter().setMaxListeners(0);

  function drop(entry: PoolEntry<T>): Promise<void> {
    if (idle.get(entry.item) === entry) idle.delete(entry.item);
    const ended = Promise.resolve(entry.agent?.end()).finally(() => {
      ending.delete(entry);
      taken.delete(entry);
      changes.emit("change");
    });
    ending.set(entry, ended);
    return ended;
  }

  /** Ends the idle processes that `chosen` picks, and waits for those of them already ending. */
  async function release(chosen: (entry: PoolEntry<T>) => boolean) {
    const already = [...ending].flatMap(([entry, ended]) => (chosen(entry) ? [ended] : []));
    await Promise.all([...already, ...[...idle.values()].filter(chosen).map(drop)]);
  }

  return {
    drop,
    release,
    /** The entry that was kept for the item, with its process, or else an empty one. */
    async take(item: string, signal: AbortSignal): Promise<PoolEntry<T>> {
      const kept = idle.get(item);
      if (kept && idle.delete(item)) return kept;
      const entry = { item };
      queue.push(entry);
      try {
        while (queue[0] !== entry || taken.size >= size) {
          const [oldest] = idle.values();
          if (queue[0] === entry && oldest) await drop(oldest);
          else await once(changes, "change", { signal });
        }
        taken.add(entry);
        return entry;
      } finally {
        queue.splice(queue.indexOf(entry), 1);
        changes.emit("change");
      }
    },
    keep(entry: PoolEntry<T>) {
      idle.set(entry.item, entry);
      changes.emit("change");
    },
  };
}
