import { pullsOf } from "../../source-kinds.js";
import type { Pull } from "../facts.js";
import { refOf, ticketKey } from "../ref.js";
import type { ItemState } from "../state/item.js";

// Each of these must lead to the same place from the ticket and from the pull request.

export const pullMark = (ref: string): string => (pullsOf(ref) === "apart" ? "!" : "#");

export const pullLink = (ref: string, { number, url }: Pick<Pull, "number" | "url">): string =>
  pullsOf(ref) === "elsewhere" ? `[#${number}](${url})` : pullMark(ref) + number;

export function ticketLink({ ref, ticket }: ItemState): string {
  const key = ticketKey(ref);
  if (!key) return `#${refOf(ref).number}`;
  return ticket?.url ? `[${key}](${ticket.url})` : key;
}
