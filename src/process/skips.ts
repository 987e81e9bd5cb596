import { readBoxes } from "../reading/boxes.js";
import { findNode, type Loop, type LoopNode, position, writersOf } from "./loop.js";
import type { Declaration, StateFile } from "./state-file.js";

export const SURFACE_BOX = "outer-loop-on-pull-request";

export interface Rejection {
  token: string;
  reason: "unknown" | "protected" | "already-entered" | "already-past";
}

/** The nodes that a node id or a set's name stands for. */
const expand = (loop: Loop, token: string): string[] =>
  Object.hasOwn(loop.skipSets, token) ? (loop.skipSets[token] ?? []) : findNode(loop, token) ? [token] : [];

/** The one resolver behind both the gate and `graph skip`. `declared` maps each node to the token that named it. */
export function resolveSkips(loop: Loop, tokens: string[], stateFile?: StateFile) {
  const declared = new Map<string, string>();
  const rejected: Rejection[] = [];
  const pointer = position(loop, stateFile?.currentNode ?? null);
  for (const token of new Set(tokens)) {
    const ids = expand(loop, token);
    if (ids.length === 0) rejected.push({ token, reason: "unknown" });
    for (const id of ids) {
      if (!findNode(loop, id)?.skippable) rejected.push({ token: id, reason: "protected" });
      else if (position(loop, id) < pointer) rejected.push({ token: id, reason: "already-past" });
      else if (stateFile?.nodes[id]?.attempts) rejected.push({ token: id, reason: "already-entered" });
      else if (!declared.has(id)) declared.set(id, token);
    }
  }
  return { declared, rejected };
}

/** A node's skip, if it is one that the loop allows. */
export const declaredSkip = (stateFile: StateFile, node: LoopNode): Declaration | undefined =>
  node.skippable ? stateFile.skips[node.id] : undefined;

export const declaredSkips = (stateFile: StateFile, loop: Loop): [string, Declaration][] =>
  Object.entries(stateFile.skips).filter(([id]) => findNode(loop, id)?.skippable);

export const runs = (stateFile: StateFile, node: LoopNode): boolean =>
  node.optIn ? Boolean(stateFile.optIns[node.id]) : !declaredSkip(stateFile, node);

export function onlySkippedNodesWrite(
  { loop, stateFile }: { loop: Loop; stateFile: StateFile },
  file: string,
): boolean {
  const writers = writersOf(loop, file);
  return writers.length > 0 && writers.every((node) => !runs(stateFile, node));
}

export interface Selection {
  skips: Map<string, string>;
  refused: string[];
  optIns: string[];
  onPullRequest: boolean;
}

/** Whether a comment holds a list that says anything about this loop. */
export const listsNodes = (loop: Loop, body: string): boolean =>
  readBoxes(body).some(({ token }) => token === SURFACE_BOX || expand(loop, token).length > 0);

/** What a checklist asks for. A tick wins over an empty box: in doubt, a node runs. */
export function readSelection(loop: Loop, body: string): Selection {
  const boxes = readBoxes(body);
  const tokens = (ticked: boolean) => boxes.filter((box) => box.ticked === ticked).map((box) => box.token);
  const kept = new Set(tokens(true).flatMap((token) => expand(loop, token)));
  const { declared, rejected } = resolveSkips(loop, tokens(false));
  const inOrder = (wanted: (node: LoopNode) => boolean) => loop.nodes.filter(wanted).map((node) => node.id);
  return {
    skips: new Map(inOrder(({ id }) => declared.has(id) && !kept.has(id)).map((id) => [id, declared.get(id) ?? id])),
    refused: inOrder(({ id, optIn }) => !optIn && !kept.has(id) && rejected.some(({ token }) => token === id)),
    optIns: inOrder(({ id, optIn }) => optIn && kept.has(id)),
    onPullRequest: tokens(true).includes(SURFACE_BOX),
  };
}

/** The latest force that passed over this node. */
export const forceOver = (loop: Loop, stateFile: StateFile, id: string) =>
  stateFile.forced.findLast(
    ({ from, to }) => position(loop, from) <= position(loop, id) && position(loop, id) < position(loop, to),
  );
