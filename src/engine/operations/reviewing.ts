import { LoopError } from "../../errors.js";
import { path, position } from "../../process/loop.js";
import { declaredSkip, readSelection, SURFACE_BOX } from "../../process/skips.js";
import { STATE_FILE } from "../../process/state-file.js";
import { readBoxes } from "../../reading/boxes.js";
import { ItemAccess } from "../effects/context.js";
import type { Operations } from "../ports/operations.js";
import type { JournalEvent } from "../views.js";
import { nameOf, type OperationDeps, stateOf } from "./deps.js";
import { words } from "./words.js";

async function mustHold({ state, workspace }: ItemAccess, commit: string): Promise<void> {
  const { info, tip } = state.branch;
  const isKnown = tip && (commit === tip.commit || commit === info?.baseCommit || (await workspace.hasCommit(commit)));
  if (!isKnown) throw new LoopError("unknown", words.unknownCommit(state.ref, commit));
}

/** The operations that show a person what they are asked about. */
export function reviews(deps: OperationDeps): Pick<Operations, "changes" | "diff" | "checklist"> {
  const { ports } = deps.engine;
  const open = async (workItem: string) => new ItemAccess(ports, await stateOf(deps, workItem));

  async function lastReviewed(ref: string): Promise<string | null> {
    const answers = await ports.store.events({ ref, types: ["gate.answered"], after: 0, limit: 10_000 });
    const me = nameOf(deps).toLowerCase();
    const isMyReview = ({ by, kind }: JournalEvent) =>
      String(by).toLowerCase() === me && (kind === "approval" || kind === "review");
    return (answers.findLast(isMyReview)?.commit as string | undefined) ?? null;
  }

  return {
    async changes({ workItem, since }) {
      const item = await open(workItem);
      if (since) await mustHold(item, since);
      if (!item.state.branch.tip) return { from: null, to: null, lastReviewed: null, files: [] };
      const { workspace, branchInfo, tip } = item;
      const between = async (from: string, to: string) =>
        (await workspace.changedFiles(from, to)).filter((file) => file.path !== `${branchInfo.dir}/${STATE_FILE}`);
      const all = await between(branchInfo.baseCommit, tip.commit);
      const reviewed = await lastReviewed(workItem);
      const common = { to: tip.commit, lastReviewed: reviewed === tip.commit ? null : reviewed };
      if (!since) return { ...common, from: branchInfo.baseCommit, files: all };

      // What a merge of the base brought in meanwhile is not the item's work.
      const before = await between((await workspace.mergeBase(branchInfo.baseCommit, since)) ?? since, since);
      const own = new Set([...all, ...before].flatMap((file) => [file.path, file.oldPath]));
      return { ...common, from: since, files: (await between(since, tip.commit)).filter((file) => own.has(file.path)) };
    },

    async diff({ workItem, from, to, ...file }) {
      const item = await open(workItem);
      for (const commit of [from, to]) await mustHold(item, commit);
      return { patch: await item.workspace.fileDiff(from, to, file) };
    },

    async checklist({ workItem }) {
      const { state, tracker } = await open(workItem);
      const { gate, stateFile } = state;
      const loop = state.arming?.loop;
      if (!loop || gate?.kind !== "selection") throw new LoopError("refused", words.noChecklist(workItem));
      const id = gate.request?.posted?.id;
      const body = (id && (await tracker.comment(id))?.body) || "";
      const { skips, optIns, onPullRequest } = readSelection(loop, body);
      const ahead = path(loop).slice(position(loop, stateFile.currentNode) + 1, -1);
      const boxes = ahead
        .filter((node) => node.optIn || (node.skippable && !declaredSkip(stateFile, node)))
        .map(({ id, description = null, optIn }) => ({
          ...{ id, description },
          ticked: optIn ? optIns.includes(id) : !skips.has(id),
        }));
      if (readBoxes(body).some(({ token }) => token === SURFACE_BOX))
        boxes.push({ id: SURFACE_BOX, description: words.onPullRequest, ticked: onPullRequest });
      return { boxes, always: ahead.filter((node) => !node.skippable && !node.optIn).map((node) => node.id) };
    },
  };
}
