import { loadLoop } from "../../config/loops/shipped.js";
import { newDiscussion } from "../../process/state/discussion.js";
import { prepareEffect } from "../../process/walking/arming.js";
import type { Stored, Upgrade } from "./upgrade-step.js";

/** Format 1 kept an item as one flat record, and named its loop where it now keeps a copy. */

const NEXT_ACTIONS: Stored = { place: "prepare", record: "commit" };

const branchInfo = ({ aside, joined, ...rest }: Stored): Stored => ({
  ...rest,
  specOffBranch: aside,
  isOthersPull: joined,
});

function arming({ by, at, words, loop, agent, byHand }: Stored): Stored {
  if (loop === null) return { by, at, words, mode: "relay", loop, agent };
  const how = byHand ? { mode: "by-hand", dir: byHand } : { mode: "agent", agent };
  return { by, at, words, ...how, loop: loadLoop(loop) };
}

/** Format 1 knew a run by its exit code alone. */
function testedCommit({ baseOk, ...run }: Stored): Stored {
  const verdict = run.ok ? "passed" : baseOk === false ? "unclear" : "failed";
  return { ...run, verdict, counts: null, failing: [], failingOnBase: [], flaky: [], newTests: null, cautions: [] };
}

function state(old: Stored): Stored {
  const { evidence, ...visit } = old.visit;
  const { record: commit, ...due } = old.chores;
  const approved = Object.entries<Stored>(old.approved).map(([name, { notes, ...tip }]) => [
    name,
    { ...tip, logEntries: notes },
  ]);
  return {
    ref: old.ref,
    ticket: old.ticket,
    life: old.life,
    hold: old.hold,
    arming: old.arming && arming(old.arming),
    stateFile: old.record,
    position: {
      next: NEXT_ACTIONS[old.stage] ?? old.stage,
      since: old.stageSince,
      visit: { ...visit, inspection: evidence },
      leftAt: old.leftAt,
      unfinishedInnerLoops: old.unfinishedInnerLoops,
    },
    effects: { awaiting: old.awaiting, lastKey: old.lastKey, outage: old.outage, due: { ...due, commit, pull: false } },
    branch: {
      info: old.place && branchInfo(old.place),
      tip: old.tip,
      captured: old.captured,
      pushed: old.pushed,
      mayHaveMoved: old.stale,
      mustCatchUp: false,
      refusal: null,
      mustSquash: false,
      pushedInstead: null,
      allowed: [],
      toMerge: old.merge,
      hasWork: old.changed,
      pendingLogEntries: old.notes,
      entriesInCheckout: old.laid,
      checkoutReleased: old.released,
    },
    agent: {
      pending: old.news,
      inPrompt: old.told,
      retry: old.retry,
      hasRun: old.agentRan,
      conversations: old.conversations,
      report: old.report,
      isReportPosted: false,
      editedStateFile: old.editedStateFile,
    },
    tests: { last: old.tests && testedCommit(old.tests), waived: old.testsWaived },
    gate: old.gate,
    approvals: { files: Object.fromEntries(approved), changedSince: old.changedSinceApproval },
    pullRequest: {
      current: old.pull,
      opening: old.opensPull,
      briefing: old.briefing,
      changesSince: [],
      title: null,
      failingOnBase: { head: "", names: [] },
      failedChecks: old.failedChecks,
      missedChecks: old.missedChecks,
      reopenedBy: old.reopenedBy,
      ignoredReviewers: old.ignoredReviewers,
    },
    discussion: newDiscussion(),
    spend: { total: old.spent, byNode: old.spentOn, secondsByNode: old.seconds },
    posted: { label: old.label, confirmationKey: old.confirmation, statusComment: old.statusComment },
  };
}

function input(old: Stored): Stored {
  if (old.type !== "result") return old;
  // The base was run by an effect of its own, and now one effect makes every run. So the tests are asked for afresh.
  if (old.result.type === "ran" && old.result.purpose !== "checks") return { ...old, result: { type: "done" } };
  const { place, evidence, ...result } = old.result;
  return {
    ...old,
    result: { ...result, ...(place && { branchInfo: branchInfo(place) }), ...(evidence && { inspection: evidence }) },
  };
}

const effect: Upgrade["effect"] = ({ news, bookkeeping, ...rest }, item) => ({
  ...(rest.type === "place" && prepareEffect(item)),
  ...rest,
  ...(rest.purpose === "base" && { purpose: "tests", commit: item.branch.tip?.commit }),
  ...(news && { messages: news }),
  ...(bookkeeping && { bookkeeping: { stateFile: bookkeeping.stateFile, logEntries: bookkeeping.notes } }),
});

export const fromFormat1: Upgrade = { state, input, effect };
