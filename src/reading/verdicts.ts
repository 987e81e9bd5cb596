import { IMAGE, ownText, ownWords } from "./own-words.js";
import * as phrases from "./phrases.js";
import { reasons } from "./reasons.js";
import { asks, type Clause, type Sentence, sentences } from "./sentences.js";

export interface ApprovalReading {
  reading: "approved" | "approved-with-comments" | "changes-requested" | "undecided";
  why: string;
}

export interface AdhocReading {
  reading: "done" | "more-work";
  why: string;
}

interface Judged extends Clause {
  /** Its words, less the verdict and all that is harmless. */
  unknown: string;
  /** Whether it has the verdict before any unknown word, and is no question. */
  opens: boolean;
}

const { YES, COMPLETION, HARMLESS, THANKS_FOR, ASIDE, DOUBT } = phrases;
const AT_A_GATE = new RegExp(`(${YES.source})|${HARMLESS.source}|(\\S+)`, "g");
const AT_THE_REVIEW = new RegExp(`(${COMPLETION.source})|${THANKS_FOR.source}|${HARMLESS.source}|(\\S+)`, "g");

export function readApproval(body: string): ApprovalReading {
  const text = withLabelledItems(body);
  const all = judge(sentences(text), AT_A_GATE);
  // The request shows its answers as code, and people copy them that way.
  if (saysOnly(text.includes("`") ? judge(sentences(text, "read"), AT_A_GATE) : all, text)) {
    return { reading: "approved", why: reasons.approved };
  }
  const request = all.map(changeRequestIn).find(Boolean);
  if (request) return { reading: "changes-requested", why: reasons.changesRequested(request) };
  if (!all.some(approves)) return { reading: "undecided", why: reasons.noVerdict };
  const isDeliberate = all.some(
    (it) => approves(it) && it.some((one) => isVerdict(one) && /\bapproved\b/.test(one.words)),
  );
  if (!isDeliberate && (text.includes(IMAGE) || all.some((it) => it.some(isRemark) && !ASIDE.test(remarksOf(it))))) {
    return { reading: "undecided", why: reasons.moreThanYes };
  }
  const doubt = all.map(doubtIn).find(Boolean);
  if (doubt) return { reading: "undecided", why: reasons.qualified(doubt) };
  return { reading: "approved-with-comments", why: reasons.approvedWithComments };
}

/** Whether an undecided comment holds a yes, or only harmless words, so that the agent has nothing to answer. */
export function isNearlyYes(body: string): boolean {
  const text = ownText(body);
  const clauses = judge(sentences(text), AT_A_GATE).flat();
  return clauses.some(({ opens }) => opens) || (text !== "" && !text.includes(IMAGE) && !clauses.some(isRemark));
}

export function readAdhocReply(body: string): AdhocReading {
  const text = ownText(body);
  const all = judge(sentences(text, "read"), AT_THE_REVIEW);
  if (saysOnly(all, text)) return { reading: "done", why: reasons.done };
  return { reading: "more-work", why: all.flat().some(isVerdict) ? reasons.moreThanCompletion : reasons.noCompletion };
}

/** Each item of a list is read under the list's label, such as "Nits:". */
function withLabelledItems(body: string): string {
  let label = "";
  const texts = ownWords(body).passages.map(({ kind, text }, at, all) => {
    if (kind !== "item") label = /^[a-z -]{1,30}:$/i.exec(text.slice(text.lastIndexOf("\n") + 1))?.[0] ?? "";
    return kind === "item" && all[at - 1]?.kind === "item" && label ? `${label} ${text}` : text;
  });
  return texts.join("\n\n");
}

function judge(all: Sentence[], known: RegExp): Judged[][] {
  return all.map((sentence) =>
    sentence.map((clause) => {
      if (asks(clause) || phrases.MISLEADING.test(clause.words))
        return { ...clause, unknown: clause.words, opens: false };
      const unknown: string[] = [];
      let opens = false;
      // For `replace`, V8 compiles this long pattern straight to machine code. For `matchAll` it makes bytecode first, which is far slower.
      clause.words.replace(known, (_, verdict?: string, word?: string) => {
        opens ||= Boolean(verdict) && unknown.length === 0;
        if (word) unknown.push(word);
        return "";
      });
      return { ...clause, unknown: unknown.join(" "), opens };
    }),
  );
}

const isRemark = (clause: Judged) => clause.unknown !== "";
const isVerdict = (clause: Judged) => clause.opens && !isRemark(clause);

/** A picture may show what is still wrong. */
function saysOnly(all: Judged[][], text: string): boolean {
  return all.flat().some(isVerdict) && !all.flat().some(isRemark) && !text.includes(IMAGE);
}

/** The word does not approve under a label ("Bob: LGTM"), after a proviso or in a list. */
function approves(sentence: Judged[]): boolean {
  const at = sentence.findIndex(isVerdict);
  const before = sentence.slice(0, at).filter(isRemark);
  return at >= 0 && before.every(({ words, end }) => !/[:(]/.test(end) && phrases.CHECKED.test(words));
}

/** With a comma or an opening bracket between clauses. */
function remarksOf(sentence: Judged[]): string {
  const marked = sentence.filter(isRemark).map(({ words, end }) => `${words} ${end === "(" ? end : ","} `);
  return marked.join("").slice(0, -3);
}

function changeRequestIn(sentence: Judged[]): string | undefined {
  const [first, ...others] = sentence.filter((clause) => isRemark(clause) && clause.words !== "sorry");
  if (first?.unknown === "rejected" && !asks(first)) {
    if (others.length === 0 || first.end !== ",") return "rejected";
  }
  for (const clause of sentence) {
    const match = phrases.CHANGE_REQUEST.exec(clause.words);
    if (!match || asks(clause)) continue;
    const before =
      clause.words
        .slice(0, match.index)
        .split(/ (?:and|but|so) /)
        .at(-1) ?? "";
    if (match[0] === "please change" || !phrases.NOT_STATED.test(before)) return match[0];
  }
  return undefined;
}

/** The words of this sentence, if any, that keep an approval in the same comment from counting. */
function doubtIn(sentence: Judged[]): string | undefined {
  const remarks = remarksOf(sentence);
  const isAside = ASIDE.test(remarks);
  const words = remarks.replace(ASIDE, "").replaceAll("(", ",");
  const isNearby = !isAside && sentence.some(isVerdict);
  const question = sentence.find(asks);
  // "Approved. Right?" and "Approved, isn't it?" turn the approval itself into a question.
  if (question && (isNearby || question.words.split(" ").length < 3)) return `${question.words.slice(0, 40)}?`;
  const found =
    phrases.HOLD.exec(words) ??
    (phrases.STEP.test(words) ? (phrases.TIME.exec(words) ?? DOUBT.exec(words)) : null) ??
    (isNearby ? phrases.NEARBY_DOUBT.exec(words) : null) ??
    (isAside ? null : DOUBT.exec(words));
  return found?.[0];
}
