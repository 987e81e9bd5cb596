import { z } from "zod";
import { messageOf } from "../errors.js";
import { clean, linesOf, parseBlocks } from "./markdown.js";

const finding = z.object({
  severity: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["blocker", "minor"])),
  file: z
    .string()
    .trim()
    .nullish()
    .transform((path) => path?.replace(/^\.\//, "") || null),
  line: z
    .union([z.int().min(0), z.string().regex(/^\d{1,9}$/)])
    .nullish()
    .transform((line) => Number(line) || null),
  text: z.string().trim().min(1),
});

const result = z.object({ findings: z.array(finding).optional(), labels: z.array(z.string()).optional() });

/** A key that is absent was not answered: only `findings: []` says that nothing was found. */
export type AgentResult = z.infer<typeof result>;

export type ResultReading = {
  /** The message without any result block, valid or not. */
  report: string;
} & ({ result: AgentResult } | { result: null; problem: string });

const problems = {
  missing: "The message has no `the-loop-result` block.",
  several: "The message has several `the-loop-result` blocks, and does not end with one of them.",
  notJson: (said: string) => `The \`the-loop-result\` block is not JSON: ${said}`,
  invalid: (said: string) => `The \`the-loop-result\` block is not valid:\n${said}`,
};

/** Reads the block that ends an agent's last message. One inside a quote or a longer fence is someone else's. */
export function readResultBlock(message: string): ResultReading {
  const source = clean(message);
  let quotes = 0;
  const blocks = parseBlocks(source).filter((token) => {
    if (token.tag === "blockquote") quotes += token.nesting;
    return quotes === 0 && token.type === "fence" && /(?<!\S)the-loop-result(?!\S)/i.test(token.info);
  });
  const last = blocks.at(-1);
  if (!last) return { report: message, result: null, problem: problems.missing };

  const lines = source.split("\n");
  const hidden = linesOf(blocks);
  const report = lines
    .filter((_, at) => !hidden.has(at))
    .join("\n")
    .trim();
  const failed = (problem: string) => ({ report, result: null, problem });
  if (blocks.length > 1 && lines.slice(last.map?.[1]).join("").trim()) return failed(problems.several);
  try {
    const { data, error } = result.safeParse(JSON.parse(last.content));
    return error ? failed(problems.invalid(z.prettifyError(error))) : { report, result: data };
  } catch (error) {
    return failed(problems.notJson(messageOf(error)));
  }
}
