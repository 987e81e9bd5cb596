import type { Env } from "markdown-it";
import { attributed, defused, GAP, outsideFences, quoted, ticketText, withoutOrders } from "./inert.js";
import { markdown, parseBlocks } from "./markdown.js";

const CODE_SPAN = /(`[^`]+`)/;
/** They come from templates, and one that is left open would fold away all that follows. */
const FOLDING_TAG = /<\/?(?:details|summary)(?: open)?>/gi;

/**
 * The agent's Markdown, to be shown as it is and not in a quote. Headings, lists and code stay. It mentions nobody,
 * closes no ticket, holds no HTML or command, does not pass for our record, and cannot reach the text after it.
 */
export function prose(text: string): string {
  const source = withoutOrders(ticketText(text).replace(FOLDING_TAG, "")).trim();
  const each = (defuse: (line: string) => string) =>
    outsideFences(source, (line) => defuse(attributed(line)).replace(/^(\s*)\/(?=[a-z])/i, `$1${GAP}/`));
  // People copy from inline code too, so it is spared if that proves safe.
  const spared = each((line) =>
    line
      .split(CODE_SPAN)
      .map((part, at) => (at % 2 === 1 ? part : defused(part)))
      .join(""),
  );
  const shown = (isInert(spared) ? spared : each(defused)).replace(/\n{3,}/g, "\n\n");
  return endsCleanly(shown) ? shown : quoted(source.split("\n").map(attributed).join("\n"));
}

function isInert(text: string): boolean {
  const found: Env = {};
  const tokens = markdown.parse(text, found).flatMap((token) => token.children ?? token);
  const acts = ({ type, content }: (typeof tokens)[number]) =>
    type.startsWith("html") || (type === "text" && defused(content) !== content);
  return !found.references && !tokens.some(acts);
}

/** False if it leaves a code block open. */
const endsCleanly = (text: string): boolean => parseBlocks(`${text}\n\n---`).at(-1)?.type === "hr";
