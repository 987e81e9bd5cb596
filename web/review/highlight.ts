import { type HunkData, type HunkTokens, markEdits, type TokenizeOptions, tokenize } from "react-diff-view";
import { refractor } from "refractor";
import jsx from "refractor/jsx";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import { fileName } from "../format.js";

for (const language of [jsx, tsx, toml]) refractor.register(language);
refractor.alias({
  javascript: ["mjs", "cjs"],
  typescript: ["mts", "cts"],
  rust: "rs",
  c: "h",
  cpp: ["cc", "hpp"],
  perl: "pl",
  markup: "vue",
});

/** Longer lines are minified or generated, and would hold the page up. */
const LONGEST_LINE = 1000;

// react-diff-view wants the nodes under the root.
const highlighter = { highlight: (text: string, language: string) => refractor.highlight(text, language).children };

/** Syntax, by the file's extension, and the words that changed within a line. */
export function highlight(path: string, hunks: HunkData[]): HunkTokens | null {
  if (hunks.some(({ changes }) => changes.some(({ content }) => content.length > LONGEST_LINE))) return null;
  const language = fileName(path).split(".").at(-1)?.toLowerCase() ?? "";
  const options = { highlight: refractor.listLanguages().includes(language), refractor: highlighter, language };
  return tokenize(hunks, { ...options, enhancers: [markEdits(hunks, { type: "line" })] } as unknown as TokenizeOptions);
}
