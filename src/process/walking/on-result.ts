import type { Result, ResultOf } from "../inputs.js";
import type { AwaitedEffect } from "../state/effects-in-flight.js";
import type { StepDraft } from "../step-draft.js";
import { notices } from "../words/notices.js";
import { branchPrepared, notPlaced } from "./arming.js";
import { tellLeftOut } from "./discussion.js";
import { inspected, ran } from "./exit-checks.js";
import { saved, synced } from "./external-changes.js";
import { asked, pullReady, recorded } from "./gate-open.js";
import { delayed, gaveUp, stuck } from "./on-failure.js";
import { pullOpened, pushed } from "./publish.js";
import { squashed } from "./refused-push.js";
import { panelEnded, reviewerTurned } from "./reviews.js";
import { bill, turned } from "./turns.js";

type Progress = ResultOf<"queued" | "started" | "delayed">;
type FinalResult = Exclude<
  Result,
  Progress | ResultOf<"reviewed" | "hosts-refused" | "left-out" | "auto-merge-stopped">
>;

export function takeResult(draft: StepDraft, key: number, result: Result): void {
  const { state } = draft;
  const awaited = state.effects.awaiting?.key === key ? state.effects.awaiting : null;
  if (result.type === "hosts-refused") {
    for (const refused of result.hosts)
      draft.emit("network.refused", { ...refused, setting: "sandbox.allowedDomains" });
    return;
  }
  if (result.type === "left-out") return tellLeftOut(draft, result.leftOut);
  if (result.type === "auto-merge-stopped") return draft.say(notices.autoMergeStopped, draft.pullThread);
  if (result.type === "reviewed") {
    bill(draft, result);
    return awaited ? reviewerTurned(draft, result) : undefined;
  }
  if (result.type === "delayed") delayed(draft, key, result);
  if (result.type === "queued" || result.type === "started" || result.type === "delayed") {
    if (awaited) noteProgress(draft, awaited, result);
    return;
  }
  if (awaited) state.effects.awaiting = null;
  takeFacts(draft, key, result, awaited !== null);
  if (awaited) goOn(draft, result);
}

function noteProgress(draft: StepDraft, awaited: AwaitedEffect, progress: Progress): void {
  const node = draft.state.stateFile.currentNode;
  awaited.queued = progress.type === "queued";
  awaited.started = progress.type === "started";
  awaited.delay = progress.type === "delayed" ? progress.error : null;
  if (awaited.queued) draft.emit("work.queued", { node });
  if (awaited.started && awaited.type === "turn") draft.emit("turn.started", { node });
}

/** What is true whether or not the walk still waits for it. */
function takeFacts(draft: StepDraft, key: number, result: FinalResult, awaited: boolean): void {
  const { state } = draft;
  if (key === state.posted.statusComment.key) {
    state.posted.statusComment.key = null;
    if (result.type === "posted") state.posted.statusComment.id = result.id;
  }
  if (["posted", "pushed", "pull-opened", "checklist", "failed"].includes(result.type)) state.effects.outage = null;
  switch (result.type) {
    case "turned":
      return bill(draft, result);
    case "pushed":
      return pushed(draft, key, result);
    case "pull-opened":
      return pullOpened(draft, result.pull);
    case "failed":
      return gaveUp(draft, key, result, awaited);
    case "posted":
      state.discussion.ourLogin = result.author ?? state.discussion.ourLogin;
      if (result.mayBeDoubledOn) draft.send({ type: "sweep", thread: result.mayBeDoubledOn });
  }
}

function goOn(draft: StepDraft, result: FinalResult): void {
  switch (result.type) {
    case "placed":
      return branchPrepared(draft, result);
    case "not-placed":
      return notPlaced(draft, result);
    case "turned":
      return turned(draft, result);
    case "panel-ended":
      return panelEnded(draft, result.fault);
    case "inspected":
      return inspected(draft, result.inspection);
    case "approvers":
      Object.assign(draft.gate, { approvers: result.approvers, approversAreFresh: true });
      return;
    case "matched":
      draft.state.position.touched = result.touched;
      return;
    case "ran":
      return ran(draft, result);
    case "recorded":
      return recorded(draft, result);
    case "saved":
      return saved(draft, result);
    case "synced":
      return synced(draft, result);
    case "squashed":
      return squashed(draft, result);
    case "posted":
      return asked(draft, result.id, result.at);
    case "checklist":
      draft.gate.checklist = { body: result.body, editedAt: result.editedAt };
      return;
    case "pushed":
      if (draft.state.position.next === "push" && result.outcome !== "moved" && result.outcome !== "behind")
        draft.go("pull");
      return;
    case "pull-opened":
      return pullReady(draft, result.pull);
    case "done":
      if (draft.state.branch.checkoutReleased) draft.emit("graph.cleaned");
      return;
    case "failed":
      return stuck(draft, result);
  }
}
