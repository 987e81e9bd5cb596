/** Why the walk did not simply go on. Each stands in the item's record, and an escalation's on the ticket too. */

export const whyEscalated = {
  ownFault: "the-loop itself failed while reading something that happened here.",
  overLimit: "The agent went over a limit.",
  noBalance: "The agent cannot go on.",
  cannotStart: "The agent cannot start.",
  outage: "The model could not be reached for an hour.",
  turnsFailed: (times: number) => `The agent's turn failed ${times} times in a row.`,
  sameFindings: "The same findings came back, and no file had changed.",
  blocked: (times: number) => `The work failed its checks ${times} times.`,
  neverSettles: (times: number) =>
    `This step has run again ${times} times, because other steps keep changing the paths that it covers.`,
  failedInARow: (times: number) => `The work failed here ${times} times in a row.`,
  checksStillFail: (fixes: number) => `The pull request's checks still fail after ${fixes} fixes in a row.`,
  blockersRemain: (rounds: number) =>
    `Blockers are still open after ${rounds === 1 ? "the review" : `${rounds} rounds of review`}. Resuming goes on with the work. If a finding is wrong, say why as you resume, and its reviewer will look again.`,
};

export const whyHeld = {
  paused: (by: string) => `Paused by ${by}.`,
  stopped: (by: string) => `Stopped by ${by}.`,
  cleanedUp: (by: string) => `Cleaned up by ${by}.`,
  pullClosed: "Its pull request was closed.",
};

export const whySentBack = {
  reopened: (cause: string) => `reopened by a ${cause}`,
  changedWhileAnswering: "the agent changed files while answering",
  branchConflicts: "someone else's commits conflict with ours",
  baseConflicts: "the base conflicts with our commits",
  rewritten: "someone rewrote the branch, and our later changes conflict with that",
  pushRefused: "the push was refused",
};
