import { readdir, stat } from "node:fs/promises";
import { ItemAccess } from "../engine/effects/context.js";
import type { Engine } from "../engine/engine.js";
import { messageOf } from "../errors.js";
import { MB } from "../workspace/caps/caps.js";
import { itemOfFolder, itemPaths, itemsPath } from "../workspace/layout.js";
import { SetupResults } from "../workspace/setup/results.js";

const HOUR_MS = 60 * 60 * 1000;
const IDLE_MS = 24 * HOUR_MS;

/** Now and every hour, frees the disk that idle checkouts and old set-ups take. The function that it returns stops that. */
export function keepHouse(home: string, engine: Engine, cacheMb: () => number): () => Promise<void> {
  const { store, log } = engine.ports;
  let isStopped = false;

  async function giveUpIfIdle(ref: string): Promise<void> {
    const { checkout, checkoutState } = itemPaths(home, ref);
    const isIdle = async () => {
      const found = await Promise.all([stat(checkoutState), stat(checkout)]).catch(() => null);
      return found !== null && Date.now() - found[0].mtimeMs >= IDLE_MS && !engine.isAtWork(ref);
    };
    const state = (await isIdle()) && (await store.state(ref));
    if (state && (await new ItemAccess(engine.ports, state).workspace.giveUpCheckout(isIdle)))
      log("info", "checkout.given_up", { ref });
  }

  async function sweep(): Promise<void> {
    const failed = (error: unknown) => log("error", "housekeeping.failed", { error: messageOf(error) });
    for (const folder of await readdir(itemsPath(home)).catch(() => [])) {
      if (isStopped) return;
      await giveUpIfIdle(itemOfFolder(folder)).catch(failed);
    }
    await new SetupResults(home).trim(cacheMb() * MB).catch(failed);
  }

  let sweeping = sweep();
  const timer = setInterval(() => {
    sweeping = sweeping.then(sweep);
  }, HOUR_MS).unref();
  return () => {
    isStopped = true;
    clearInterval(timer);
    return sweeping;
  };
}
