import { createHash } from "node:crypto";
import type { TestRun } from "../../process/evidence/facts.js";
import { SharedWork } from "../../shared-work.js";
import type { Store } from "../ports/store.js";
import type { EffectContext } from "./context.js";

const underWay = new WeakMap<Store, SharedWork>();

/** The tests' result on the item's base, which the repository's items share. `run` works it out if none of them has. */
export async function baseResult(context: EffectContext, run: () => Promise<TestRun>): Promise<TestRun> {
  const { ports, repo, branchInfo, signal } = context;
  const { setup, test, report = null } = branchInfo.config.commands;
  const how = [repo, branchInfo.baseCommit, setup, test, report, branchInfo.byHand];
  const key = createHash("sha256").update(JSON.stringify(how)).digest("hex");
  const work = underWay.get(ports.store) ?? new SharedWork();
  underWay.set(ports.store, work);
  return work.run(key, signal, async () => {
    const known = await ports.store.baseResult(key);
    if (known) return known;
    const found = await run();
    // A set-up that fails says more of the network than of the commit.
    if (found.command === test) await ports.store.keepBaseResult(key, { ...found, output: "" });
    return found;
  });
}
