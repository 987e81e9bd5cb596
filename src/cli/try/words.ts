import type { ItemDetail } from "../../engine/views.js";
import type { LoopNode } from "../../process/loop.js";
import { CODE_OWNERS } from "../../process/quorum.js";
import { TICKET } from "../demo/shop.js";

/** What `loops try` says, and what its stand-in for a person says. */
export const words = {
  opening: "This is a sample ticket in a sample repository. No command is really run.\n",
  headings: {
    prompt: "The agent is told",
    command: "the-loop runs",
    comment: "the-loop says",
    answer: "A person says",
    assumption: "This trial assumes",
  },
  ran: (command: string, ok: boolean) => `${command}\n(it ${ok ? "passes" : "fails"})`,
  quorum({ approvals = 1, by }: LoopNode): string {
    const who = by === CODE_OWNERS ? "the changed files' code owners" : (by?.join(", ") ?? "routing.authorizedUsers");
    const needed = approvals === 1 ? "an approval" : `the approvals of ${approvals} different people`;
    return `On a forge, this gate needs ${needed}, from ${who}. One approval stands for that here, and nobody is looked up.`;
  },
  goal: `Goal: ${TICKET.title}\nSuccess criteria:\n- it works`,
  changesRequested: "Changes requested: what the person wants changed.",
  ended: ({ status, usage }: ItemDetail) => `The item is ${status}. Agent turns: ${usage?.turns ?? 0}.`,
  innerLoop: (name: string) => `${name} runs only inside another loop.`,
  cannotFail: (loop: string, steps: string[]) =>
    `--fail takes a step that can fail. In ${loop} those are: ${steps.join(", ") || "none"}.`,
};
