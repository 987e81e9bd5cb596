import { hasWords, literalPattern, oneLine, withoutEmoji } from "./characters.js";
import { IMAGE, ownText } from "./own-words.js";
import { reasons } from "./reasons.js";

/** The commands that steer an item. Every other command arms a loop, whose file gives its keyword. */
export const CONTROL_KEYWORDS = {
  execute: "the-loop execute",
  pause: "the-loop pause",
  resume: "the-loop resume",
  stop: "the-loop stop",
  cleanup: "the-loop cleanup",
};
export type ControlCommand = keyof typeof CONTROL_KEYWORDS;

export const isControl = (name: string): name is ControlCommand => Object.hasOwn(CONTROL_KEYWORDS, name);

/** By the command's name. An empty keyword switches its command off. */
export type Keywords = Record<string, string>;

/** `reading` is the command's name, and `rest` what else the comment says. */
export type GivenCommand = { kind: "command"; reading: string; why: string; rest: string };

export type CommandReading =
  | GivenCommand
  | { kind: "mention"; reading: "mention"; why: string; command: string }
  | { kind: "refused"; reading: "refused"; why: string; commands: string[] }
  | { kind: "none"; reading: "none"; why: string };

interface Use {
  command: string;
  start: number;
  end: number;
  place: "opening" | "question" | "code" | "sentence";
}

const LEAD_IN = String.raw`(?:ok(?:ay)?|please|pls|plz|now|then|just|so|and|yes|yep|yeah|sure|alright|all right|right|great|cool|hey|hi|thanks|go ahead|let's|@[\w-]+)`;
const OPENING = new RegExp(String.raw`(?:[\n([{—–…]|[.!?,;]["”')]? ?|: | --? )\s*(?:${LEAD_IN} +){0,4}$`, "i");
const CITING = /\b(?:e\.g\.|i\.e\.|(?:say|says|said|type|typed|write|wrote|comment|reply|example):),? *$/i;
const TRAILING_LEAD_IN = new RegExp(String.raw`(?:(?<!\S)${LEAD_IN}[,!.]? ){1,4}$`, "i");
/** How far from a keyword its place is judged, so that many keywords still take linear time. */
const REACH = 120;

/** `execute` cannot be switched off, so that the first gate can always be answered. */
export function keywordFor(keywords: Keywords, name: string): string {
  return oneLine(keywords[name] ?? "") || (name === "execute" ? CONTROL_KEYWORDS.execute : "");
}

export function readCommand(body: string, keywords: Keywords): CommandReading {
  const text = ownText(body);
  const uses = findUses(text, keywords);
  const given = uses.find((use) => use.place === "opening");
  const use = given ?? uses[0];
  if (!use) return { kind: "none", reading: "none", why: reasons.noKeyword };

  const keyword = keywordFor(keywords, use.command);
  if (use.place !== "opening") {
    return { kind: "mention", reading: "mention", why: reasons.mention(keyword, use.place), command: use.command };
  }
  const commands = [...new Set(uses.map(({ command }) => command))];
  if (commands.length > 1) {
    const why = reasons.refused(commands.map((name) => keywordFor(keywords, name)));
    return { kind: "refused", reading: "refused", why, commands };
  }
  return { kind: "command", reading: use.command, why: reasons.command(keyword), rest: restOf(text, use) };
}

function findUses(text: string, keywords: Keywords): Use[] {
  // Longest first, so that one keyword may be the beginning of another.
  const names = Object.keys({ ...CONTROL_KEYWORDS, ...keywords })
    .filter((name) => keywordFor(keywords, name))
    .sort((a, b) => keywordFor(keywords, b).length - keywordFor(keywords, a).length);
  const choices = names.map((name) => `(${literalPattern(keywordFor(keywords, name)).replaceAll(" ", "\\s")})`);
  const pattern = new RegExp(
    String.raw`(?<![\p{L}\p{N}_/@-]|\w\.)[@/]?(?:${choices.join("|")})(?![\p{L}\p{N}_]|[-'./][\p{L}\p{N}]|:[^\s\x60])`,
    "giu",
  );
  const uses: Use[] = [];
  let offset = 0;
  for (const [at, piece] of text.split("`").entries()) {
    for (const match of piece.matchAll(pattern)) {
      const command = names[match.slice(1).findIndex(Boolean)];
      const start = offset + match.index;
      const end = start + match[0].length;
      const span = at % 2 === 1 ? { start: offset - 1, end: offset + piece.length + 1 } : null;
      if (command) uses.push({ command, start, end, place: placeOf(text, start, end, span) });
    }
    offset += piece.length + 1;
  }
  return uses;
}

function placeOf(text: string, start: number, end: number, code: { start: number; end: number } | null): Use["place"] {
  const before = (at: number) =>
    withoutEmoji(at > REACH ? text.slice(at - REACH, at) : `\n${text.slice(0, at)}`).replace(/ +/g, " ");
  const after = (at: number) => withoutEmoji(text.slice(at, at + REACH));

  if (/^[ `)\]!]*[?？]/.test(after(end))) return "question";
  if (code) {
    const alone = /\n ?$/.test(before(code.start)) && /^[ .!]*(?:\n|$)/.test(after(code.end));
    return alone && start === code.start + 1 ? "opening" : "code";
  }
  const lead = before(start);
  return OPENING.test(lead) && !CITING.test(lead) ? "opening" : "sentence";
}

function restOf(text: string, { start, end }: Use): string {
  let before = text.slice(0, start).replace(TRAILING_LEAD_IN, "");
  let after = text.slice(end);
  if (/[`([]$/.test(before)) {
    before = before.slice(0, -1);
    after = after.replace(/^([^`)\]]*)[`)\]]/, "$1");
  }
  const rest = `${before}${after.replace(/^(?:[.!,:;]+(?!\w)| ?[-–—](?= ))? ?/, "")}`.replaceAll(IMAGE, "").trim();
  return hasWords(withoutEmoji(rest).replace(/^please\b/i, "")) ? rest : "";
}
