import { messageOf } from "../errors.js";

const raise = (key: string) => `To go on, raise limits.${key} in the operator's config.`;

export const words = {
  adoption: "chore: adopt the-loop with a default config",
  recordUpdated: "chore: bring the record up to date",
  saved: (workItem: string) => `chore: keep the changes made in the checkout of ${workItem}`,
  otherBranch: (now: string, ours: string) =>
    `The checkout is on ${now}, and this item's work is on ${ours}. Check that out again.`,
  noBase: (base: string) => `The base branch ${base} has no commit. Commit or push something to it first.`,
  pullNotOpen: (number: number) => `Pull request #${number} is not open. Reopen it first.`,
  pullFromDefault:
    "This pull request comes from the default branch, which the-loop never pushes to. Open it from a branch of its own.",
  forkGone: "The fork that held this pull request's branch is gone, so there is nowhere to push.",
  forkRefused:
    "The branch is in a fork that I may not push to. Its author can allow edits by maintainers on this pull request.",
  forkClosed:
    "The branch is in an organization's fork, which cannot allow edits by maintainers. Give my account write access to that fork, or open the pull request from a personal fork or a branch of this repository.",
  noRepository: (source: string) =>
    `${source} holds no code. Add it to projects in the operator's config, with the repository that its work goes to.`,
  noPullRequests: "The local tracker has no pull requests.",
  loopFileIgnored: (paths: string[]) =>
    `${paths.join(", ")} is not loaded: loops are the operator's, and a repository cannot supply one.`,
  noFindingsKey: 'The `the-loop-result` block has no "findings" list.',
  noVerdict: (reviewer: string, problem: string) =>
    `The ${reviewer} reviewer gave no verdict, though asked twice. ${problem}`,
  setupFailed: (command: string, output: string) =>
    `The set-up command \`${command}\` failed. Mend commands.setup in .the-loop/harness-config.yaml, or give it what it needs with sandbox.passEnv, allowedDomains or registries. Its output ended:\n\n${output.slice(-2000)}`,
  checkoutGone: "the checkout is gone",
  notCaptured: (error: unknown) => `The turn's work could not be committed: ${messageOf(error)}`,
  budget: {
    turns: (limit: number | null) => `This item has used its ${limit} turns. ${raise("turnsPerItem")}`,
    item: (limit: number | null) => `This item has spent its $${limit}. ${raise("usdPerItem")}`,
    day: (limit: number | null) =>
      `Today's $${limit} is spent; the day ends at midnight UTC. ${raise("usdPerDay").replace("go on", "go on sooner")}`,
  },

  repoMoved: (repo: string, to: string) =>
    `${repo} is now ${to}. the-loop follows it for as long as the forge redirects the old name.`,
};
