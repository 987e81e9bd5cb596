import type { Token } from "markdown-it";
import { cut } from "../../reading/inert.js";
import { clean, htmlWithoutComments, markdown } from "../../reading/markdown.js";
import type { AdfNode } from "./adf.js";

/** Jira takes 32,767 characters. They are counted here on the JSON, which is longer than any other form of the text. */
const LONGEST = 32_767;
/** How much of its end a text keeps when it is cut. Our requests end with how to answer them. */
const KEPT_END = 1500;

const BLOCKS: Record<string, string> = {
  blockquote: "blockquote",
  ul: "bulletList",
  ol: "orderedList",
  li: "listItem",
  table: "table",
  tr: "tableRow",
  th: "tableHeader",
  td: "tableCell",
};
const MARKS: Record<string, string> = { strong: "strong", em: "em", s: "strike" };

/**
 * Markdown as a document that Jira takes. It is made only of text, links and their layout, so nothing in it mentions
 * anyone, embeds anything or runs a macro. What is too long loses its middle.
 */
export function toAdf(source: string): AdfNode & { version: 1 } {
  const whole = clean(source);
  const lastParagraphs = whole.indexOf("\n\n", whole.length - KEPT_END);
  const endsAt = lastParagraphs < 0 ? whole.length : lastParagraphs;
  const end = blocksOf(whole.slice(endsAt));
  let content = blocksOf(whole);
  for (let room = endsAt; ; ) {
    const doc = { type: "doc", version: 1, content } as const;
    const { length } = JSON.stringify(doc);
    if (length <= LONGEST) return doc;
    const kept = room > 0 ? end : [paragraph([{ type: "text", text: `…${whole.slice(endsAt)}` }])];
    room = Math.floor(room * 0.95 * (LONGEST / length));
    content = [...blocksOf(cut(whole.slice(0, endsAt), room)), ...kept];
  }
}

const paragraph = (content: AdfNode[]): AdfNode => ({ type: "paragraph", content });

const textOf = (text: string, marks: AdfNode[] = []): AdfNode[] =>
  text ? [{ type: "text", text, ...(marks.length > 0 && { marks }) }] : [];

function blocksOf(source: string): AdfNode[] {
  const top: AdfNode[] = [];
  const open: { token: Token; content: AdfNode[] }[] = [];
  const add = (nodes: AdfNode[]) => {
    for (const node of nodes) (open.at(-1)?.content ?? top).push(node);
  };
  for (const token of markdown.parse(source, {})) {
    const closed = token.nesting === -1 && open.pop();
    if (token.nesting === 1) open.push({ token, content: [] });
    else add(closed ? container(closed.token, closed.content) : leaf(token));
  }
  return top;
}

function leaf({ type, content, children, info }: Token): AdfNode[] {
  if (type === "inline") return inlineOf(children ?? []);
  if (type === "hr") return [{ type: "rule" }];
  if (type === "html_block") return textOf(htmlWithoutComments(content).trim()).map((text) => paragraph([text]));
  const language = /^[\w+#.-]+/.exec(info)?.[0];
  return [{ type: "codeBlock", ...(language && { attrs: { language } }), content: textOf(content.replace(/\n$/, "")) }];
}

function container(token: Token, content: AdfNode[]): AdfNode[] {
  const { tag } = token;
  const type = BLOCKS[tag];
  if (tag === "p") return [paragraph(content)];
  if (token.type === "heading_open") return [{ type: "heading", attrs: { level: Number(tag.slice(1)) }, content }];
  if (!type) return content;
  if (tag === "th" || tag === "td") return [{ type, content: [paragraph(content)] }];
  if (tag === "ol") return [{ type, attrs: { order: Number(token.attrGet("start") ?? 1) }, content }];
  if (tag !== "li" && tag !== "blockquote") return [{ type, content }];
  const nested = content.flatMap(nestable);
  const needsOpening = nested.length === 0 || (tag === "li" && nested[0]?.type.endsWith("List"));
  return [{ type, content: needsOpening ? [paragraph([]), ...nested] : nested }];
}

/** A quote or a list's item can hold only paragraphs, lists and code. */
function nestable(node: AdfNode): AdfNode[] {
  const { type, content = [] } = node;
  if (type === "rule") return [];
  if (type === "heading") return [paragraph(content.map(bold))];
  if (type === "blockquote" || type === "table") return content.flatMap(nestable);
  if (type !== "tableRow") return [node];
  const cells = content.map((cell) => cell.content?.[0]?.content ?? []);
  return [paragraph(cells.flatMap((cell, at) => [...textOf(at > 0 ? " | " : ""), ...cell]))];
}

const bold = (node: AdfNode): AdfNode =>
  node.type === "text" && !node.marks ? { ...node, marks: [{ type: "strong" }] } : node;

/** A picture becomes a link to it, and HTML is shown as it was written. */
function inlineOf(tokens: Token[]): AdfNode[] {
  const open: (AdfNode | null)[] = [];
  const linkTo = (href: unknown) => (/^https?:\/\//i.test(`${href}`) ? { type: "link", attrs: { href } } : null);
  const marks = (...more: (AdfNode | null)[]) => {
    const all = [...open, ...more].filter((mark) => mark !== null);
    return [...new Map(all.map((mark) => [mark.type, mark])).values()];
  };
  return tokens.flatMap((token): AdfNode[] => {
    const { type, tag, content, nesting } = token;
    if (nesting === 1) open.push(tag === "a" ? linkTo(token.attrGet("href")) : { type: MARKS[tag] ?? "em" });
    if (nesting === -1) open.pop();
    if (nesting !== 0) return [];
    if (type.endsWith("break")) return [{ type: "hardBreak" }];
    // Code can be a link, and nothing else.
    if (type === "code_inline") return textOf(content, [{ type: "code" }, ...marks().filter(({ attrs }) => attrs)]);
    if (type === "image") return textOf(content || `${token.attrGet("src")}`, marks(linkTo(token.attrGet("src"))));
    return textOf(type === "html_inline" ? htmlWithoutComments(content) : content, marks());
  });
}
