import type { Finding } from "../facts.js";

export interface RecordedFinding extends Finding {
  state: "open" | "fixed";
  /** In a read-only loop: the state in which it was last posted. */
  postedAs?: "open" | "fixed";
}

/** What one reviewer has said so far, over all rounds. */
export interface ReviewRecord {
  node: string;
  /** A panel's reviewer, or else the node. */
  by: string;
  /** The files of the spec folder that it reviews, by name. Null if it reviews the code. */
  documents: string[] | null;
  /** The commit that it last saw. */
  commit: string;
  /** The visit to its node, counted from 1, on which it last gave a verdict. */
  verdictOn: number | null;
  /** Its last report, kept only if that visit brought no verdict. */
  reportWithoutVerdict: string | null;
  findings: RecordedFinding[];
  /** The paths under its review that have changed since. */
  changedSince: string[];
}

const MOST_PATHS = 1000;

export const openFindings = (review: ReviewRecord | undefined): Finding[] =>
  (review?.findings ?? []).flatMap(({ state, severity, file, line, text }) =>
    state === "open" ? { severity, file, line, text } : [],
  );

const rank = ({ state, severity }: RecordedFinding) => (state === "open" ? 0 : 2) + (severity === "blocker" ? 0 : 1);

/** Worst first: the open before the fixed, and blockers before the rest. */
export const findingsOf = (reviews: ReviewRecord[]): (RecordedFinding & { by: string })[] =>
  reviews
    .flatMap(({ by, findings }) => findings.map(({ postedAs: _, ...finding }) => ({ by, ...finding })))
    .sort((a, b) => rank(a) - rank(b));

const longWordsOf = (text: string) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));

/** They share more than half of the longer words of the shorter text. */
function isWordedAlike(a: string, b: string): boolean {
  const [ours, theirs] = [longWordsOf(a), longWordsOf(b)];
  return [...ours].filter((word) => theirs.has(word)).length > Math.min(ours.size, theirs.size) / 2;
}

/** Lines move, and a reviewer may reword a finding. But one line can also have a second fault, which must be heard of. */
const isSameFinding = (a: Finding, b: Finding): boolean =>
  a.file === b.file &&
  (a.text === b.text ||
    (a.line !== null && a.line === b.line && a.severity === b.severity && isWordedAlike(a.text, b.text)));

/** An earlier finding that is not given again is fixed, unless it is a minor one in a file that has not changed. */
export function withVerdict(review: ReviewRecord, given: Finding[]): RecordedFinding[] {
  const earlier = review.findings.filter((old) => !given.some((finding) => isSameFinding(old, finding)));
  const { changedSince } = review;
  const isUntouched = ({ file }: Finding) => (file ? !changedSince.includes(file) : changedSince.length === 0);
  return [
    ...earlier.map((old) => (old.severity === "minor" && isUntouched(old) ? old : { ...old, state: "fixed" as const })),
    ...given.map((finding) => ({
      ...review.findings.find((old) => isSameFinding(old, finding)),
      ...finding,
      state: "open" as const,
    })),
  ];
}

/** `dir` is the spec folder. */
export function noteChanges(review: ReviewRecord, paths: string[], dir: string): void {
  const { documents, changedSince } = review;
  const isReviewed = (path: string) =>
    documents ? documents.some((name) => path === `${dir}/${name}`) : !path.startsWith(`${dir}/`);
  review.changedSince = [...new Set([...changedSince, ...paths.filter(isReviewed)])].slice(0, MOST_PATHS);
}

/** A read-only loop that is asked again knows what it has said. */
export const reviewsForNewWalk = (reviews: ReviewRecord[]): ReviewRecord[] =>
  reviews.map((review) => ({ ...review, verdictOn: null }));

/** The paths that changed after the last review of the code. */
export function unreviewed(reviews: ReviewRecord[]): string[] {
  const [first, ...others] = reviews.filter(({ documents }) => !documents);
  return first?.changedSince.filter((path) => others.every(({ changedSince }) => changedSince.includes(path))) ?? [];
}
