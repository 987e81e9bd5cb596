import type { LoopNode } from "../loop.js";
import { type Approvers, approvedSoFar, CODE_OWNERS, everyApprover, stillNeeded } from "../quorum.js";
import type { Gate } from "../state/gate.js";
import { person } from "./markdown.js";

const MOST_NAMED = 12;

const loginOf = (account: string) => account.slice(account.indexOf(":") + 1);

function names(accounts: string[], joint: string): string {
  const logins = [...new Set(accounts.map(loginOf))];
  const more = logins.length > MOST_NAMED ? [`${logins.length - MOST_NAMED} more`] : [];
  const all = [...logins.slice(0, MOST_NAMED), ...more];
  return [all.slice(0, -1).join(", "), all.at(-1)].filter(Boolean).join(` ${joint} `);
}

const approvals = (count: number) => (count === 1 ? "1 approval" : `${count} approvals`);

/** What an open gate still needs, as plain text such as "1 approval, from bob or carol". Null if nothing. */
export function neededAt(node: LoopNode, gate: Gate): string | null {
  const { approvers } = gate;
  const approved = approvedSoFar(gate);
  const needed = approvers && stillNeeded(node, approvers, approved);
  if (!needed) return null;
  const isOneGroup = approvers.groups.length === 1;
  const others = everyApprover(approvers).filter((account) => !approved.includes(account));
  const ofEach = isOneGroup ? [] : needed.groups.map(({ accounts }) => `one from ${names(accounts, "or")}`);
  const inAll = needed.count > ofEach.length || (needed.count > 1 && !isOneGroup);
  const total = inAll
    ? [`${approvals(needed.count)}, from ${names(others, needed.count === others.length ? "and" : "or")}`]
    : [];
  return [...total, ...ofEach].join("; ").replace(/^one from/, "an approval from");
}

export const quorumWords = {
  needs: (needed: string) => `**Needed:** ${person(needed)}.`,
  counted: (approved: string[], needed: string) =>
    `Approved by ${person(names(approved, "and"))}. **Still needed:** ${person(needed)}.`,
  notCounted: (by: string, needed: string) =>
    `The approval of ${person(by)} does not count at this gate. **Still needed:** ${person(needed)}.`,
  approvedBy: (approved: string[]) => approved.map((account) => `@${loginOf(account)}`).join(" and "),
  tooFew: (node: LoopNode) => `Too few people can answer ${node.id}.`,
  whyTooFew: (node: LoopNode, approvers: Approvers): string[] => [
    ...approvers.groups.flatMap(({ name, accounts }) =>
      accounts.length === 0 ? `Nobody in ${name} is in routing.authorizedUsers.` : [],
    ),
    `It needs ${approvals(node.approvals ?? 1)}, and these can give one: ${names(everyApprover(approvers), "and") || "nobody"}.`,
  ],
  met: (approved: string[]) => `Approved by ${person(names(approved, "and"))}. That is all that this gate needs.`,
  beforeMerging: ({ approvals: count = 1, by }: LoopNode) =>
    `**It needs ${approvals(count)}${by ? ` from ${by === CODE_OWNERS ? "its code owners" : person(by.join(", "))}` : ""} before it is merged.** The request says whose are missing.`,
  notReached: (node: LoopNode) => `the approvals at ${node.id}`,
  mergedUnapproved: (by: string | null, needed: string) =>
    `**Merged without approval**, by ${person(by ?? "someone")}. It still needed ${person(needed)}.`,
  noCodeOwners: (paths: string[]) =>
    `The gate asks for the code's owners, and the base has none of ${paths.join(", ")}. Add one to the base.`,
};
