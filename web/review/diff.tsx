import { useState } from "react";
import type { Changes } from "../../src/engine/review-view.js";
import { count, shortCommit } from "../format.js";
import { Empty, Loaded } from "../ui/states.js";
import { words } from "../words.js";
import { ChangedFile } from "./changed-file.js";
import { type DiffProps, useChanges } from "./material.js";

/** Files are opened from the top until they come to this many, or to this many lines, and a long one never is. */
const OPEN = { files: 20, lines: 2000, linesOfOne: 500 };
const LISTED = 200;

function Files({ changes, ...props }: DiffProps & { changes: Changes }) {
  const { item, wanted } = props;
  const [listed, setListed] = useState(LISTED);
  // The work comes first; the process's own record follows, folded.
  const isRecord = ({ path }: { path: string }) => path.includes(`/${item.workItem}/`);
  const files = [...changes.files.filter((file) => !isRecord(file)), ...changes.files.filter(isRecord)];
  const shown = Math.max(listed, files.findIndex(({ path }) => path === wanted?.path) + 1);
  const left = { ...OPEN };

  return (
    <>
      {files.slice(0, shown).map((file) => {
        const size = (file.added ?? 0) + (file.removed ?? 0);
        const startsOpen = !isRecord(file) && size <= Math.min(OPEN.linesOfOne, left.lines) && left.files > 0;
        if (startsOpen) Object.assign(left, { files: left.files - 1, lines: left.lines - size });
        return <ChangedFile key={file.path} {...props} changes={changes} file={file} startsOpen={startsOpen} />;
      })}
      {files.length > shown && (
        <button type="button" className="button" onClick={() => setListed(shown + LISTED)}>
          {words.review.moreFiles(count(files.length - shown))}
        </button>
      )}
    </>
  );
}

function Totals({ files }: Pick<Changes, "files">) {
  const sum = (name: "added" | "removed") => count(files.reduce((total, file) => total + (file[name] ?? 0), 0));
  return (
    <small className="totals">
      {words.review.files(files.length)}
      <span className="tinted tone-good">+{sum("added")}</span>
      <span className="tinted tone-bad">−{sum("removed")}</span>
    </small>
  );
}

export function Diff(props: DiffProps) {
  const [narrowed, setNarrowed] = useState(false);
  const lastReviewed = useChanges(props.item).data?.lastReviewed ?? undefined;
  const since = narrowed ? lastReviewed : undefined;
  const changes = useChanges(props.item, since);
  return (
    <div className="stack close">
      <div className="diff-head">
        {lastReviewed && (
          <div className="chips">
            <button type="button" aria-pressed={!narrowed} onClick={() => setNarrowed(false)}>
              {words.review.all}
            </button>
            <button
              type="button"
              aria-pressed={narrowed}
              title={shortCommit(lastReviewed)}
              onClick={() => setNarrowed(true)}
            >
              {words.review.since}
            </button>
          </div>
        )}
        {!!changes.data?.files.length && <Totals files={changes.data.files} />}
      </div>
      <Loaded query={changes}>
        {(data) =>
          data.files.length > 0 ? (
            <Files key={data.from} {...props} changes={data} />
          ) : (
            <Empty says={since ? words.review.nothingSince : words.item.noChanges} />
          )
        }
      </Loaded>
    </div>
  );
}
