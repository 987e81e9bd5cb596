import { oneLine } from "../../reading/characters.js";
import { cut } from "../../reading/inert.js";
import { isDocumentation } from "../evidence/paths.js";
import type { Finding } from "../facts.js";
import { findingsOf, type ReviewRecord, unreviewed } from "../state/reviews.js";
import { listed } from "./cautions.js";
import { bullets, code, paragraphs, quotation, short } from "./markdown.js";

const MOST_LISTED = 15;
const REPORT_END = 700;

export const NO_VERDICT = "gave no verdict";

const indented = (text: string) => text.replace(/^(?=.)/gm, "  ");

const placeOf = ({ file, line }: Finding) => file && `${file}${line ? `:${line}` : ""}`;

/** Plain text, for an agent or the journal. */
export const findingLine = (by: string, finding: Finding): string =>
  `${by} found a ${finding.severity}${finding.file ? ` at ${placeOf(finding)}` : ""}: ${finding.text}`;

function findingText(finding: Finding & { by: string; state?: string }, longest: number): string {
  const { by, severity, state, text } = finding;
  const kind = severity === "blocker" ? "Blocker" : "Minor";
  const place = placeOf(finding)?.slice(-150);
  const label = state === "fixed" ? `${kind}, fixed` : `**${kind}**`;
  return `${label} (${by}${place ? `, ${code(place)}` : ""})\n${indented(quotation(cut(oneLine(text), longest)))}`;
}

/** A verdict is as likely to close a report as to open it. */
const bothEnds = (report: string) =>
  report.length > 2 * REPORT_END ? `${report.slice(0, REPORT_END)}\n\n…\n\n${report.slice(-REPORT_END)}` : report;

/** What the reviewers found, worst first, as items of the-loop's record. */
export function reviewItems(reviews: ReviewRecord[]): string[] {
  const findings = findingsOf(reviews);
  const judged = reviews.filter(({ reportWithoutVerdict }) => reportWithoutVerdict === null).map(({ by }) => by);
  const blockers = findings.filter(({ state, severity }) => state === "open" && severity === "blocker").length;
  const verdict = blockers > 0 ? `**${blockers} blocker${blockers > 1 ? "s" : ""} open**` : "no blocker open";
  const rows = findings
    .slice(0, MOST_LISTED)
    .map((finding) => findingText(finding, finding.state === "open" ? 600 : 200));
  const more = findings.length > MOST_LISTED && `and ${findings.length - MOST_LISTED} more, in \`the-loop show\``;
  // What no reviewer saw has a caution, unless it is only documentation.
  const cautioned = unreviewed(reviews).filter((path) => !isDocumentation(path));
  const staleOf = ({ changedSince }: ReviewRecord) => changedSince.filter((path) => !cautioned.includes(path));
  const stale = reviews.filter((review) => staleOf(review).length > 0);
  return [
    (judged.length > 0 || findings.length > 0) &&
      `**Reviews:** ${verdict}${judged.length > 0 ? ` (${judged.join(", ")})` : ""}\n${indented(bullets([...rows, more]))}`.trim(),
    ...reviews.map(
      ({ by, reportWithoutVerdict: report }) =>
        report !== null &&
        paragraphs(`**${by} ${NO_VERDICT}.** Its own report:`, indented(quotation(bothEnds(report)))),
    ),
    stale.length > 0 &&
      `**Changed after the review** by ${stale.map(({ by }) => by).join(", ")}: ${listed(stale.flatMap(staleOf))}`,
  ].filter((item) => item !== false);
}

const count = (number: number, thing: string) => `${number} ${thing}${number === 1 ? "" : "s"}`;

/** The head of the review that a read-only loop posts. */
export function reviewSummary(reviews: ReviewRecord[], commit: string): string {
  const all = reviews.flatMap(({ findings }) => findings);
  const fresh = all.filter(({ state, postedAs }) => state === "open" && postedAs !== "open");
  const blockers = fresh.filter(({ severity }) => severity === "blocker").length;
  const found = [
    blockers > 0 && count(blockers, "blocker"),
    fresh.length > blockers && count(fresh.length - blockers, "minor finding"),
  ];
  const earlier = all.filter(({ postedAs }) => postedAs === "open");
  const stillOpen = earlier
    .filter(({ state }) => state === "open")
    .sort((a, b) => a.severity.localeCompare(b.severity));
  const named = stillOpen.slice(0, MOST_LISTED).map((finding) => {
    const place = placeOf(finding)?.slice(-150);
    return `Still open: ${finding.severity === "blocker" ? "a **blocker**" : "a minor finding"}${place ? ` at ${code(place)}` : ""}`;
  });
  return paragraphs(
    `### Review of ${short(commit)}`,
    `The reviewers (${reviews.map(({ by }) => by).join(", ")}) found ${found.filter(Boolean).join(" and ") || "nothing"}${earlier.length > 0 && fresh.length === 0 ? " new" : ""}.${earlier.length > 0 ? ` Of their earlier findings: ${earlier.length - stillOpen.length} fixed, ${stillOpen.length} still open.` : ""} They are agents, and this is no approval.`,
    bullets(named),
  );
}

type Attributed = Finding & { by: string };

const headingOf = ({ by, severity }: Attributed) => `**${severity === "blocker" ? "Blocker" : "Minor"}** (${by})`;

export const findingComment = (finding: Attributed): string => paragraphs(headingOf(finding), quotation(finding.text));

export const reviewBody = (summary: string, findings: Attributed[]): string =>
  paragraphs(
    summary,
    ...findings.map((finding) => {
      const place = placeOf(finding);
      return paragraphs(`${headingOf(finding)}${place ? ` at ${code(place)}` : ""}`, quotation(finding.text));
    }),
  );

export const statusDescriptions = {
  waiting: "Waiting for the last gate to be approved",
  approved: "Approved at the last gate",
  noProcess: "The process is switched off",
  notOurs: "Not one of the-loop's pull requests",
};
