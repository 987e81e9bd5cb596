import type { Store } from "./ports/store.js";

/**
 * Whether a reply came after a request is decided by their times. An item whose tracker and code host are two services
 * is kept on the tracker's clock, so each poll records how far its service is ahead of us.
 */

export const clockCursor = (source: string): string => `${source} clock`;

export const aheadOfUs = async (store: Pick<Store, "cursor">, source: string): Promise<number> =>
  Number((await store.cursor(clockCursor(source)))?.aheadMs ?? 0);

export type ToTrackersClock = (at: string) => string;

/** Gives the function that turns a time of the code host's into the tracker's. It is right to about a second. */
export async function trackersClock(
  store: Pick<Store, "cursor">,
  tracker: string,
  codeHost: string,
): Promise<ToTrackersClock> {
  if (tracker === codeHost) return (at) => at;
  const shift = (await aheadOfUs(store, tracker)) - (await aheadOfUs(store, codeHost));
  return (at) => {
    const time = Date.parse(at);
    // A time in whole seconds may be as late as the end of its second.
    return new Date(time + shift + (time % 1000 === 0 ? 999 : 0)).toISOString();
  };
}
