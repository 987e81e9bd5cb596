import type { NotificationKind } from "../facts.js";
import { type HookParams, type LoopNode, position } from "../loop.js";
import { runs } from "../skips.js";
import { newGate } from "../state/gate.js";
import { LOG_FILE } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";

type EntryHook = (draft: StepDraft, node: LoopNode, params: HookParams) => void;

/** Labels the item with the phase that its pointer is in: the node's own, or else the last one before it that ran. */
export function restorePhaseLabel(draft: StepDraft): void {
  const { loop, node, state } = draft;
  const upToHere = loop.nodes.slice(0, position(loop, node.id) + 1);
  setPhaseLabel(draft, upToHere.findLast((earlier) => earlier.phase && runs(state.stateFile, earlier))?.phase);
}

function setPhaseLabel(draft: StepDraft, phase: string | undefined): void {
  const { phases, phaseLabelPrefix: prefix } = draft.branchInfo.config.workflow;
  if (!phase || (draft.isLocal && draft.ref.pull)) return;
  const label = phases.includes(phase) ? prefix + phase : null;
  if (label === draft.state.posted.label) return;
  const ours = [...new Set([...phases.map((name) => prefix + name), draft.state.posted.label ?? []].flat())];
  draft.state.posted.label = label;
  draft.send({
    type: "label",
    thread: draft.ownThread,
    label,
    ours,
    ...(label && draft.state.ticket?.repo && { phase }),
  });
}

export function notify(draft: StepDraft, kind: NotificationKind): void {
  const node = draft.state.stateFile.currentNode;
  for (const destination of draft.rules.destinations) draft.send({ type: "notify", destination, kind, node });
}

function openGate(draft: StepDraft, node: LoopNode, { files = [], inFull = false }: HookParams): void {
  if (!node.gate) throw new Error(`${node.id} is not a gate`);
  draft.state.gate = newGate(node.gate, files, inFull);
  draft.go("commit");
}

export const entryHooks: Record<string, EntryHook> = {
  "set-phase-label": (draft, node) => setPhaseLabel(draft, node.phase),
  "log-entry": (draft, node) => {
    const create = draft.loop.logs;
    draft.state.branch.pendingLogEntries.push({
      files: [LOG_FILE],
      section: "Timeline",
      text: `- ${draft.now} \`${node.id}\``,
      create,
    });
  },
  "deliver-assignment": (draft) => {
    draft.state.effects.due.commit ||= draft.byHand;
    draft.go(draft.byHand ? "claim" : "turn");
  },
  "post-phase-selection": openGate,
  "post-goal-request": openGate,
  "request-review": openGate,
  // A gate's notification waits for its request, so that the link in it leads to something.
  notify: (draft, node, params) => {
    const kind = params.event as NotificationKind;
    if (node.terminal) notify(draft, kind);
    else draft.gate.notify = kind;
  },
};

export function runEntryChain(draft: StepDraft, node: LoopNode): void {
  for (const call of node.entry) entryHooks[call.hook]?.(draft, node, call.with);
}
