import { unescape as percentDecoded } from "node:querystring";
import { defusedOutsideCode, GAP } from "../../reading/inert.js";
import { clean, markdown } from "../../reading/markdown.js";
import { OWN_MARKER } from "../../reading/markers.js";
import { splitMarkers } from "../keyed/markers.js";

/** Comments that are already posted are known by these words, so they never change. */
const POSTED_BY_US = "Posted by the-loop";
const FIRST_LINE = new RegExp(`^${POSTED_BY_US}((?: \`[^\`\\n]+\`)*)(?:\\n+|$)`);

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
 * A text as Linear takes it. It mentions nobody. Linear keeps a text as a document of what a reader sees, and has no
 * place for anything hidden. So the first line says who posted it, with the other markers as code.
 */
export function written(body: string): string {
  const { markers, text } = splitMarkers(clean(body));
  const others = [...markers.replace(OWN_MARKER, "").matchAll(/<!-- the-loop:(.+?) -->/g)].map(
    ([, name]) => `\`${name}\``,
  );
  const firstLine = markers && `${[POSTED_BY_US, ...others].join(" ")}\n\n`;
  return firstLine + defusedOutsideCode(text, (line) => withoutFolding(withoutProfiles(line)));
}

/** For a text by our own account. */
export const withMarkers = (text: string): string =>
  text.replace(
    FIRST_LINE,
    (_, others: string) => `${OWN_MARKER}\n${others.replace(/ `(.+?)`/g, "<!-- the-loop:$1 -->\n")}`,
  );
