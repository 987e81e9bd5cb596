import type { Graph, ItemDetail } from "../../src/engine/views.js";
import { type Act, useAction } from "../data/use-action.js";
import type { Review } from "../item/use-review.js";

export interface ActProps {
  item: ItemDetail;
  graph: Graph | undefined;
  review: Review;
}

export const PANEL_ID = "action-panel";

/** An action that uses up the draft. Its button then goes away, so the focus is handed to the panel around it. */
export function useAnswer(review: Review) {
  const { run, busy, error } = useAction();
  async function send(act: Act) {
    await run(async (operations, keyed) => {
      await act(operations, keyed);
      review.sent();
      document.getElementById(PANEL_ID)?.focus({ preventScroll: true });
    });
  }
  return { send, error, blocked: busy || review.moved };
}
