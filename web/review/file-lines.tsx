import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { type ChangeData, Decoration, Diff, getChangeKey, Hunk, type HunkData, parseDiff } from "react-diff-view";
import { useViewer } from "../data/use-read.js";
import { count } from "../format.js";
import type { LineComment, Review } from "../item/use-review.js";
import { words } from "../words.js";
import { type Finding, FindingText } from "./evidence.js";
import { highlight } from "./highlight.js";

const LINES_AT_ONCE = 1000;

function firstLines(hunks: HunkData[], amount: number): HunkData[] {
  let left = amount;
  return hunks.flatMap((hunk) => {
    const changes = hunk.changes.slice(0, left);
    left -= changes.length;
    return changes.length > 0 ? { ...hunk, changes } : [];
  });
}

/** A line is known by its number in the new file, unless it was removed. */
const placeOf = (change: ChangeData): Pick<LineComment, "side" | "line"> => ({
  side: change.type === "delete" ? "old" : "new",
  line: change.type === "normal" ? change.newLineNumber : change.lineNumber,
});

/** A file is one stop of the Tab key, and the arrow keys go from line to line. */
function moveFocus(event: KeyboardEvent<HTMLButtonElement>) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...(event.currentTarget.closest("table")?.querySelectorAll<HTMLElement>(".line-button") ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
}

interface Props {
  path: string;
  /** Null if the file is too large. */
  patch: string | null;
  findings: Finding[];
  review: Review;
}

export function FileLines({ path, patch, findings, review }: Props) {
  const { authorized } = useViewer();
  const [amount, setAmount] = useState(LINES_AT_ONCE);
  const all = useMemo(() => (patch ? (parseDiff(patch)[0]?.hunks ?? []) : []), [patch]);
  const hunks = useMemo(() => firstLines(all, amount), [all, amount]);
  const tokens = useMemo(() => highlight(path, hunks), [path, hunks]);
  const changes = hunks.flatMap((hunk) => hunk.changes);
  const hidden = all.reduce((sum, hunk) => sum + hunk.changes.length, 0) - changes.length;

  const { lines } = review.draft;
  const commentOn = (change: ChangeData) => {
    const { side, line } = placeOf(change);
    return lines.find((comment) => comment.path === path && comment.side === side && comment.line === line);
  };
  const isAt = (change: ChangeData, { line }: Finding) => change.type !== "delete" && placeOf(change).line === line;
  const draw = (finding: Finding) => <FindingText key={`${finding.by} ${finding.text}`} finding={finding} />;

  const [opened, setOpened] = useState<ChangeData>();
  function begin(change: ChangeData) {
    setOpened(change);
    if (!commentOn(change))
      review.edit({ lines: [...lines, { path, ...placeOf(change), code: change.content, text: "" }] });
  }

  const widgets: Record<string, ReactNode> = {};
  for (const change of changes) {
    const [found, comment] = [findings.filter((finding) => isAt(change, finding)), commentOn(change)];
    if (found.length === 0 && !comment) continue;
    const replace = (next: LineComment[]) =>
      review.edit({ lines: lines.flatMap((other) => (other === comment ? next : other)) });
    widgets[getChangeKey(change)] = (
      <div className="stack close at-line">
        {found.map(draw)}
        {comment && (
          <textarea
            aria-label={words.review.onLine(comment)}
            placeholder={words.review.placeholder}
            rows={2}
            // biome-ignore lint/a11y/noAutofocus: the person has just asked for this box.
            autoFocus={change === opened}
            value={comment.text}
            onChange={({ target }) => replace([{ ...comment, text: target.value }])}
            onBlur={() => comment.text.trim() || replace([])}
          />
        )}
      </div>
    );
  }
  const elsewhere = findings.filter((finding) => !changes.some((change) => isAt(change, finding)));

  return (
    <>
      {elsewhere.length > 0 && <div className="stack close at-line">{elsewhere.map(draw)}</div>}
      {hunks.length === 0 ? (
        <p className="padded muted">{patch === null ? words.review.tooLarge : words.review.noLines}</p>
      ) : (
        <Diff
          viewType="unified"
          diffType="modify"
          hunks={hunks}
          tokens={tokens}
          widgets={widgets}
          renderGutter={({ change, side, renderDefault }) =>
            authorized && side === placeOf(change).side ? (
              <button
                type="button"
                className="line-button"
                aria-label={words.review.addOnLine(placeOf(change))}
                tabIndex={change === changes[0] ? 0 : -1}
                onKeyDown={moveFocus}
                onClick={() => begin(change)}
              >
                {renderDefault()}
              </button>
            ) : (
              renderDefault()
            )
          }
        >
          {(shown) =>
            shown.flatMap((hunk) => [
              <Decoration key={`over ${hunk.content}`}>{hunk.content}</Decoration>,
              <Hunk key={hunk.content} hunk={hunk} />,
            ])
          }
        </Diff>
      )}
      {hidden > 0 && (
        <button type="button" className="button quiet more-lines" onClick={() => setAmount(2 * amount)}>
          {words.review.moreLines(count(hidden))}
        </button>
      )}
    </>
  );
}
