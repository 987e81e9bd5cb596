import { randomBytes } from "node:crypto";
import { appendFileSync, statfsSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";

const MB = 2 ** 20;
const RESERVE_BYTES = 8 * MB;
/** Room for the transactions of one `stop` or `cleanup`. */
const PORTION_BYTES = 2 * MB;

/** The disk under the home, on which a file holds some room back for when it is full. */
export function diskOf(home: string) {
  const file = join(home, "store.reserve");
  const held = () => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  function free(): number {
    const { bavail, bsize } = statfsSync(home);
    return bavail * bsize;
  }

  return {
    isFull: () => free() <= PORTION_BYTES,
    makeRoom(): void {
      if (free() < PORTION_BYTES / 2 && held() > 0) truncateSync(file, Math.max(0, held() - PORTION_BYTES));
    },
    /** Takes the room back, once there is plenty. */
    refill(): void {
      try {
        const lacking = Math.min(RESERVE_BYTES, Math.floor((free() + held()) / 3)) - held();
        // Random bytes, since a file system may store zeros in no space at all.
        if (lacking >= MB) appendFileSync(file, randomBytes(lacking));
      } catch {
        // The disk filled meanwhile, and the next try may find room.
      }
    },
  };
}
