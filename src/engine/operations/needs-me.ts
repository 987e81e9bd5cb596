import { accountOf } from "../../reading/authors.js";
import type { Item } from "../views.js";
import type { Caller } from "./caller.js";

/** Tells whether an item waits for this caller. Undefined for the token, which is asked whatever anybody is. */
export async function needsCaller(caller: Caller): Promise<((item: Item) => boolean) | undefined> {
  const { account } = caller;
  if (!account) return undefined;
  const own = accountOf(account.forge, account.login);
  const isAuthorized = await caller.isAuthorized();
  return ({ asks }) => asks !== null && isAuthorized && (asks.approvers?.includes(own) ?? true);
}
