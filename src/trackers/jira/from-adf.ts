import { fenced } from "../../reading/inert.js";
import type { AdfNode } from "./adf.js";

const INLINE = ["text", "hardBreak", "mention", "emoji", "date", "status", "inlineCard", "mediaInline", "placeholder"];

/**
 * A document as Markdown. Quotes, code and struck-out text stay what they are, since none of them is a person's own word.
 * Markdown that was typed as plain text counts as Markdown, but HTML does not: it would hide what Jira shows.
 */
export const fromAdf = (doc: AdfNode | null | undefined): string => (doc ? inside(doc) : "");

const attribute = ({ attrs }: AdfNode, name: string) => String(attrs?.[name] ?? "");

function inside({ content = [] }: AdfNode): string {
  if (content.some(({ type }) => INLINE.includes(type))) return content.map(inline).join("");
  return content.map(block).filter(Boolean).join("\n\n");
}

const indented = (first: string, text: string, width = first.length) =>
  first + text.replace(/\n(?=.)/g, `\n${" ".repeat(width)}`);

function block(node: AdfNode): string {
  const { type, content = [] } = node;
  switch (type) {
    case "heading":
      return `${"#".repeat(Number(attribute(node, "level")) || 1)} ${inside(node)}`;
    case "blockquote":
      return `> ${inside(node).replace(/\r\n?|\n/g, "\n> ")}`;
    case "codeBlock":
      return fenced(content.map(({ text = "" }) => text).join(""), attribute(node, "language"));
    case "rule":
      return "---";
    case "bulletList":
    case "decisionList":
      return content.map((item) => indented("- ", inside(item))).join("\n");
    case "orderedList": {
      const first = Number(attribute(node, "order") || 1);
      return content.map((item, at) => indented(`${first + at}. `, inside(item))).join("\n");
    }
    case "taskList":
      return content.map((item) => (item.type === type ? indented("  ", block(item)) : task(item))).join("\n");
    case "table": {
      const rows = content.map((row) => (row.content ?? []).map(cell));
      const [head = [], ...rest] = rows;
      return [head, head.map(() => "---"), ...rest].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
    }
    case "expand":
    case "nestedExpand":
      return [withoutHtml(attribute(node, "title")), inside(node)].filter(Boolean).join("\n\n");
    case "media":
    case "blockCard":
    case "embedCard":
      return inline(node);
    default:
      return inside(node);
  }
}

const task = (item: AdfNode) => indented(attribute(item, "state") === "DONE" ? "- [x] " : "- [ ] ", inside(item), 2);

const cell = (node: AdfNode) => inside(node).replace(/\s+/g, " ").replaceAll("|", "\\|");

const withoutHtml = (text: string) => text.replace(/(\\*)<(?=[a-z/!?])/gi, "$1$1\\<");

const address = (url: string) => url.replace(/[\s()<>\\]/g, (each) => `%${Buffer.from(each).toString("hex")}`);

function inline(node: AdfNode): string {
  switch (node.type) {
    case "text":
      return marked(node);
    case "hardBreak":
      return "\n";
    case "placeholder":
      return "";
    case "date":
      return new Date(Number(attribute(node, "timestamp"))).toJSON()?.slice(0, 10) ?? "";
    case "media":
    case "mediaInline":
      return `![${withoutHtml(attribute(node, "alt"))}](${address(attribute(node, "url"))})`;
    default:
      return withoutHtml(attribute(node, "text") || attribute(node, "shortName")) || address(attribute(node, "url"));
  }
}

function marked({ text = "", marks = [] }: AdfNode): string {
  const mark = (name: string) => marks.find(({ type }) => type === name);
  // Markdown's marks do not count next to a space.
  const words = text.trim();
  if (!words) return text;
  let shown = mark("code") ? codeSpan(words) : withoutHtml(words);
  const link = mark("link");
  const href = link && attribute(link, "href");
  if (href && href !== words) shown = `[${shown}](${address(href)})`;
  if (mark("em")) shown = `*${shown}*`;
  if (mark("strong")) shown = `**${shown}**`;
  // Tildes fail next to punctuation, and what is struck out must never count as said.
  if (mark("strike")) shown = `<del>${shown.replace(/\\$/, "\\ ")}</del>`;
  return text.replace(words, () => shown);
}

function codeSpan(code: string): string {
  const longest = Math.max(0, ...(code.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = "`".repeat(longest + 1);
  return longest > 0 ? `${ticks} ${code} ${ticks}` : ticks + code + ticks;
}
