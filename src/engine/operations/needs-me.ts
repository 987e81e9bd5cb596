import { accountOf } from "../../reading/authors.js";
import type { Item } from "../views.js";
import { isAuthorizedCaller, type OperationDeps } from "./deps.js";

/** Tells whether an item waits for this caller. Undefined for the token, which is asked whatever anybody is. */
export async function needsCaller(deps: OperationDeps): Promise<((item: Item) => boolean) | undefined> {
  const { account } = deps.caller;
  if (!account) return undefined;
  const own = accountOf(account.forge, account.login);
  const isAuthorized = await isAuthorizedCaller(deps);
  return ({ asks }) => asks !== null && isAuthorized && (asks.approvers?.includes(own) ?? true);
}
