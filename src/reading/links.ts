import { clean, markdown } from "./markdown.js";

const IN_TEXT =
  /https?:\/\/[^\s<>"]+|(?<![\w&/#])(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d{1,9}\b|\b[A-Z][A-Z\d]{1,9}-\d{1,9}\b/g;
const IN_HTML = /\b(?:src|href)\s*=\s*["']?([^\s"'<>]+)/gi;

/** What a text points to outside code, each once: links, pictures, bare addresses and ticket names such as `#12`. */
export function linksIn(text: string): string[] {
  const links: string[] = [];
  let inLink = 0;
  for (const token of markdown.parse(clean(text), {}).flatMap((block) => block.children ?? block)) {
    const address = token.attrGet("href") ?? token.attrGet("src");
    if (address) links.push(String(address));
    if (token.tag === "a") inLink += token.nesting;
    if (token.type === "text" && inLink === 0) {
      for (const [found] of token.content.matchAll(IN_TEXT)) links.push(found.replace(/[.,;:!?)\]]{1,9}$/, ""));
    }
    if (token.type.startsWith("html")) {
      for (const [, found = ""] of token.content.matchAll(IN_HTML)) links.push(markdown.utils.unescapeAll(found));
    }
  }
  return [...new Set(links)];
}
