/** A ticket's keywords look like commands, so people type them in a shell. Two of them are commands too. */
const KEYWORDS: Record<string, "comment" | "both"> = {
  start: "both",
  do: "comment",
  contribute: "comment",
  plan: "comment",
  review: "comment",
  ask: "comment",
  execute: "comment",
  pause: "comment",
  resume: "comment",
  stop: "both",
  cleanup: "comment",
};

export const isCommentOnly = (word: string): boolean => KEYWORDS[word] === "comment";

/** What to try after a command line that Commander refused with `code`. */
export function usageAdvice([word = ""]: string[], code: string): string {
  const tooMany = code === "commander.excessArguments";
  if (isCommentOnly(word) || (tooMany && Object.hasOwn(KEYWORDS, word))) {
    return `For one item, \`the-loop ${word}\` is a comment on its ticket. To post it from here:\n  the-loop comment <item> "the-loop ${word}"`;
  }
  const isText = tooMany && ["run", "new", "comment"].includes(word);
  return isText ? 'Put text of several words in quotes, "like this".' : "Add --help to see how it is used.";
}
