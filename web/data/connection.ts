import { QueryClient } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { Operations } from "../../src/engine/ports/operations.js";
import { createClient, type Fetch } from "../../src/server/client.js";
import { words } from "../words.js";
import { loseAccess } from "./access.js";
import { type Store, store } from "./store.js";

const GATHER_MS = 200;
const PING_MS = 3000;
const PING_TIMEOUT_MS = 5000;
const READ_TIMEOUT_MS = 60_000;

export interface Connection {
  operations: Operations;
  queries: QueryClient;
  online: Store<boolean>;
  /** Reads again what may have changed with this work item or, with none named, with any. */
  refresh(ref?: string): Promise<void>;
}

export const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = use(ConnectionContext);
  if (!connection) throw new Error("The page is not signed in.");
  return connection;
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A burst of calls is one round of reads, and a round ends before the next begins. */
function refresher(queries: QueryClient): Connection["refresh"] {
  const refs = new Set<string | undefined>();
  let last = Promise.resolve();
  let next: Promise<void> | null = null;

  async function round() {
    await sleep(GATHER_MS);
    const changed = new Set(refs);
    refs.clear();
    next = null;
    const filter: Parameters<QueryClient["cancelQueries"]>[0] = {
      predicate: ({ queryKey: [scope, ref] }) =>
        scope === "overview" || (scope === "item" && (changed.has(undefined) || changed.has(String(ref)))),
    };
    // A read that is under way may have begun before the change.
    await queries.cancelQueries(filter);
    await queries.invalidateQueries(filter);
  }

  return (ref) => {
    refs.add(ref);
    next ??= last = last.then(round);
    return next;
  };
}

/** Keeps the page in step with the daemon until `signal` aborts, across any number of dropped connections. */
export function connect(token: string, signal: AbortSignal): Connection {
  const queries = new QueryClient({ defaultOptions: { queries: { retry: false, networkMode: "always" } } });
  const refresh = refresher(queries);
  const online = store(true);
  let accepted = false;

  function setOnline(now: boolean) {
    if (now === online.get()) return;
    online.set(now);
    if (now) void queries.invalidateQueries();
  }

  const watched: Fetch = async (url, init) => {
    const timeout = init.method === "GET" ? AbortSignal.timeout(READ_TIMEOUT_MS) : undefined;
    const response = await fetch(url, { ...init, signal: init.signal ?? timeout }).catch(() => null);
    if (!response) throw new Error(words.noAnswer);
    if (response.status === 401 && !signal.aborted) loseAccess(token, accepted);
    accepted ||= response.ok;
    // The client reopens a dropped stream without a word, so this is where that shows.
    if (response.ok && url.endsWith("/stream")) void refresh();
    return response;
  };
  const operations = createClient({ url: location.origin, token, fetch: watched });

  // A daemon that is suspended, or a network that drops packets, leaves the stream open and silent.
  async function ping() {
    for (; !signal.aborted; await sleep(PING_MS)) {
      if (document.hidden) continue;
      const response = await fetch("/health", { signal: AbortSignal.timeout(PING_TIMEOUT_MS) }).catch(() => null);
      setOnline(response?.ok ?? false);
    }
  }

  // A browser allows six connections to one site, so a tab out of sight gives up its stream.
  let stream = new AbortController();
  async function follow() {
    stream.abort();
    stream = new AbortController();
    if (document.hidden) return;
    try {
      for await (const { ref } of operations.follow({}, AbortSignal.any([signal, stream.signal]))) void refresh(ref);
    } catch {
      setTimeout(follow, PING_MS);
    }
  }

  document.addEventListener("visibilitychange", follow, { signal });
  void follow();
  void ping();
  return { operations, queries, online, refresh };
}
