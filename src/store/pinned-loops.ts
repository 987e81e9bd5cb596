import { createHash } from "node:crypto";
import type { Loop } from "../process/loop.js";
import type { Database } from "./schema.js";

/** Each item walks its loop as it was at arming. The store keeps every such loop once, under the hash of its content. */

const byHash = new Map<string, Loop>();
const hashes = new WeakMap<Loop, string>();

export function hashOf(loop: Loop): string {
  const hash = hashes.get(loop) ?? createHash("sha256").update(JSON.stringify(loop)).digest("hex");
  hashes.set(loop, hash);
  return hash;
}

export async function pin(tx: Database, loop: Loop): Promise<void> {
  const hash = hashOf(loop);
  if (await tx.selectFrom("loops").select("hash").where("hash", "=", hash).executeTakeFirst()) return;
  await tx
    .insertInto("loops")
    .values({ hash, body: JSON.stringify(loop) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function pinned(tx: Database, hash: string): Promise<Loop> {
  const known = byHash.get(hash);
  if (known) return known;
  const { body } = await tx.selectFrom("loops").select("body").where("hash", "=", hash).executeTakeFirstOrThrow();
  const loop: Loop = JSON.parse(body);
  byHash.set(hash, loop);
  hashes.set(loop, hash);
  return loop;
}
