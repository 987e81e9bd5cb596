import { loadLoop } from "../../config/loops/shipped.js";
import { prepareEffect } from "../../process/walking/arming.js";
import type { Stored, Upgrade } from "./upgrade-step.js";

/**
 * Format 1 kept an item as one flat record, and named its loop where it now keeps a copy.
 * The parts of the state that it lacked, and their fields, get their defaults in ../stored.ts.
 */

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
  // A failure that was yet to be tried on the base may be the base's. It counts for no code, so the tests run again.
  const code = run.ok || baseOk !== null ? run.code : "";
  const unknown = { counts: null, failing: [], failingOnBase: [], flaky: [], newTests: null, cautions: [] };
  return { ...run, code, verdict, ...unknown };
}

/** Format 1 described a pull request by the latest report, which in the ad-hoc loop went beneath the first. */
function description({ briefing, report, record, stage }: Stored): Stored {
  if (!briefing || !report || report === briefing || stage === "question") return { briefing };
  return record.loop === "pdlc-adhoc-loop" ? { briefing, changesSince: [report] } : { briefing: report };
}

function state(stored: Stored): Stored {
  // Format 1 filled these in as it read an item, so a stored one may lack them.
  const old: Stored = { outage: null, captured: null, opensPull: false, reopenedBy: null, ...stored };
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
      editedStateFile: old.editedStateFile,
    },
    tests: { last: old.tests && testedCommit(old.tests), waived: old.testsWaived },
    gate: old.gate,
    approvals: { files: Object.fromEntries(approved), changedSince: old.changedSinceApproval },
    pullRequest: {
      current: old.pull,
      opening: old.opensPull,
      ...description(old),
      failedChecks: old.failedChecks,
      missedChecks: old.missedChecks,
      reopenedBy: old.reopenedBy,
      ignoredReviewers: old.ignoredReviewers,
    },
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
