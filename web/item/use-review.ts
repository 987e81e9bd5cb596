import { useState } from "react";
import type { ItemDetail } from "../../src/engine/views.js";
import { useDraft } from "../data/drafts.js";

export interface LineComment {
  path: string;
  /** `old` is a removed line. */
  side: "old" | "new";
  line: number;
  code: string;
  text: string;
}

/** Where a work item stands. Whatever a person does on its page is meant for one of these. */
interface Position {
  request: string | null;
  node: string | null;
}

const EMPTY = {
  text: "",
  criteria: "",
  lines: [] as LineComment[],
  /** The phases that the person has ticked or unticked here. */
  ticks: {} as Record<string, boolean>,
  dialog: null as "skip" | "force" | null,
  /** Where the item stood when this draft was begun. */
  begunAt: null as Position | null,
};
type Draft = typeof EMPTY;

const hasContent = ({ text, criteria, lines, ticks, dialog }: Draft) =>
  Boolean(text || criteria || lines.length || Object.keys(ticks).length || dialog);

/**
 * What a person is preparing on a work item, and whether the item has moved on under it.
 *
 * They have `seen` the position at which they began their draft or, with no draft, the last request that the page put
 * to them. While the item stands elsewhere it has `moved`, and nothing can be sent until they `catchUp`. Every write
 * names the position, so the daemon refuses one from a page that has not yet heard of the move.
 */
export function useReview(item: ItemDetail) {
  const now: Position = { request: item.request, node: item.currentNode };
  const [draft, store] = useDraft(item.ref, EMPTY);
  const [asked, setAsked] = useState<Position | null>(null);
  const [answered, setAnswered] = useState<string | null>(null);
  if (!asked && now.request && now.request !== answered) setAsked(now);

  const seen = (hasContent(draft) && draft.begunAt) || (now.request && asked) || now;
  return {
    draft,
    seen,
    moved: seen.request !== now.request || seen.node !== now.node,
    edit: (change: Partial<Draft>) => store({ ...change, begunAt: seen }),
    catchUp() {
      store({ begunAt: now });
      setAsked(null);
    },
    /** The person's own action went through, so what follows is no surprise. `used` is emptied; by default, all. */
    sent(used: Partial<Draft> | null = null) {
      store(used);
      setAnswered(now.request);
      setAsked(null);
    },
  };
}

export type Review = ReturnType<typeof useReview>;
