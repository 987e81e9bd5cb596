import { RequestError } from "@agentclientprotocol/sdk";
import { Fault } from "./faults.js";
import { errorSentAsReport } from "./provider-errors.js";
import { redactor } from "./redactor.js";
import type { TranscriptWriter } from "./transcript.js";
import type { Update } from "./updates.js";
import { words } from "./words.js";

/** A long report keeps this much of its start and of its end, so that it fits in a comment. */
const reportHalf = 20_000;
/** Many times what any model writes in a turn. */
const turnCharacters = 16_000_000;
const titleCharacters = 2000;

/** Follows what the agent sends in answer to one prompt: into the transcript, and down to its last message. */
export function followOutput(addToTranscript: TranscriptWriter, secrets: string[]) {
  const hidden = redactor(secrets);
  let kind: "message" | "thought" = "message";
  let messageId: string | null | undefined;
  let last = { head: "", tail: "", length: 0 };
  let lastTool = { id: "", title: "" };
  let characters = 0;
  let failed = false;
  let totalUsd: number | null = null;

  function write(text: string) {
    addToTranscript(kind, text);
    if (kind === "thought") return;
    const room = reportHalf - last.head.length;
    const tail = (last.tail + text.slice(room)).slice(-reportHalf);
    last = { head: last.head + text.slice(0, room), tail, length: last.length + text.length };
  }
  const flush = () => write(hidden.flush());
  function endMessage() {
    flush();
    last = { head: "", tail: "", length: 0 };
  }
  function tool(title: string) {
    endMessage();
    addToTranscript("tool", hidden.redact(title).slice(0, titleCharacters));
  }

  return {
    flush,
    tool,
    totalUsd: () => totalUsd,
    hasBegun: () => characters > 0 || lastTool.id !== "" || totalUsd !== null,
    usedTools: () => lastTool.id !== "",
    take(update: Update) {
      switch (update.sessionUpdate) {
        case "agent_message_chunk":
        case "agent_thought_chunk": {
          const next = update.sessionUpdate === "agent_message_chunk" ? "message" : "thought";
          if (next !== kind) flush();
          kind = next;
          if (kind === "message" && update.messageId !== messageId) {
            flush();
            if (last.length > 0) addToTranscript(kind, "\n\n");
            endMessage();
            messageId = update.messageId;
          }
          characters += update.content.text.length;
          if (characters > turnCharacters) throw new Fault("error", words.endless);
          return write(hidden.push(update.content.text));
        }
        case "tool_call":
          lastTool = { id: update.toolCallId, title: update.title ?? words.untitledTool };
          return tool(lastTool.title);
        case "tool_call_update":
          // Some agents announce a tool by its name, and say what it does once its input has arrived.
          if (update.toolCallId !== lastTool.id || update.title === lastTool.title || last.length > 0) return;
          lastTool.title = update.title;
          return tool(update.title);
        case "usage_update":
          totalUsd = update.cost.amount;
          return;
        case "session_info_update":
          failed = true;
          return;
      }
    },
    /** Throws unless the turn is really finished. */
    report(stopReason: string): string {
      flush();
      const report = (last.head + (last.length > 2 * reportHalf ? words.cut : "") + last.tail).trim();
      if (stopReason === "refusal") throw new Fault("refusal", words.refusal(report.slice(0, titleCharacters)));
      if (stopReason === "max_tokens" || stopReason === "max_turn_requests") throw new Fault("tokens", words.tokens);
      const error = failed ? report : errorSentAsReport(report);
      if (error !== null) throw new RequestError(-32603, error);
      if (stopReason !== "end_turn") throw new Fault("error", words.unfinished(stopReason));
      if (!report) throw new Fault("error", words.noReport);
      return report;
    },
  };
}
