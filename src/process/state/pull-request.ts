import type { FailedCheck, Pull } from "../facts.js";
import type { Thread } from "../thread.js";

/** An authorized person's review that requests changes to `commit`. */
export interface ChangeRequest {
  id: string;
  thread: Thread;
  author: string;
  commit: string;
  at: string;
}

export interface PullRequestState {
  current: Pull | null;
  /** We have asked for a pull request, and not yet heard which it is. */
  opening: boolean;
  /** Its description, with the title on the first line. */
  briefing: string | null;
  /** The reports of later changes, which that does not cover. */
  changesSince: string[];
  /** The title that we last gave it. */
  title: string | null;
  /** The checks that fail on its head and on the base too. */
  failingOnBase: { head: string; names: string[] };
  /** The agent has been written to there, so people look there for news. */
  isTalkedOn?: boolean;
  failedChecks: { head: string; names: string[]; fixes: number };
  /** Checks that failed while the item was stopped. The forge tells of each only once. */
  missedChecks: { head: string; failed: FailedCheck[] } | null;
  /** What last brought the work back by itself, for the next request to say. */
  reopenedBy: "check" | "conflict" | "tests" | null;
  ignoredReviewers: string[];
  /** Those that were neither taken back nor dismissed. */
  changeRequests: ChangeRequest[];
}

export const newPullRequest = (): PullRequestState => ({
  current: null,
  opening: false,
  briefing: null,
  changesSince: [],
  title: null,
  failingOnBase: { head: "", names: [] },
  failedChecks: { head: "", names: [], fixes: 0 },
  missedChecks: null,
  reopenedBy: null,
  ignoredReviewers: [],
  changeRequests: [],
});

/** The pull request is the item's, with the reviews that stand on it. The rest was the earlier walk's. */
export const pullRequestForNewWalk = ({ current, opening, changeRequests }: PullRequestState): PullRequestState => ({
  ...newPullRequest(),
  current,
  opening,
  changeRequests,
});
