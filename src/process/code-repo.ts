import { kindIn } from "../source-kinds.js";
import { refOf } from "./ref.js";
import type { ItemState } from "./state/item.js";
import { isApart, type Thread } from "./thread.js";

type Item = Pick<ItemState, "ref" | "ticket">;

/** The repository that holds the item's branch and pull request. */
export const codeRepoOf = ({ ref, ticket }: Item): string => ticket?.repo ?? refOf(ref).repo;

/** The kind of service that a thread is on, which is whose logins count there. */
export const kindAt = (item: Item, thread: Thread): string => kindIn(isApart(thread) ? codeRepoOf(item) : item.ref);
