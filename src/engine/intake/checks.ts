import type { FailedCheck } from "../../process/facts.js";
import type { Happening } from "../../process/inputs.js";
import { literalPattern } from "../../reading/characters.js";
import { redact } from "../../reading/inert.js";
import type { ItemAccess } from "../effects/context.js";
import type { Forge } from "../ports/code-host.js";

const isNamed = (name: string, pattern: string) =>
  new RegExp(`^${pattern.split("*").map(literalPattern).join(".*")}$`, "i").test(name);

/** Sorts a head's failed checks into the agent's, those that fail on the base too, and those that the repository ignores. */
export async function sortChecks(
  { ports, branchInfo }: ItemAccess,
  forge: Forge,
  head: string,
  all: FailedCheck[],
): Promise<Happening> {
  const { base, baseCommit, config } = branchInfo;
  let failed = all.filter(({ name }) => !config.workflow.ignoreChecks?.some((pattern) => isNamed(name, pattern)));
  const failingOnBase: string[] = [];
  // The base's latest commit may have no verdict yet.
  for (const ref of [base, baseCommit]) {
    const names = failed.map(({ name }) => name);
    if (names.length > 0) failingOnBase.push(...(await forge.failingOn(ref, names)));
    failed = failed.filter(({ name }) => !failingOnBase.includes(name));
  }
  return {
    type: "checks",
    head,
    failingOnBase,
    failed: failed.map((check) => ({ ...check, log: redact(check.log, ports.secrets) })),
  };
}
