import { unescape as percentDecoded } from "node:querystring";
import { defused, GAP, outsideFences } from "../../reading/inert.js";
import { clean, markdown } from "../../reading/markdown.js";
import { splitMarkers } from "../keyed/markers.js";
import { words } from "./words.js";

const MARKING_LINK = /^\[[^\]\n]*\]\(<?[^\s)]*#the-loop:([\da-f]+)>?\)\n*/;

/** The address of a person's profile is a mention, however it is spelt. */
const withoutProfiles = (line: string) =>
  line.replace(/\S+/g, (word) =>
    /linear\.app.*profiles/i.test(percentDecoded(markdown.utils.unescapeAll(word)))
      ? word.replace(/[/&%]/g, `$&${GAP}`)
      : word,
  );

/** `+++` opens a section that is folded, and would hide the rest of the comment. */
const withoutFolding = (line: string) => line.replace(/^([\s>]*)(?=\+\+\+)/, `$1${GAP}`);

/**
 * A text as Linear takes it. It mentions nobody. Linear keeps no HTML comment out of sight, so the markers go in the
 * address of a link on the first line.
 */
export function written(body: string, site: string): string {
  const { markers, text } = splitMarkers(clean(body));
  const link = markers && `[${words.postedByUs}](${site}/#the-loop:${Buffer.from(markers).toString("hex")})\n\n`;
  return link + outsideFences(text, (line) => withoutFolding(withoutProfiles(defused(line))));
}

/** For a text by our own account. */
export const withMarkers = (text: string): string =>
  text.replace(MARKING_LINK, (_, hex: string) => Buffer.from(hex, "hex").toString());
