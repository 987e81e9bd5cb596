import type { LoopNode } from "./loop.js";

/** Who must approve at a gate that has `by` or `approvals`. An account is `kind:login`, in lower case. */

export interface Approvers {
  /** One of each group must approve, and nobody else's approval counts. `name` is as the loop or CODEOWNERS has it. */
  groups: { name: string; accounts: string[] }[];
  /** Each list is one person's accounts. */
  samePerson: string[][];
}

export const CODE_OWNERS = "codeowners";

export const hasQuorum = ({ by, approvals = 1 }: LoopNode): boolean => by !== undefined || approvals > 1;

export const mayApprove = ({ groups }: Approvers, account: string | undefined): account is string =>
  groups.some(({ accounts }) => accounts.includes(account ?? ""));

/** Accounts on two systems may be one person's, so those that are not listed as someone's count on one system only. */
function countPeople({ samePerson }: Approvers, accounts: string[]): number {
  const listed = samePerson.filter((own) => own.some((account) => accounts.includes(account)));
  const others = [...new Set(accounts)].filter((account) => !listed.flat().includes(account));
  const kinds = others.map((account) => account.split(":")[0]);
  return listed.length + Math.max(0, ...kinds.map((kind) => kinds.filter((other) => other === kind).length));
}

/** What is still needed once these accounts have approved. Null if nothing is. */
export function stillNeeded(node: LoopNode, approvers: Approvers, approved: string[]) {
  const counted = approved.filter((account) => mayApprove(approvers, account));
  const groups = approvers.groups.filter(({ accounts }) => !accounts.some((account) => counted.includes(account)));
  const count = Math.max(0, (node.approvals ?? 1) - countPeople(approvers, counted));
  return count > 0 || groups.length > 0 ? { count, groups } : null;
}

export const everyApprover = ({ groups }: Approvers): string[] => [
  ...new Set(groups.flatMap(({ accounts }) => accounts)),
];

export const approvedSoFar = ({ request }: { request: { approvedBy?: { account: string }[] } | null }): string[] =>
  request?.approvedBy?.map(({ account }) => account) ?? [];
