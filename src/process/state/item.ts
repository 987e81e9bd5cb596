import type { Ticket } from "../facts.js";
import { workItemId } from "../ref.js";
import { emptyStateFile, type StateFile } from "../state-file.js";
import { type AgentState, newAgent } from "./agent.js";
import type { Arming } from "./arming.js";
import { type BranchState, branchForNewWalk, newBranch } from "./branch.js";
import { type Discussion, discussionForNewWalk, newDiscussion } from "./discussion.js";
import { type EffectsInFlight, effectsForNewWalk, newEffects } from "./effects-in-flight.js";
import { type EvidenceState, newEvidence } from "./evidence.js";
import { type Approvals, type Gate, newApprovals } from "./gate.js";
import { newPosition, type Position, positionForNewWalk } from "./position.js";
import { newPosted, type Posted } from "./posted.js";
import { newPullRequest, type PullRequestState, pullRequestForNewWalk } from "./pull-request.js";
import { type ReviewRecord, reviewsForNewWalk } from "./reviews.js";
import { newSpend, type Spend } from "./spend.js";
import { newTests, type TestsState } from "./tests.js";

/** Why the item does not go on until a person resumes it. */
export type Hold = { why: string; since: string } & (
  | { kind: "paused" | "budget" | "stopped" }
  // With `waivesTests`, the escalation said that resuming goes on past tests which fail on the base too.
  | { kind: "escalated"; waivesTests?: boolean }
);

/** All that is known of a work item. Stored copies are brought to this shape by src/store/upgrade. */
export interface ItemState {
  ref: string;
  ticket: Ticket | null;
  life: "unarmed" | "live" | "complete" | "closed";
  hold: Hold | null;
  arming: Arming | null;
  /** What `graph-state.json` holds, the pointer included. */
  stateFile: StateFile;
  position: Position;
  effects: EffectsInFlight;
  branch: BranchState;
  agent: AgentState;
  tests: TestsState;
  evidence: EvidenceState;
  reviews: ReviewRecord[];
  gate: Gate | null;
  approvals: Approvals;
  pullRequest: PullRequestState;
  discussion: Discussion;
  spend: Spend;
  posted: Posted;
}

export const newItem = (ref: string): ItemState => ({
  ref,
  ticket: null,
  life: "unarmed",
  hold: null,
  arming: null,
  stateFile: emptyStateFile(workItemId(ref)),
  position: newPosition(),
  effects: newEffects(),
  branch: newBranch(),
  agent: newAgent(),
  tests: newTests(),
  evidence: newEvidence(),
  reviews: [],
  gate: null,
  approvals: newApprovals(),
  pullRequest: newPullRequest(),
  discussion: newDiscussion(),
  spend: newSpend(),
  posted: newPosted(),
});

/** The item as a new walk begins. Every part is listed, so a new one does not compile until it is decided what it keeps. */
export const itemForNewWalk = (item: ItemState, arming: Arming, ticket: Ticket, stateFile: StateFile): ItemState => ({
  ref: item.ref,
  ticket,
  life: "live",
  hold: null,
  arming,
  stateFile,
  position: positionForNewWalk(item.position),
  effects: effectsForNewWalk(item.effects),
  branch: branchForNewWalk(item.branch),
  agent: newAgent(),
  tests: newTests(),
  evidence: newEvidence(),
  reviews: arming.loop?.workspace === "read-only" ? reviewsForNewWalk(item.reviews) : [],
  gate: null,
  approvals: newApprovals(),
  pullRequest: pullRequestForNewWalk(item.pullRequest),
  discussion: discussionForNewWalk(item.discussion),
  spend: newSpend(item.spend.total),
  posted: { ...item.posted, confirmationKey: null },
});

/** A copy that can be changed. The loop never changes, so it is shared. */
export function copyOf({ arming, ...rest }: ItemState): ItemState {
  return { ...structuredClone(rest), arming: arming && { ...arming } };
}
