import { ownText } from "./own-words.js";

const NAME = String.raw`@[a-z\d][\w-]*(?:[./][\w-]+)*`;
const NAMES = `${NAME}(?:(?:,| and| or| &| /)? ${NAME})*`;
const MENTION = new RegExp(String.raw`(?<![\w\`])${NAME}`, "g");

const OPENS_WITH_NAMES = new RegExp(
  String.raw`^(?:(?:hey|hi|hello|ping|yo|also|btw)[,:]? )?${NAMES}(?![\w./-]*\w)(.*)`,
  "s",
);
/** "@bob is right" and "@bob suggested a test" speak of Bob. "@bob is this right?" speaks to him. */
const SPEAKS_OF_THEM =
  /^(?:'s\b| and (?:i|me)\b| (?:said|says|wants|thinks|wrote|made|found|asks|suggests|prefers|needs|must|(?!agreed|fixed|updated|added|pushed|need)\w+ed)\b| (?:is|are|was|were|has|have|had|does|did|should|can|could|will|would)\b(?!(?:n'?t|'t)? (?:you|u|we|i|it|this|that|these|those|there|anyone|a look)\b))/;
/** A sentence that is for them alone. */
const FOR_THEM = new RegExp(
  String.raw`^(?:/?cc|fyi|thanks|thank you|thx|good catch|agreed?|over to(?: you)?)[,:]? ${NAMES}\W*$|(?:,|\byou\b.*|^wdyt|^thoughts) ${NAMES}\W*$`,
);

/** The logins that a comment names, if it speaks to named people only; otherwise none. In doubt it does not. */
export function addressees(body: string): string[] {
  const text = ownText(body).toLowerCase();
  const named = (text.match(MENTION) ?? []).map((name) => name.slice(1));
  if (named.length === 0 || named.length > 20) return [];
  const rest = OPENS_WITH_NAMES.exec(text)?.[1];
  const sentences = text.split(/(?<=[.?!])\s+|\n+/).filter((sentence) => /\w/.test(sentence));
  const isForThem = (sentence: string) => sentence.length < 300 && FOR_THEM.test(sentence);
  return (rest === undefined ? sentences.every(isForThem) : !SPEAKS_OF_THEM.test(rest)) ? named : [];
}
