import { clean, isCode, linesOf, parseBlocks } from "./markdown.js";

/** The parts of an agent's last message. */
export interface ReportParts {
  /** What is in no other part. It is the commit's message, and the answer to whoever wrote. */
  report: string;
  /** Answers to inline threads, by the number that the prompt gave each. */
  replies: Map<number, string>;
  /** The pull request's text, with its title as the first paragraph. */
  description: string | null;
}

// Capitals only, as "Description:" is ordinary prose, and a heading in many templates.
const OPENER = /^(?:#+ )?[*_]{0,3}(?:(DESCRIPTION)|REPLY #?(\d{1,3})|QUESTION) ?[*_]{0,3}:[*_]{0,3} */;

/** A part runs from its opening line, outside code, to the next one. A question stays in the report. */
export function splitReport(message: string): ReportParts {
  const source = clean(message);
  const code = linesOf(parseBlocks(source).filter(isCode));
  const parts = new Map<number | "report" | "description", string>();
  let part: number | "report" | "description" = "report";
  for (const [at, line] of source.split("\n").entries()) {
    const [opener, description, reply] = (!code.has(at) && OPENER.exec(line)) || [];
    if (opener) part = description ? "description" : reply ? Number(reply) : "report";
    const text = opener && part !== "report" ? line.slice(opener.length) : line;
    parts.set(part, `${parts.get(part) ?? ""}${text}\n`);
  }
  const textOf = (name: typeof part) => parts.get(name)?.trim() ?? "";
  const numbers = [...parts.keys()].filter((name) => typeof name === "number").filter(textOf);
  return {
    report: textOf("report"),
    replies: new Map(numbers.map((number) => [number, textOf(number)])),
    description: textOf("description").replace(/\n+/, "\n\n") || null,
  };
}
