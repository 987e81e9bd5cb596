import type { Env, Token } from "markdown-it";
import { hasWords, literalPattern, oneLine, visible } from "./characters.js";
import {
  clean,
  htmlWithoutComments,
  inlineWithoutComments,
  isCode,
  linesOf,
  markdown,
  parseBlocks,
} from "./markdown.js";
import { IMAGE, unquoted } from "./own-words.js";

/** A zero-width space: it breaks a token for a machine and shows nothing to a reader. */
export const GAP = "\u200B";
const MAX_TITLE = 72;

const MARKER = /<(?=!--\s*the-loop:)/gi;
const CODE_SPAN = /(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g;
const MENTION = /(?:(?<![a-z\d])@|&#0*64;|&#x0*40;|&commat;)(?=[^\s\u200B])/gi;
const CLOSING_VERB = String.raw`(?<![a-z\d])(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|reopen(?:s|ed)?|implement(?:s|ed|ing)?|complet(?:e[sd]?|ing))`;
const REFERENCE = String.raw`(?:[\w./-]{1,200})?\\?[#!]\d|gh-\d|<?https?:\/\/\S{1,300}\/(?:issues?|pulls?|work_items)\/\w`;
/** GitLab also closes on "fixes issue #1". */
const CLOSING = new RegExp(
  String.raw`(${CLOSING_VERB}(?![a-z\d./-])[\s:*_[]{0,40})(?:issue(s?) +)?(?=${REFERENCE})`,
  "gi",
);
/** The same before a key of Jira's or Linear's, such as SHOP-12. The names of standards look the same. */
const CLOSING_KEY = new RegExp(
  String.raw`${CLOSING_VERB}:? +(?:issues? +)?(?=(?!(?:utf|sha|iso|rfc|cve)-)[a-z]\w{1,20}-\d+\b)`,
  "gi",
);
/** Those of an App or a `gh` login come and go while the daemon runs, so they are known by their shape. */
const GITHUB_TOKEN = String.raw`(?:gh[opsur]|github_pat)_\w{30,}(?:[.-]+\w{8,})*`;
const SKIP_CI = /\[\s*((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\s*\]/gi;
/** Trailers that credit a person, or say that one vouches for the change. */
const TRAILER = /^(\s*(?:[a-z]+-)+(?:by|behalf-of))(?=\s*:)/gim;
const OUR_RECORD = /the.?loop.?s? record|run by the.?loop/;
const OUR_LABEL =
  /^[\s>#*+-]*(?:\*\*|__)(?:Loop:|Tests:|Reviews?:|Cautions?\b|Skipped\b|Forced\b|Changed after approval)/i;

/** A ticket's text as a person sees it on the page, so that nothing hidden reaches the agent. */
export function ticketText(body: string): string {
  const source = clean(body);
  const lines = source.split("\n");
  const parts: string[] = [];
  let from = 0;
  const take = (to: number, shown: (text: string) => string) => {
    if (to > from) parts.push(shown(lines.slice(from, to).join("\n")));
    from = Math.max(from, to);
  };
  // Between blocks lie link definitions, and one that leads nowhere is Markdown's own comment.
  const between = (text: string) => htmlWithoutComments(text).replace(/^ {0,3}\[[^\]\n]*\]: *(?:#|<>)(?: .*)?$/gm, "");
  for (const token of parseBlocks(source)) {
    if (!token.map) continue;
    take(token.map[0], between);
    if (isCode(token)) take(token.map[1], (code) => code);
    else if (token.type === "html_block") take(token.map[1], htmlWithoutComments);
    else if (token.type === "inline" || token.type === "tr_open") take(token.map[1], inlineWithoutComments);
  }
  take(lines.length, between);
  return visible(parts.join("\n"));
}

/** Someone else's text as a block quote that can do nothing but be read. Follow it with an empty line. */
export function quoted(text: string): string {
  const lines = visible(clean(text)).trimEnd().split("\n");
  return defusedOutsideCode(lines.map((line) => (line ? `> ${line}` : ">")).join("\n"));
}

/** No mention, closing keyword, HTML or link definition, which would reach the text around it. */
const defused = (text: string): string =>
  withoutMentions(withoutClosingKeywords(text))
    .replace(/<(?=[a-z/!?])/gi, `<${GAP}`)
    .replaceAll("]:", `]${GAP}:`);

/** People copy from inline code too, so it is left as it is if that proves safe. `prepare` changes each line first. */
export function defusedOutsideCode(text: string, prepare = (line: string) => line): string {
  const spared = outsideFences(text, (line) => outsideSpans(prepare(line), defused));
  return !text.includes("`") || isInert(spared) ? spared : outsideFences(text, (line) => defused(prepare(line)));
}

function outsideSpans(line: string, change: (text: string) => string): string {
  let changed = "";
  let from = 0;
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    changed += change(line.slice(from, index)) + span;
    from = index + span.length;
  }
  return changed + change(line.slice(from));
}

/** Where a line has a backtick that opens no span within it. -1 if it has none. */
const strayBacktick = (line: string): number => line.replace(CODE_SPAN, (span) => " ".repeat(span.length)).indexOf("`");

/** On some forges a bare link or a formula takes in the backtick after it, which turns code into text. */
const TAKES_BACKTICK = /(?::\/\/|www\.)[^\s`]{0,2000}`|\$\S/;

function hasDoubtfulSpan({ type, content }: Token): boolean {
  if (type !== "inline") return false;
  const lines = content.split("\n");
  return lines.some((line) => strayBacktick(line) >= 0) || TAKES_BACKTICK.test(content.replace(CODE_SPAN, "`"));
}

function isInert(text: string): boolean {
  const found: Env = {};
  const blocks = markdown.parse(text, found);
  const acts = ({ type, content }: Token) =>
    type.startsWith("html") || (type === "text" && defused(content) !== content);
  return !found.references && !blocks.some(hasDoubtfulSpan) && !blocks.flatMap((it) => it.children ?? it).some(acts);
}

/** Changes each line that is not fenced code, which is inert as it is, and which people copy from. */
export function outsideFences(text: string, change: (line: string) => string): string {
  const lines = text.replace(MARKER, `<${GAP}`).split("\n");
  const changed = lines.map(change);
  const code = linesOf(parseBlocks(changed.join("\n")).filter(({ type }) => type === "fence"));
  return changed.map((line, at) => (code.has(at) ? lines[at] : line)).join("\n");
}

/** One line that Markdown shows letter for letter. */
export function inline(text: string): string {
  const escaped = oneLine(visible(clean(text)))
    .replace(/[\\`*[\]<>|~$]|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])|^[#+=-]/gi, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")
    .replaceAll("<!--", `<${GAP}!--`);
  return withoutMentions(escaped);
}

/** A code block with a longer fence than any in the text. */
export function fenced(text: string, info = ""): string {
  const code = visible(clean(text)).replace(MARKER, `<${GAP}`).replace(/\n$/, "");
  let longest = 2;
  for (const [run] of code.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${info.replace(/[^\w+#.-]/g, "")}\n${code}\n${fence}`;
}

/** At most `max` UTF-16 units, the note included. Cut first, then quote or fence. */
export function cut(text: string, max: number): string {
  if (text.length <= max) return text;
  const note = (count: number) => `… (${count} more characters left out)`;
  const room = max - note(text.length).length;
  if (room < 0) return max < 1 ? "" : `${head(text, max - 1)}…`;
  const kept = withoutOpenSpan(head(text, room));
  return kept + note(text.length - kept.length);
}

/** Half a code span is text, and what it holds would act. */
function withoutOpenSpan(text: string): string {
  const lastLine = text.lastIndexOf("\n") + 1;
  const stray = strayBacktick(text.slice(lastLine));
  return stray < 0 ? text : text.slice(0, lastLine + stray);
}

/** Replaces each secret, as it is and as a URL or JSON would spell it, and any GitHub token. Redact before cutting. */
export function redact(text: string, secrets: readonly string[]): string {
  const spellings = secrets
    .map((secret) => secret.trim())
    .filter(Boolean)
    .flatMap((secret) => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret.replace(/\p{Surrogate}/gu, "")) || secret,
    ])
    .sort((a, b) => b.length - a.length);
  // Posting drops invisible characters, which would put a secret spelled with them together again.
  const pattern = new RegExp([...spellings.map(literalPattern), GITHUB_TOKEN].join("|"), "g");
  const redacted = text.replace(pattern, "[redacted]");
  const shown = visible(redacted);
  return shown.search(pattern) < 0 ? redacted : shown.replace(pattern, "[redacted]");
}

/** "Fixes #1" becomes "Fixes ticket #1", which still links and no longer closes. */
export function withoutClosingKeywords(text: string): string {
  return text
    .replace(CLOSING, (_, verb: string, plural = "") => `${verb.replace(/[a-z:]$/i, "$& ")}ticket${plural} `)
    .replace(CLOSING_KEY, `$&${GAP}`);
}

/** The report's first meaningful line, as plain text of at most 72 characters. */
export function titleOf(report: string, fallback: string): string {
  const line = unquoted(report)
    .passages.flatMap(({ text }) => text.split("\n"))
    .map((text) => text.replace(/^(?:summary|done|title|report|tl;dr)[:.!] /i, "").replaceAll(IMAGE, ""))
    .find((text) => hasWords(text) && !NO_TITLE.test(text));
  const title = inertInGit(oneLine(visible(clean(line ?? fallback)))).replace(/(?<!\.)[.:]$/, "");
  if (title.length <= MAX_TITLE) return title;
  const kept = head(title, MAX_TITLE - 1);
  const space = kept.lastIndexOf(" ");
  return `${space > MAX_TITLE / 2 ? kept.slice(0, space) : kept}…`;
}

const NO_TITLE =
  /^(?:(?:summary(?: of changes)?|changes(?: made)?|what (?:i )?(?:changed|did)|report|results?|overview|(?:all )?done|ok|perfect|great)[.:!]?$|here(?:'s| is) .*:$|QUESTION:|\|)/i;

/** A subject and a body that do not skip CI, close a ticket, notify or credit anyone, or pass for our record. */
export function commitMessage(report: string, fallback: string): string {
  const subject = titleOf(report, fallback);
  const [first = "", ...others] = inertInGit(visible(clean(report)))
    .trim()
    .split("\n");
  const repeated = first.replace(/^#+ |\*\*|[.:]$/g, "") === subject;
  const body = (repeated ? others : [first, ...others]).join("\n").trim();
  return body ? `${subject}\n\n${body}` : subject;
}

function inertInGit(text: string): string {
  return withoutMentions(withoutOrders(text)).replace(MARKER, `<${GAP}`).split("\n").map(attributed).join("\n");
}

/** Without what a forge acts on in a commit message, which a squash makes of a pull request's description too. */
export function withoutOrders(text: string): string {
  return withoutClosingKeywords(text)
    .replace(SKIP_CI, (_, words: string) => `(${words.replace(/[ _]/, "-")})`)
    .replace(/\b(skip|request)-checks(?=\s*:)/gi, "$1 checks")
    .replace(TRAILER, (name) => name.replaceAll("-", " "));
}

/** A line that reads like one of our record's is marked as the agent's, and loses its heading and emphasis. */
export function attributed(line: string): string {
  const plain = markdown.utils.unescapeAll(line).normalize("NFKC");
  if (!OUR_LABEL.test(plain) && !OUR_RECORD.test(plain.toLowerCase().replace(/[*_`]/g, ""))) return line;
  return `(the agent says) ${line.replace(/^[\s>#*+-]+|\*\*|__/g, "")}`;
}

function withoutMentions(text: string): string {
  return text.replace(MENTION, `$&${GAP}`);
}

function head(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "");
}
