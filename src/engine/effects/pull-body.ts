import { createHash } from "node:crypto";
import { paragraphs } from "../../process/words/markdown.js";
import { NEWER_DESCRIPTION, RECORD_HEADING } from "../../process/words/pull-request.js";
import { visible } from "../../reading/characters.js";
import { OWN_MARKER } from "../../reading/markers.js";

/**
 * People edit a pull request's body too. So each of our two parts stands between hidden markers that hold its digest,
 * and only a part that still has that digest is replaced.
 */

type Part = "description" | "record";

const LONGEST_BODY = 65_536;
const END = "<!-- the-loop:end -->";

/** Each line of a body that release 0.1.0 wrote, which has no such markers. */
const UNMARKED_LINE =
  /^(?:\s*$|>|(?:Closes|Part of) #\d+$|\*\*The latest change|The spec is reviewed here|### the-loop's record|- \*\*|- Armed by|Review or comment here)/;

/** Forges change line ends and white space, and our adapters add invisible characters. */
const digestOf = (text: string) =>
  createHash("sha256").update(visible(text).replace(/\s/g, "")).digest("hex").slice(0, 12);

/** `heading` goes above a part that follows an edited one, and stays when that part is replaced in turn. */
function withPart(body: string, part: Part, text: string, heading = ""): string {
  const marked = paragraphs(`<!-- the-loop:${part}:${digestOf(text)} -->`, text, END);
  const found = new RegExp(`<!-- the-loop:${part}:(\\w+) -->((?:(?!<!-- the-loop:).)*)${END}`, "s").exec(body);
  if (!found) return paragraphs(body, body && heading, marked);
  const [whole, digest, shown = ""] = found;
  if (digest === digestOf(text)) return body;
  const kept = digest !== digestOf(shown) && paragraphs(shown.trim(), heading);
  return body.slice(0, found.index) + paragraphs(kept, marked) + body.slice(found.index + whole.length);
}

/** The body to send, from the one that we would write and the one that is there. Nothing that a person wrote is lost. */
export function pullBody(ours: string, shown: string): string {
  const [text = "", before = ""] = [ours, shown].map((body) => body.replace(OWN_MARKER, "").trim());
  const recordAt = text.includes(RECORD_HEADING) ? text.lastIndexOf(RECORD_HEADING) : text.length;
  const [description, record] = [text.slice(0, recordAt).trim(), text.slice(recordAt)];
  const kept = before.split(/\r?\n/).every((line) => UNMARKED_LINE.test(line)) ? "" : before;
  const withRecord = (body: string) => paragraphs(OWN_MARKER, withPart(body, "record", record));
  const whole = withRecord(withPart(kept, "description", description, NEWER_DESCRIPTION));
  return whole.length > LONGEST_BODY && kept ? withRecord(kept) : whole;
}
