import { once } from "node:events";
import { createInterface } from "node:readline";
import { readGoal } from "../../reading/goal.js";
import { paint, plain, say } from "../output.js";
import { indented } from "../show/wrap.js";
import type { Answerer, Asking } from "./walk.js";

/** Shows an answer that nobody typed here. */
export const echo = (who: string, answer: string): void =>
  say(`${indented(plain(answer), paint("green", `${who}› `))}\n`);

/** An answer is one line. A checklist runs on to the first line after its list, and a goal to a blank line. */
function isWhole({ asks }: Asking, lines: string[]): boolean {
  const last = lines.at(-1)?.trim() ?? "";
  if (asks.kind === "goal") return last === "" && readGoal(lines.join("\n")) !== null;
  return last !== "" && !(asks.kind === "selection" && /^[-*+] /.test(last));
}

/** Answers from standard input that is a file or a pipe. */
export function lineAnswers(): Answerer & Disposable {
  const reader = createInterface({ input: process.stdin, crlfDelay: Infinity });
  const source = reader[Symbol.asyncIterator]();
  // A read that was given up on is kept, so that its line is not lost.
  let next: Promise<IteratorResult<string>> | undefined;
  return {
    showsChecklist: false,
    async answer(item, signal) {
      const lines: string[] = [];
      const aborted = once(signal, "abort").then(() => null);
      while (!isWhole(item, lines)) {
        next ??= source.next();
        const line = signal.aborted ? null : await Promise.race([next, aborted]);
        if (!line) return null;
        if (line.done) break;
        next = undefined;
        lines.push(line.value.replace(/^\uFEFF/, ""));
      }
      const answer = lines.join("\n").trim();
      if (answer) echo("you", answer);
      return answer || null;
    },
    [Symbol.dispose]() {
      reader.close();
      process.stdin.destroy();
    },
  };
}
