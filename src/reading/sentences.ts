import { oneLine, withoutEmoji } from "./characters.js";

export interface Clause {
  /** Lower-case words with one space between them. */
  words: string;
  /** The punctuation that ends it, or '' at the end of a line. */
  end: string;
}

export type Sentence = Clause[];

/** Stands for words that are shown, not said: inline code, a quotation, an unticked box. */
const CITED = " § ";

const OBJECTING_EMOJI =
  /[👎❌🚫⛔🛑✋🙄🙅🚧⏳⌛⏸⚠🤔🤡]|:(?:-1|x|thumbsdown|no_\w{1,12}|stop_sign|roll_eyes|construction|hourglass|warning|thinking):/gu;
const CITATION = /`[^`]*`|["“„«][^"“”„«»]*["”“»]|(?<![\p{L}\p{N}])'[^'\n]+'(?![\p{L}\p{N}])|^\[ \] .*/gmu;
// No sentence ends on these words, so the line was only wrapped.
const WRAPPED =
  /(?<=\b(?:is|are|was|were|be|been|gets?|got|has|have|had|the|an?|to|not|never|looks?|ship|almost|nearly|mostly|changes|needs|please|i|who|anyone|that's)|n't|[,(])\n(?!\n)|\n(?=to me\b)/g;
const BREAK = /([?!]+|\.{2,}|[.:](?!\S)|[\n,;()[\]—–]|(?<!\S)-+(?!\S)|--+)/;

/** Own words as sentences of clauses. With `citations`, shown words are read as if they were said. */
export function sentences(text: string, citations: "masked" | "read" = "masked"): Sentence[] {
  const plain = withoutEmoji(
    text
      .replace(/(?<=[^\n]{60}[a-z])\n(?=[a-z])/g, " ")
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[❓❔⁉]|:question:/g, "?")
      .replace(OBJECTING_EMOJI, ", not, "),
  )
    .replace(/[^\S\n]+/g, " ")
    .replace(/^ ?`([^`\n]+)`[ .!]*$/gm, "$1")
    .replace(/^\[x\] /gm, "")
    .replace(CITATION, (cited) => (citations === "read" && cited.startsWith("`") ? cited : CITED))
    .replace(WRAPPED, " ")
    .replace(/\b(?:e\.g|i\.e|vs)\./g, CITED);

  const all: Sentence[] = [];
  let sentence: Sentence = [];
  const parts = plain.split(BREAK);
  for (let at = 0; at < parts.length; at += 2) {
    const words = oneLine((parts[at] ?? "").replace(/[*_`.]/g, " "));
    const end = parts[at + 1] ?? "\n";
    const last = sentence.at(-1) ?? all.at(-1)?.at(-1);
    if (words) sentence.push({ words, end: end.trim() });
    else if (last && end.includes("?")) last.end = "?";
    // What follows a colon on the next line still belongs to its label.
    if (/^[.?!\n]/.test(end) && sentence.length > 0 && sentence.at(-1)?.end !== ":") {
      all.push(sentence);
      sentence = [];
    }
  }
  return sentence.length > 0 ? [...all, sentence] : all;
}

export function asks({ words, end }: Clause): boolean {
  return (
    end.includes("?") ||
    /^(?:(?:so|and|ok) )?(?:is|are|am|has|was) (?:it|the|this|that|we|i|you|all|everything)\b/.test(words)
  );
}
