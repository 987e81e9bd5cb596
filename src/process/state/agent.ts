import type { FailedCheck } from "../facts.js";
import type { Thread } from "../thread.js";
import type { Reply } from "./gate.js";

/** Something for the agent's next prompt. A `quiet` remark waits for the next turn, and does not cause one. */
export type AgentMessage =
  | {
      kind: "remark";
      by: string;
      text: string;
      thread: Thread;
      inline?: Reply["inline"];
      quiet?: boolean;
      /** It is addressed to other people, and the agent only overhears it. */
      isForOthers?: boolean;
      /** It sent the work back from a gate. */
      sentBack?: boolean;
      /** Set when it is meant for a reviewer: the question that the reviewer asked, and has no memory of. */
      answers?: string;
    }
  | { kind: "findings"; messages: string[]; output?: string }
  | { kind: "check"; check: FailedCheck };

export type Remark = Extract<AgentMessage, { kind: "remark" }>;

export const remarkOf = ({ by, whole, thread, inline }: Reply): Remark => ({
  kind: "remark",
  by,
  text: whole,
  thread,
  ...(inline && { inline }),
});

export interface AgentState {
  /** What the agent has yet to hear. */
  pending: AgentMessage[];
  /** How many of those, from the first, are in the running turn's prompt. */
  inPrompt: number;
  /** The next turn is not before `at`. `since` is when the provider's outage began. */
  retry: { at: string; why: string; since?: string } | null;
  hasRun: boolean;
  /** By the agent's name. */
  conversations: Record<string, string>;
  /** Its last message. */
  report: string | null;
  /** The `when` step that it is from. Such a report is about that step's files, and not about the whole change. */
  reportIsFrom?: string;
  /** That was posted as an answer, so no request repeats it. */
  isReportPosted: boolean;
  editedStateFile: boolean;
}

export const newAgent = (): AgentState => ({
  pending: [],
  inPrompt: 0,
  retry: null,
  hasRun: false,
  conversations: {},
  report: null,
  isReportPosted: false,
  editedStateFile: false,
});
