import type { Outline } from "../../reading/artifact.js";
import type { HookParams, Loop, LoopNode } from "../loop.js";
import type { LogEntry } from "../state/branch.js";
import type { Reply } from "../state/gate.js";
import type { StateFile } from "../state-file.js";

/** All that an exit hook may look at. The daemon fills it from the item's state, and `check` from files. */
export interface HookInput {
  loop: Loop;
  node: LoopNode;
  stateFile: StateFile;
  /** The spec folder, for messages. */
  dir: string;
  /** Null if the file is missing. Throws if it cannot be read. */
  outline(name: string): Outline | null;
  tests:
    | { result: "unconfigured" | "unknown" | "passed" | "waived" }
    | { result: "failed"; messages: string[]; output: string; onBaseToo: boolean };
  unfinishedInnerLoops: number[];
  /** At a gate: the replies that count, oldest first. */
  replies: Reply[];
}

export interface HookResult {
  status: "pass" | "block" | "wait" | "skip";
  messages: string[];
  outcome?: string;
  /** A command's output, to go with a block. */
  output?: string;
  /** The block is for tests that fail on the base too. */
  onBaseToo?: boolean;
  /** What a wait is for. */
  needs?: "tests" | "inner-loops";
  /** What a pass is short of. */
  caveat?: string;
  logEntries?: LogEntry[];
}

export type Failure = Pick<HookResult, "messages" | "output" | "onBaseToo">;

export type ExitHook = (input: HookInput, params: HookParams) => HookResult;

export const pass = (outcome?: string): HookResult => ({ status: "pass", messages: [], ...(outcome && { outcome }) });
export const skip = (...messages: string[]): HookResult => ({ status: "skip", messages });
export const wait = (message: string): HookResult => ({ status: "wait", messages: [message] });
export const blockOn = (messages: string[]): HookResult => (messages.length ? { status: "block", messages } : pass());
