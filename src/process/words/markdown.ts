import { keywordFor } from "../../reading/commands.js";
import { cut, fenced, inline, quoted } from "../../reading/inert.js";
import type { StepDraft } from "../step-draft.js";

type Part = string | false | null | undefined;

export const paragraphs = (...parts: Part[]): string => parts.filter(Boolean).join("\n\n");
export const lines = (...parts: Part[]): string => parts.filter(Boolean).join("\n");
export const bullets = (items: Part[]): string => lines(...items.map((item) => item && `- ${item}`));

/** A name or a command from outside, as a code span that it cannot leave. */
export const code = (text: string): string =>
  `\`${text.replace(/`/g, "'").replace(/\s+/g, " ").replace(/<!--/g, "<!- -")}\``;
export const codes = (names: string[]): string => names.map(code).join(", ");
export const short = (commit: string): string => commit.slice(0, 7);

/** A person, by name and without notifying them. */
export const person = (by: string): string => inline(by.replace(/^@/, ""));

/** Someone else's words, cut so that ours after them still fit in a comment. */
export const quotation = (text: string, max = 30_000): string => cut(quoted(text), max);
/** Text from outside, in a prompt. */
export const data = (text: string, max = 60_000): string => fenced(cut(text, max), "text");
export const commandOutput = (output: string): string => quotation(fenced(output.slice(-3000), "text"));

export function keyword(draft: Pick<StepDraft, "rules">, name: string): string {
  const spelt = keywordFor(draft.rules.keywords, name);
  return spelt ? code(spelt) : `the ${name} command (which is switched off here)`;
}
