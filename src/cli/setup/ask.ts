import { LoopError } from "../../errors.js";
import { isInteractive } from "../output.js";
import { words } from "./words.js";

interface Question {
  message: string;
  /** The answer when nobody can be asked. */
  guess?: string | null;
  /** What a person is offered, if not the guess. */
  suggestion?: string;
  must?: { match: RegExp; otherwise: string };
}

/** Gives null for an empty answer. */
export type Ask = (question: Question) => Promise<string | null>;

export const asker =
  (yes: boolean): Ask =>
  async ({ message, guess = null, suggestion, must }) => {
    if (yes || !isInteractive()) return guess;
    const { text, isCancel } = await import("@clack/prompts");
    const answer = await text({
      message,
      initialValue: suggestion ?? guess ?? "",
      validate: (typed) => (typed?.trim() && must && !must.match.test(typed.trim()) ? must.otherwise : undefined),
      output: process.stderr,
    });
    if (isCancel(answer)) throw new LoopError("refused", words.ask.cancelled);
    return answer.trim() || null;
  };
