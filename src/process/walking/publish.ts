import { branchName } from "../branch-name.js";
import type { Effect } from "../effects.js";
import type { Pull } from "../facts.js";
import type { ResultOf } from "../inputs.js";
import type { Gate } from "../state/gate.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { pullRequestText } from "../words/pull-request.js";
import { returnOf } from "./unchanged-work.js";

/** After the last gate's request a forge gets nothing more, so that no review of it is dismissed as stale. */
export function isSealed(draft: StepDraft): boolean {
  const { life, gate } = draft.state;
  if (returnOf(draft.state) && !draft.isLocal) return true;
  return (
    !draft.isLocal && !draft.state.effects.due.pull && (life !== "live" || (draft.atLastGate && Boolean(gate?.request)))
  );
}

export function commitBookkeeping(draft: StepDraft, show: Pick<Gate, "files" | "inFull"> | null = null): void {
  const { workItem, currentNode } = draft.state.stateFile;
  draft.state.effects.due.commit = false;
  draft.await({
    type: "record",
    tip: draft.tip,
    bookkeeping: draft.bookkeeping(),
    message: `chore: record ${workItem} at ${currentNode}`,
    show,
  });
}

/** A forge gets no branch that holds nothing but bookkeeping. */
export function pushEffect(draft: StepDraft): Effect | null {
  const { hasWork, pushed, toMerge } = draft.state.branch;
  const pull = draft.state.pullRequest.current;
  const { commit } = draft.tip;
  const ended = pull !== null && pull.state !== "open";
  const diverged = toMerge !== null && !toMerge.isBase;
  if (draft.byHand || ended || diverged || commit === pushed || !(hasWork || draft.isLocal)) return null;
  return { type: "push", commit, branch: draft.branchInfo.branch, fork: draft.branchInfo.fork };
}

/** A local push is waited for, so that an item at rest has its branch. A forge that is down holds up nothing. */
export function push(draft: StepDraft): void {
  const effect = pushEffect(draft);
  if (effect && draft.isLocal) draft.await(effect);
  else if (effect) draft.send(effect);
}

export function pushed(draft: StepDraft, key: number, { commit, branch, outcome, instead }: ResultOf<"pushed">): void {
  const { state } = draft;
  if (key > (state.posted.confirmationKey ?? 0)) state.posted.confirmationKey = null;
  if (branch !== state.branch.info?.branch) return;
  if (outcome === "moved" && state.branch.pushed === null && !draft.branchInfo.isOthersPull) {
    // Someone took the name before our first push, and their branch is not ours to build on.
    const first = branchName(state, draft.branchInfo.config);
    draft.branchInfo.branch = `${first}-${(Number(branch.slice(first.length + 1)) || 1) + 1}`;
    state.effects.due.push ||= state.position.next !== "push";
  } else if (outcome === "moved") state.branch.mayHaveMoved = true;
  if (outcome === "behind") Object.assign(state.branch, { mayHaveMoved: true, mustCatchUp: true });
  if (outcome === "checked-out") {
    state.branch.pushedInstead = instead ?? `${branch}-latest`;
    draft.say(notices.checkedOut(branch, state.branch.pushedInstead));
  }
  if (outcome !== "pushed") return;
  Object.assign(state.branch, { pushed: commit, pushedInstead: null, refusal: null, mustSquash: false });
  if (state.pullRequest.current?.state === "open") state.pullRequest.current.head = commit;
  draft.emit("branch.pushed", { branch: draft.branchInfo.branch, commit });
}

export function openPull(draft: StepDraft, isDraft: boolean): Effect {
  const { branch, base } = draft.branchInfo;
  draft.state.pullRequest.opening ||= !draft.state.pullRequest.current;
  const { title, body } = pullRequestText(draft, isDraft);
  const { current, title: lastTitle } = draft.state.pullRequest;
  draft.state.pullRequest.title = title;
  return {
    type: "pull",
    number: draft.state.pullRequest.current?.number ?? null,
    branch,
    base,
    draft: isDraft,
    title,
    body,
    ...(current && !current.draft && { lastTitle }),
  };
}

export function pullOpened(draft: StepDraft, pull: Pull): void {
  const { state } = draft;
  state.pullRequest.opening = false;
  if (pull.branch !== state.branch.info?.branch || state.pullRequest.current?.number === pull.number) return;
  state.pullRequest.current = pull;
  draft.branchInfo.base = pull.base;
  draft.emit("pull.opened", { number: pull.number, url: pull.url });
}
