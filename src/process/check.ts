import { LoopError } from "../errors.js";
import type { Outline } from "../reading/artifact.js";
import { runExitChain } from "./hooks/exit.js";
import type { HookInput } from "./hooks/hook.js";
import { END, findNode, isPassed, type Loop, type LoopNode, leadsBack, path, position } from "./loop.js";
import { declaredSkip, forceOver, runs } from "./skips.js";
import type { StateFile } from "./state-file.js";
import { findings } from "./words/findings.js";

export interface SpecFolder {
  loop: Loop;
  /** With no state file, an empty record. */
  stateFile: StateFile;
  dir: string;
  exists(name: string): boolean;
  outline(name: string): Outline | null;
  unfinishedInnerLoops: number[];
}

interface NodeReport {
  status: "pass" | "block" | "wait" | "skip" | "pending";
  messages: string[];
}

/** Reports a walk from its files, with the very hooks that the daemon runs. */
export function checkWalk(folder: SpecFolder, recompute: boolean) {
  const { loop, stateFile } = folder;
  const currentNode = stateFile.currentNode || guessPointer(folder);
  if (!findNode(loop, currentNode)) {
    throw new LoopError(
      "misuse",
      `${folder.dir} stands at "${currentNode}", which is no node of ${loop.name}. Restore its state file from git.`,
    );
  }
  const pointer = position(loop, currentNode);
  const nodes = path(loop).map((node, at) => {
    const { status, messages } = judgeNode(folder, node, Math.sign(at - pointer), recompute);
    const inert = !node.skippable && stateFile.skips[node.id];
    const { outcome = "", forced = false, attempts = 0 } = stateFile.nodes[node.id] ?? {};
    return {
      node: node.id,
      status,
      outcome,
      messages: inert ? [...messages, findings.inertSkip(inert)] : messages,
      forced,
      attempts,
    };
  });
  const ok = nodes.slice(0, pointer + 1).every(({ status }) => status !== "block" && status !== "wait");
  return { workItem: stateFile.workItem, loop: loop.name, currentNode, ok, parked: stateFile.parked, nodes };
}

/** All that can be said without the loop: what the record holds. Nothing can be judged afresh, so `recompute` fails. */
export function reportRecord({ workItem, loop, currentNode, parked, nodes: records }: StateFile, recompute: boolean) {
  const nodes = Object.entries(records).map(([node, { outcome, forced, attempts, note }]) => {
    const isOpen = node === currentNode && node !== END.complete;
    const recorded = outcome === "skipped" || forced ? "skip" : leadsBack({ on: outcome }) ? "pending" : "pass";
    const status: NodeReport["status"] = node === currentNode && recompute ? "block" : isOpen ? "wait" : recorded;
    const messages = [
      ...(note ? [note] : []),
      ...(node === currentNode ? [findings.loopUnknown(loop, recompute)] : []),
    ];
    return { node, status, outcome, messages, forced, attempts };
  });
  return { workItem, loop, currentNode, ok: !recompute && currentNode === END.complete, parked, nodes };
}

const guessPointer = ({ loop, exists }: SpecFolder): string =>
  loop.nodes.findLast((node) => node.produces.some(exists))?.id ?? loop.start;

/** `side` is negative before the pointer, zero at it and positive after it. */
function judgeNode(folder: SpecFolder, node: LoopNode, side: number, recompute: boolean): NodeReport {
  const { loop, stateFile } = folder;
  const own = stateFile.nodes[node.id];
  const declaration = declaredSkip(stateFile, node);
  if (declaration) return { status: "skip", messages: [findings.skipped(declaration)] };
  if (!runs(stateFile, node)) return { status: "skip", messages: [findings.notOptedIn] };
  if (node.terminal) return { status: side > 0 ? "pending" : "pass", messages: [] };
  if (side > 0 && !recompute) return { status: "pending", messages: [] };

  const outcome = side < 0 ? (own?.outcome ?? "") : "";
  if (node.when && outcome === "skipped") return { status: "skip", messages: [findings.untouched(node.when)] };
  const mayJudgeNothing = node.actor === "agent" && !node.exit.some((call) => call.with.adds);
  const passed = isPassed(loop, node, outcome) && (outcome !== "skip" || mayJudgeNothing);
  const afresh = (): NodeReport => {
    const tests: HookInput["tests"] = { result: !passed ? "unknown" : outcome === "skip" ? "unconfigured" : "passed" };
    const unfinishedInnerLoops = side < 0 ? [] : folder.unfinishedInnerLoops;
    const { status, messages } = runExitChain({ ...folder, node, tests, unfinishedInnerLoops, replies: [] });
    return { status, messages };
  };

  if (side < 0 && own?.forced) {
    const files = recompute ? afresh() : null;
    const forced = findings.forced(forceOver(loop, stateFile, node.id));
    return files?.status === "block"
      ? { ...files, messages: [forced, ...files.messages] }
      : { status: "skip", messages: [forced] };
  }
  if (side >= 0) return node.run ? { status: "wait", messages: [findings.commandNotRun(node.run)] } : afresh();
  if (!passed && stateFile.currentNode) return { status: "block", messages: [findings.notRun] };
  if (!passed) return recompute ? afresh() : { status: "pending", messages: [] };
  const recorded: NodeReport = { status: outcome === "skip" ? "skip" : "pass", messages: [] };
  const { status, messages } = recompute && node.actor === "agent" ? afresh() : recorded;
  return { status, messages: own?.note ? [...messages, own.note] : messages };
}
