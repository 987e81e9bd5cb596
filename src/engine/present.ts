import { evidenceOf, resultOf } from "../process/evidence/summary.js";
import type { Loop } from "../process/loop.js";
import { refOf } from "../process/ref.js";
import { requestOf } from "../process/request.js";
import type { ItemState } from "../process/state/item.js";
import { activityOf, askOf, awaitsMerge, currentNodeOf, progressOf, statusOf } from "../process/status.js";
import { isMirror } from "../process/words/notices.js";
import { testNotes } from "../process/words/tests.js";
import type { Graph, Item, ItemDetail, LoopEntry, ThreadComment } from "./views.js";

export function itemView(state: ItemState, updatedAt: string): Item {
  const { ref, stateFile, ticket } = state;
  const branchInfo = state.branch.info;
  const pull = state.pullRequest.current;
  const spent = state.spend.total;
  const asks = askOf(state);
  const request = requestOf(state);
  return {
    ref,
    workItem: stateFile.workItem,
    title: ticket?.title ?? "",
    loop: state.arming?.loop?.name ?? null,
    currentNode: currentNodeOf(state),
    status: statusOf(state),
    ...(ticket?.repo && { codeRepo: ticket.repo }),
    branch: refOf(ref).readOnlyLoop ? null : (branchInfo?.branch ?? null),
    pullRequest: pull && { number: pull.number, url: pull.url },
    usage: spent,
    url: ticket?.url ?? null,
    asks,
    needsMe: asks !== null,
    request: request?.id ?? null,
    verdicts: request?.verdicts ?? [],
    activity: activityOf(state),
    updatedAt,
  };
}

export function detailView(
  { state, item, busy }: { state: ItemState; item: Item; busy: boolean },
  comments: ThreadComment[],
): ItemDetail {
  const { arming, gate } = state;
  const { awaiting } = state.effects;
  const tests = state.tests.last;
  const progress = arming?.loop ? progressOf(arming.loop, state) : [];
  return {
    ...item,
    body: state.ticket?.body ?? "",
    comments: comments.filter(({ own, body }) => !(own && isMirror(body))),
    commit: state.branch.tip?.commit ?? null,
    ...(state.branch.pushedInstead && { latestBranch: state.branch.pushedInstead }),
    ...(awaitsMerge(state) && { isUnmerged: true }),
    report: state.agent.report,
    tests: tests && {
      result: resultOf(tests.verdict),
      command: tests.command,
      commit: tests.commit,
      output: tests.output,
      notes: testNotes(state),
    },
    evidence: evidenceOf(state),
    progress: progress.map((row) => ({
      ...row,
      seconds: state.spend.secondsByNode[row.node] ?? 0,
      usage: state.spend.byNode[row.node] ?? null,
    })),
    underReview: gate?.files ?? [],
    settled: !busy && (!awaiting || item.status === "waiting"),
  };
}

export const graphView = ({ name, start, nodes, edges, skipSets }: Loop): Graph => ({
  name,
  start,
  nodes: nodes.map(({ id, actor, phase = null, description = null, required, skippable, optIn, terminal }) => {
    return { id, actor, phase, description, required, skippable, optIn, terminal };
  }),
  edges,
  skipSets,
});

export function loopView({ loop, file }: { loop: Loop; file: string }): LoopEntry {
  return { name: loop.name, description: loop.description, on: loop.on, armedOn: loop.armedOn, file };
}

export function watchedPull(state: ItemState): number | null {
  const { ref, life } = state;
  const { checkoutReleased } = state.branch;
  const pull = state.pullRequest.current;
  const branchInfo = state.branch.info;
  if (refOf(ref).readOnlyLoop) return null;
  const follows = life === "live" || (life === "complete" && !branchInfo?.isOthersPull);
  return pull?.state === "open" && follows && !checkoutReleased && refOf(ref).tracker !== "local" ? pull.number : null;
}
