import { LoopError } from "../../errors.js";
import type { EffectOf } from "../../process/effects.js";
import type { Result } from "../../process/inputs.js";
import { CODE_OWNERS } from "../../process/quorum.js";
import { refOf } from "../../process/ref.js";
import { quorumWords } from "../../process/words/quorum.js";
import { accountsAmong } from "../../reading/authors.js";
import { ownersOf } from "../../reading/code-owners.js";
import { kindIn } from "../../source-kinds.js";
import { withMembers } from "../teams.js";
import { fetchBase } from "./base-branch.js";
import type { EffectContext } from "./context.js";

/** Works out who may approve at a gate, from the forge's teams and the base's CODEOWNERS as they are now. */
export async function readApprovers(context: EffectContext, { by, commit }: EffectOf<"approvers">): Promise<Result> {
  const { ports, state } = context;
  const sources = [...new Set([refOf(state.ref).repo, context.repo])];
  async function accountsIn(entries: string[]): Promise<string[]> {
    const accounts = [];
    for (const source of sources)
      accounts.push(...accountsAmong(await withMembers(ports, source, entries), kindIn(source)));
    return accounts;
  }

  const authorized = await accountsIn(ports.rules.authorizedUsers);
  const samePerson = await Promise.all((ports.rules.samePerson ?? []).map(accountsIn));
  const lists = by === CODE_OWNERS ? await codeOwners(context, commit) : by ? [by] : [];
  const groups = [];
  for (const entries of lists) {
    const named = await accountsIn(entries);
    const theirs = [...named, ...samePerson.filter((own) => own.some((account) => named.includes(account))).flat()];
    groups.push({ name: entries.join(", "), accounts: authorized.filter((account) => theirs.includes(account)) });
  }
  if (groups.length === 0) groups.push({ name: "routing.authorizedUsers", accounts: authorized });
  return { type: "approvers", approvers: { groups, samePerson } };
}

/** From the base, so that a change cannot choose who approves it. An owner who is known only by email matches nobody. */
async function codeOwners(context: EffectContext, commit: string): Promise<string[][]> {
  const { ports, workspace, branchInfo, repo } = context;
  const { paths = [], hasRegex = false } = ports.source(repo).teams?.codeOwners ?? {};
  const base = (await fetchBase(context, branchInfo.base))?.commit ?? branchInfo.baseCommit;
  const files = await workspace.read(base, paths);
  const text = paths.map((path) => files[path]).find((found) => typeof found === "string");
  if (text === undefined) throw new LoopError("refused", quorumWords.noCodeOwners(paths));
  const changed = await context.changedCode((await workspace.mergeBase(base, commit)) ?? branchInfo.baseCommit, commit);
  return ownersOf(text, changed, hasRegex).map((owners) => owners.map((owner) => `${kindIn(repo)}:${owner}`));
}
