import MarkdownIt, { type StateBlock, type StateInline, type Token } from "markdown-it";
import { withoutCodes } from "./plain.js";

// Bounded, so that text full of unclosed comments takes linear time.
const COMMENT = /<!--[\s\S]{0,4000}?-->/y;

function commentEnd(text: string, at: number): number | undefined {
  COMMENT.lastIndex = at;
  return COMMENT.test(text) ? COMMENT.lastIndex : undefined;
}

function inlineComment(state: StateInline): boolean {
  const end = commentEnd(state.src, state.pos);
  if (end === undefined || end > state.posMax) return false;
  state.pos = end;
  return true;
}

/** A comment with lines of its own, which may hold blank lines and so reach across paragraphs. */
function blockComment(state: StateBlock, first: number, limit: number, silent: boolean): boolean {
  const end = commentEnd(state.src, (state.bMarks[first] ?? 0) + (state.tShift[first] ?? 0));
  if (end === undefined) return false;
  let last = first;
  while (last < limit && (state.eMarks[last] ?? end) < end) last++;
  if (last === limit || state.src.slice(end, state.eMarks[last]).trim()) return false;
  if (!silent) state.line = last + 1;
  return true;
}

const parser = new MarkdownIt({ html: false });
parser.inline.ruler.before("autolink", "comment", inlineComment);
parser.block.ruler.before("heading", "comment", blockComment, { alt: ["paragraph", "blockquote"] });

export interface Branch {
  token: Token;
  children: Branch[];
}

function nest(tokens: Token[]): Branch[] {
  const root: Branch[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const branch = { token, children: nest(token.children ?? []) };
    open.at(-1)?.push(branch);
    if (token.nesting > 0) open.push(branch.children);
  }
  return root;
}

/** Markdown as a tree, without its hidden comments. HTML is left as text. */
export const parseMarkdown = (text: string): Branch[] =>
  nest(parser.parse(withoutCodes(text).replace(/^\uFEFF/, ""), {}));

/** The same for one line, in which only emphasis, code and links count. */
export const parseInline = (text: string): Branch[] => nest(parser.parseInline(withoutCodes(text), {}));

const textOf = ({ token, children }: Branch): string =>
  token.type === "softbreak" ? "\n" : children.length ? children.map(textOf).join("") : token.content;

/** The words alone, for where nothing can be drawn, such as a tooltip. */
export const withoutMarks = (text: string): string => parseInline(text).map(textOf).join("");

export function splitFrontMatter(text: string): { fields: string[]; body: string } {
  const [whole = "", fields = ""] = /^\uFEFF?---\r?\n([\s\S]*?)\r?\n---(?:\r?\n|$)/.exec(text) ?? [];
  return { fields: fields.split(/\r?\n/).filter((line) => line.trim()), body: text.slice(whole.length) };
}
