import type { RepoConfig } from "./facts.js";
import type { ItemState } from "./state/item.js";

export const DEFAULT_BRANCH = "the-loop/issue-{number}";
const LONGEST_SLUG = 40;

/** The first words of a title in lower-case ASCII, since scripts and image tags are made of branch names. */
function slugOf(title: string): string {
  const plain = title
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
  const whole = (plain.match(/[a-z\d]+/g) ?? []).join("-");
  const end = whole.length > LONGEST_SLUG ? whole.lastIndexOf("-", LONGEST_SLUG) : -1;
  return whole.slice(0, end > 0 ? end : LONGEST_SLUG) || "ticket";
}

/** The name that an item's branch gets, unless someone else has taken it. A ticket's key stands for its number. */
export function branchName({ stateFile, ticket }: ItemState, { workflow }: RepoConfig): string {
  return (workflow.branch ?? DEFAULT_BRANCH)
    .replaceAll("issue-{number}", stateFile.workItem)
    .replaceAll("{number}", stateFile.workItem.replace(/^issue-/, ""))
    .replaceAll("{slug}", slugOf(ticket?.title ?? ""));
}
