import { confirm } from "@clack/prompts";
import { plain } from "../output.js";
import { statusLine } from "./status-line.js";

/** Puts an unsandboxed agent's requests to the person, one at a time. Ctrl-C aborts `interrupt`. */
export function permissionAsker(interrupt: AbortController) {
  let queue: Promise<unknown> = Promise.resolve();
  const ask = async (title: string) => {
    const message = `The agent has no sandbox, and asks for: ${plain(title)}`;
    const labels = { active: "Allow", inactive: "Refuse", initialValue: false };
    const allowed = await confirm({ output: process.stderr, signal: interrupt.signal, message, ...labels });
    if (typeof allowed !== "symbol") return allowed;
    interrupt.abort();
    // An interrupted question gets no answer: a refusal could make the agent finish its turn without the step.
    return new Promise<boolean>(() => {});
  };
  return ({ title }: { title: string }): Promise<boolean> => {
    const answer = queue.then(() => statusLine.suspendFor(() => ask(title)));
    queue = answer;
    return answer;
  };
}
