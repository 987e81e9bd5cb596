import { attributed, defusedOutsideCode, GAP, quoted, ticketText, withoutOrders } from "./inert.js";
import { parseBlocks } from "./markdown.js";

/** They come from templates, and one that is left open would fold away all that follows. */
const FOLDING_TAG = /<\/?(?:details|summary)(?: open)?>/gi;

const withoutSlashCommand = (line: string) => line.replace(/^(\s*)\/(?=[a-z])/i, `$1${GAP}/`);

/**
 * The agent's Markdown, to be shown as it is and not in a quote. Headings, lists and code stay. It mentions nobody,
 * closes no ticket, holds no HTML or command, does not pass for our record, and cannot reach the text after it.
 */
export function prose(text: string): string {
  const source = withoutOrders(ticketText(text).replace(FOLDING_TAG, "")).trim();
  const shown = defusedOutsideCode(source, (line) => withoutSlashCommand(attributed(line))).replace(/\n{3,}/g, "\n\n");
  return endsCleanly(shown) ? shown : quoted(source.split("\n").map(attributed).join("\n"));
}

/** False if it leaves a code block open. */
const endsCleanly = (text: string): boolean => parseBlocks(`${text}\n\n---`).at(-1)?.type === "hr";
