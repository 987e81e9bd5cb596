import { type UseQueryOptions, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { Operations } from "../../src/engine/ports/operations.js";
import type { Viewer } from "../../src/engine/views.js";
import { useConnection } from "./connection.js";

/** Not every change has an event. */
export const POLL_MS = 10_000;

/**
 * A key's first part says when it is read again: `overview` after any event, `item` after an event of the work item
 * named next, `slow` only by the clock, and `fixed` never, since the rest of its key names exactly what it holds.
 */
export type Key = [scope: "overview" | "item" | "slow" | "fixed", ...rest: unknown[]];

export function useRead<T>(
  key: Key,
  read: (operations: Operations) => Promise<T>,
  options: Partial<UseQueryOptions<T>> = {},
): UseQueryResult<T> {
  const { operations } = useConnection();
  const timing = key[0] === "fixed" ? { staleTime: Number.POSITIVE_INFINITY } : { refetchInterval: POLL_MS };
  return useQuery({ queryKey: key, queryFn: () => read(operations), ...timing, ...options });
}

export const ViewerContext = createContext<Viewer | null>(null);

export function useViewer(): Viewer {
  const viewer = use(ViewerContext);
  if (!viewer) throw new Error("The page is not signed in.");
  return viewer;
}
