import type { Operations } from "../../engine/ports/operations.js";
import type { ItemDetail } from "../../engine/views.js";

/** No event marks a new transcript entry or a posted comment, so the item is also read at this interval. */
const LOOK_EVERY_MS = 150;

/**
 * Looks at an item until `isOver` says so, or `signal` aborts, and gives it as last seen.
 * Following its events is also what makes a holder that is not the daemon carry the item.
 */
export async function watch(
  operations: Operations,
  workItem: string,
  signal: AbortSignal,
  isOver: (item: ItemDetail) => boolean | Promise<boolean>,
): Promise<ItemDetail> {
  const done = new AbortController();
  let wake = () => {};
  let failure: unknown;
  const following = (async () => {
    for await (const _ of operations.follow({ workItem }, done.signal)) wake();
  })().catch((error) => {
    failure = error;
  });
  try {
    for (;;) {
      const item = await operations.show({ workItem });
      if ((await isOver(item)) || signal.aborted) return item;
      if (failure) throw failure;
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, LOOK_EVERY_MS);
      });
    }
  } finally {
    done.abort();
    await following;
  }
}
