const INVISIBLE = /([^\p{ASCII}\p{DI}\p{Cc}](?:\uFE0F\u200D?|\u200C|\u200D))|\p{DI}|[\uFFF9-\uFFFB]|[^\P{Cc}\t\n]/gu;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes open with ESC.
const COLOUR = /\u001b\[[\d;]{0,40}m/g;

/** Drops what a reader cannot see. A joiner stays where emoji and some scripts need it. */
export function visible(text: string): string {
  return text
    .replace(/[\v\f\x85\u2028\u2029]/g, " ")
    .replace(COLOUR, "")
    .replace(INVISIBLE, "$1");
}

const EMOJI =
  /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}✓\uFFFC]|\p{DI}|(?<![a-z\d]):(?:[a-z][\w+-]{0,40}|[+-]1|100):|(?<!\S)(?:[:;]-?[)dp]|<3|\\o\/)(?![^\s.,!])/giu;

/** Emoji, their `:shortcodes:` and smileys become spaces. */
export function withoutEmoji(text: string): string {
  return text.replace(EMOJI, " ");
}

export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
