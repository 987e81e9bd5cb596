import type { TestedCommit } from "../state/tests.js";
import type { Declaration, StateFile } from "../state-file.js";
import { listed } from "./cautions.js";

const either = (names: string[]) => names.join(" or ");

const REFUSED = {
  protected: "it is a protected path, which only a person may change",
  submodule: "changes to submodules are not supported",
  lfs: "changes to Git LFS files are not supported",
  large: "it is too large to push (the operator's limits.fileMb). Delete it, make it smaller, or add it to .gitignore",
  installed: "it holds installed packages or build output. Delete it, or add it to .gitignore",
  secret: "it holds a key, token or password that the-loop knows. Make the change again without that value",
};

/** What gates say of the work. A finding about a file ends with its place, which `check` annotates. */
export const findings = {
  loopUnknown: (loop: string, recompute: boolean) =>
    `${recompute ? "nothing can be judged afresh" : "warning: this is only what the record says"}, since ${loop} is not a shipped loop. Give its folder with --loops`,
  missing: (names: string[], at: string) => `${either(names)} is missing (${at})`,
  onlyOne: (names: string[], at: string) => `keep only one of ${names.join(" and ")} (${at})`,
  optional: (names: string[]) => `${either(names)} is optional, and was not written`,
  authorSkipped: (names: string[]) => `${either(names)} is not needed: the node that writes it was skipped`,
  frontMatter: (error: string, at: string) => `the front matter cannot be read: ${error} (${at})`,
  notLocked: (status: string | null, at: string) =>
    `not locked: the front matter needs "status: approved", and ${status ? `says "${status}"` : "has no status"} (${at})`,
  noSection: (name: string, at: string) => `the section "${name}" is missing (${at})`,
  emptySection: (name: string, at: string) => `the section "${name}" is empty (${at})`,
  notAdded: (name: string, at: string) => `this visit added nothing to "${name}"; earlier text does not count (${at})`,
  unticked: (text: string, at: string) => `a box is not ticked: ${text} (${at})`,
  droppedTerm: (term: string, at: string) => `the requirements speak of a "${term}", and this file does not (${at})`,

  testsFailed: ({ command, verdict, failing, failingOnBase }: TestedCommit) => [
    `the tests fail: \`${command}\`${verdict === "unclear" ? ". They also fail on the base, so leave unrelated failures alone" : ""}`,
    ...(failing.length > 0 ? [`its report shows these failing: ${listed(failing)}`] : []),
    ...(failingOnBase.length > 0 ? [`these fail on the base too, so leave them alone: ${listed(failingOnBase)}`] : []),
  ],
  checkFailed: (command: string) => `the repository's check fails: \`${command}\``,
  commandFailed: (command: string) => `this command fails: \`${command}\``,
  commandNotRun: (command: string) => `the-loop has yet to run \`${command}\``,
  noTestCommand: "no tests ran: no test command is configured",
  testsNotRun: "the tests have not run yet: the-loop runs them when the node is claimed",
  testsWaived: "tests failing, also on the base",
  refused: (path: string, why: keyof typeof REFUSED) => `the change to ${path} was left out: ${REFUSED[why]}`,
  unresolved: (path: string) => `conflict markers remain in ${path}`,

  innerLoops: (pulls: number[], mark = "#") =>
    `waiting for the inner loop of pull request ${pulls.map((n) => mark + n).join(", ")}`,
  awaitsApproval: "waiting for a person's approval",
  awaitsReview: "waiting for a person to say that it is done, or what else is needed",
  awaitsSelection: "waiting for a person to choose the phases",
  awaitsGoal: "waiting for a goal and success criteria",

  skipped: ({ by, via, token, reason }: Declaration) =>
    `skipped by declaration of ${by} (via ${via}, token ${token})${reason ? `: ${reason}` : ""}`,
  untouched: (globs: string[]) => `the change does not touch ${either(globs)}`,
  notOptedIn: "an opt-in node that nobody selected",
  forced: (force: StateFile["forced"][number] | undefined) =>
    force ? `forced past by ${force.by}: ${force.reason}` : "forced past",
  inertSkip: ({ by }: Declaration) => `warning: a skip declared by ${by} is ignored, since this node cannot be skipped`,
  notRun: "not run: the record shows no verdict for this node",
};
