import { createHash } from "node:crypto";
import { itemView } from "../engine/present.js";
import type { Item, ThreadComment } from "../engine/views.js";
import { refOf } from "../process/ref.js";
import { type ItemState, newItem } from "../process/state/item.js";
import type { Database } from "./schema.js";
import { stateIn, storedState } from "./stored.js";

/** Users' text is stored as JSON, which can hold a NUL or half a character where a text column cannot. */
export const packed = (text: string): string => JSON.stringify(text);
export const unpacked = (text: string): string => JSON.parse(text);

/** A source may quote a stranger's text, which PostgreSQL cannot index if it is long or holds a NUL. */
export const sourceKey = (source: string): string =>
  /^[ -~]{0,300}$/.test(source) ? source : createHash("sha256").update(source).digest("hex");

export async function itemColumns(tx: Database, state: ItemState, item: Item) {
  const newestFirst = String(1e13 - Date.parse(item.updatedAt)).padStart(13, "0");
  const atWork = item.status === "working" || item.status === "pending";
  return {
    status: item.status,
    place: item.asks ? `0 ${item.asks.since}` : `${atWork ? 1 : 2} ${newestFirst}`,
    search: `${item.ref} ${item.title.slice(0, 300)}`.toLowerCase().replace(/[\p{Cc}\p{Cs}]/gu, " "),
    view: JSON.stringify(item),
    state: await storedState(tx, state),
  };
}

export async function ensureItem(tx: Database, ref: string, at: string): Promise<void> {
  if (await tx.selectFrom("items").select("ref").where("ref", "=", ref).executeTakeFirst()) return;
  const state = newItem(ref);
  await tx
    .insertInto("items")
    .values({
      ref,
      repo: refOf(ref).repo,
      watches: null,
      steps: 0,
      ...(await itemColumns(tx, state, itemView(state, at))),
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Writes every item again in the current format, which pins its loop and renews what a list shows of it. */
export async function rewriteItems(tx: Database): Promise<void> {
  for (const { ref } of await tx.selectFrom("items").select("ref").execute()) {
    const row = await tx.selectFrom("items").select(["state", "view"]).where("ref", "=", ref).executeTakeFirstOrThrow();
    const state = await stateIn(tx, row.state);
    const columns = await itemColumns(tx, state, itemView(state, JSON.parse(row.view).updatedAt));
    await tx.updateTable("items").set(columns).where("ref", "=", ref).execute();
  }
}

/** A comment that is recorded again was edited by us, and keeps its place in the thread. */
export async function putComment(tx: Database, ref: string, comment: ThreadComment & { key?: string }): Promise<void> {
  const { id, author, body, at, own, key = null } = comment;
  await tx
    .insertInto("comments")
    .values({ ref, repo: refOf(ref).repo, id, author, text: packed(body), own: own ? 1 : 0, key, at })
    .onConflict((conflict) => conflict.columns(["ref", "id"]).doUpdateSet({ text: packed(body) }))
    .execute();
}

export async function putPull(tx: Database, ref: string, repo: string, number: number): Promise<void> {
  await tx
    .insertInto("pulls")
    .values({ repo, number, ref })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
