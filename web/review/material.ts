import { notifyManager } from "@tanstack/react-query";
import { useCallback, useSyncExternalStore } from "react";
import type { ItemDetail } from "../../src/engine/views.js";
import { useConnection } from "../data/connection.js";
import { type Key, useRead } from "../data/use-read.js";
import type { Review } from "../item/use-review.js";

export interface DiffProps {
  item: ItemDetail;
  review: Review;
  /** A file to bring into view. Each new object is a new wish. */
  wanted: { path: string } | undefined;
}

/** All that a person reviews is read under this key, so a new request or commit is never shown beside old content. */
export const materialKey = ({ ref, request, commit, currentNode, status }: ItemDetail): Key => [
  "fixed",
  ref,
  commit,
  // With no request open, files that are kept off the branch change with no new commit.
  request ?? `${currentNode} ${status}`,
];

export const useArtifacts = (item: ItemDetail) =>
  useRead([...materialKey(item), "artifacts"], (operations) =>
    operations.artifacts({ workItem: item.ref, patch: false }),
  );

export const useChanges = (item: ItemDetail, since?: string) =>
  useRead([...materialKey(item), "changes", since], (operations) => operations.changes({ workItem: item.ref, since }));

/** Whether the work under review is on the page. One file that failed to load is enough to say that it is not. */
export function useMaterialState(item: ItemDetail): "loading" | "failed" | "shown" {
  const cache = useConnection().queries.getQueryCache();
  const subscribe = useCallback((notify: () => void) => cache.subscribe(notifyManager.batchCalls(notify)), [cache]);
  const failed = useSyncExternalStore(subscribe, () =>
    cache.findAll({ queryKey: materialKey(item) }).some(({ state }) => state.error && state.data === undefined),
  );
  const loaded = [useArtifacts(item), useChanges(item)].every(({ data }) => data);
  return failed ? "failed" : loaded ? "shown" : "loading";
}
