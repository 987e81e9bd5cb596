import { declaredSkips, listsNodes, readSelection, runs } from "../skips.js";
import type { Reply } from "../state/gate.js";
import type { Declaration } from "../state-file.js";
import type { StepDraft } from "../step-draft.js";
import { confirmation, offersPullRequest } from "../words/checklist.js";
import { notices } from "../words/notices.js";

/** Adopts the ticks that `execute` signed, and freezes the graph. False while there is nothing to adopt yet. */
export function select(draft: StepDraft, signature: Reply): boolean {
  const { gate, loop } = draft;
  const inComment = listsNodes(loop, signature.text);
  const id = gate.request?.posted?.id;
  if (!inComment && id && !gate.checklist) {
    draft.await({ type: "read-checklist", id });
    return false;
  }
  const { body = null, editedAt = null } = inComment ? { body: signature.text } : (gate.checklist ?? {});
  gate.checklist = null;
  if (body === null || (editedAt !== null && editedAt > signature.at)) {
    draft.say(body === null ? notices.checklistUnreadable : notices.checklistEdited(draft), signature.thread);
    gate.replies = [];
    if (body === null) gate.request = null;
    draft.go(body === null ? "ask" : "listen");
    return false;
  }

  const { stateFile } = draft.state;
  const { skips, refused, optIns, onPullRequest } = readSelection(loop, body);
  const { by } = signature;
  const declare = (token: string): Declaration => ({ via: "selection", token, by, reason: "", at: draft.now });
  for (const [node, token] of skips) stateFile.skips[node] ??= declare(token);
  for (const node of optIns) stateFile.optIns[node] = declare(node);
  const surface = onPullRequest && offersPullRequest(draft) ? "pull-request" : "work-item";
  const nodes = loop.nodes.map((node) => ({
    id: node.id,
    phase: node.phase ?? "",
    skipped: !runs(stateFile, node),
    selectable: node.skippable || node.optIn,
    optIn: node.optIn,
  }));
  const graph = { loop: loop.name, workItem: stateFile.workItem, surface, nodes };
  stateFile.surface = surface;
  stateFile.decisions["phase-selection"] = {
    at: draft.now,
    by,
    via: inComment ? "comment" : "checklist",
    surface,
    graph,
  };

  if (skips.size > 0) draft.emit("graph.skips_declared", { nodes: [...skips.keys()], via: "selection", by });
  if (refused.length > 0)
    draft.emit("graph.skips_rejected", { rejected: refused.map((token) => ({ token, reason: "protected" })) });
  draft.emit("graph.frozen", { by, surface, skips: declaredSkips(stateFile, loop).map(([id]) => id), optIns });
  draft.state.posted.confirmationKey = draft.send({
    type: "post",
    thread: draft.ownThread,
    body: confirmation(draft, by, refused),
  });
  return true;
}
