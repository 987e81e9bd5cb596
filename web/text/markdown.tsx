import { createElement, Fragment, memo, type ReactNode } from "react";
import { Icon } from "../ui/icon.js";
import { words } from "../words.js";
import { Diagram } from "./diagram.js";
import { type Branch, parseInline, parseMarkdown } from "./parse-markdown.js";

const PLAIN_TAGS = new Set(["p", "ul", "blockquote", "strong", "em", "s", "hr", "thead", "tbody", "tr", "th", "td"]);
const BOX = /^\[([ xX])\]\s/;

/** The level of the last heading drawn. The text's own headings go under the page's and skip no level. */
interface Outline {
  level: number;
}

const drawAll = (branches: Branch[], outline: Outline) => branches.map((branch) => draw(branch, outline));

function drawItem({ children }: Branch, outline: Outline): ReactNode {
  const first = children[0]?.children[0]?.children[0]?.token;
  const box = first?.type === "text" ? BOX.exec(first.content) : null;
  if (!first || !box) return createElement("li", null, ...drawAll(children, outline));
  first.content = first.content.slice(box[0].length);
  const ticked = box[1] !== " ";
  const mark = (
    <span role="img" aria-label={ticked ? "ticked" : "not ticked"}>
      <Icon name={ticked ? "ticked" : "box"} />
    </span>
  );
  return createElement("li", { className: "task" }, mark, ...drawAll(children, outline));
}

function draw(branch: Branch, outline: Outline): ReactNode {
  const { token, children } = branch;
  const inside = () => createElement(Fragment, null, ...drawAll(children, outline));
  switch (token.type) {
    case "softbreak":
      return "\n";
    case "hardbreak":
      return <br />;
    case "code_inline":
      return <code>{token.content}</code>;
    case "fence":
    case "code_block":
      return /^\s*mermaid\b/i.test(token.info) ? <Diagram source={token.content} /> : <pre>{token.content}</pre>;
    case "heading_open":
      outline.level = Math.min(outline.level + 1, Number(token.tag[1]) + 2, 6);
      return createElement(`h${outline.level}`, { className: token.tag }, inside());
    case "ordered_list_open":
      return <ol start={Number(token.attrGet("start") ?? 1)}>{inside()}</ol>;
    case "list_item_open":
      return drawItem(branch, outline);
    case "table_open":
      return <table>{inside()}</table>;
    case "link_open":
      return (
        <>
          {token.info !== "auto" && <>{inside()} </>}
          <span className="address">{token.attrGet("href")}</span>
        </>
      );
    case "image":
      return <span className="address">{words.item.image(token.content)}</span>;
    default:
      if (PLAIN_TAGS.has(token.tag) && !token.hidden)
        return createElement(token.tag, null, ...drawAll(children, outline));
      return children.length || token.type === "inline" ? inside() : token.content;
  }
}

/** Other people's text. It becomes React elements from a fixed list, and none of them links, loads or runs anything. */
export const Markdown = memo(({ text }: { text: string }) =>
  createElement("div", { className: "prose" }, ...drawAll(parseMarkdown(text), { level: 2 })),
);

/** The same within a line, for a summary, a note or an error. */
export const Inline = ({ text }: { text: string }) =>
  createElement(Fragment, null, ...drawAll(parseInline(text), { level: 2 }));
