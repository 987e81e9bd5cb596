import { useEffect, useRef } from "react";
import type { Changes } from "../../src/engine/review-view.js";
import { useRead } from "../data/use-read.js";
import { count } from "../format.js";
import { Fold } from "../ui/fold.js";
import { Loaded } from "../ui/states.js";
import { words } from "../words.js";
import { FileLines } from "./file-lines.js";
import { type DiffProps, materialKey } from "./material.js";

type File = Changes["files"][number];

interface Props extends DiffProps {
  changes: Changes;
  file: File;
  startsOpen: boolean;
}

/** What happened to the file itself, apart from its lines. */
function marksOf({ status, oldMode, mode, added }: File): string[] {
  const said = words.review.modes;
  const kind = mode ?? oldMode;
  return [
    status !== "modified" && status,
    oldMode && mode && oldMode !== mode ? `${said[oldMode]} → ${said[mode]}` : kind && kind !== "file" && said[kind],
    added === null && "binary",
  ].filter((mark) => typeof mark === "string");
}

function Content({ item, review, changes: { from, to }, file: { path, oldPath } }: Props) {
  const diff = useRead([...materialKey(item), "diff", from, path], async (operations) => {
    const request = { workItem: item.ref, from: from ?? "", to: to ?? "", path, oldPath: oldPath ?? undefined };
    return operations.diff(request);
  });
  const findings = item.evidence?.findings.filter(({ file, state }) => file === path && state === "open") ?? [];
  return (
    <Loaded query={diff}>
      {({ patch }) => <FileLines path={path} patch={patch} findings={findings} review={review} />}
    </Loaded>
  );
}

export function ChangedFile(props: Props) {
  const { item, file, wanted, startsOpen } = props;
  const element = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (wanted?.path !== file.path || !element.current) return;
    element.current.open = true;
    element.current.querySelector("summary")?.focus({ preventScroll: true });
    element.current.scrollIntoView();
  }, [wanted, file.path]);

  const hasFinding = item.evidence?.findings.some((finding) => finding.file === file.path && finding.state === "open");
  const summary = (
    <>
      <span className="file-name">{file.oldPath ? `${file.oldPath} → ${file.path}` : file.path}</span>
      {marksOf(file).map((mark) => (
        <span key={mark} className="count">
          {mark}
        </span>
      ))}
      {!!file.added && <span className="tinted tone-good">+{count(file.added)}</span>}
      {!!file.removed && <span className="tinted tone-bad">−{count(file.removed)}</span>}
    </>
  );
  return (
    <Fold ref={element} className="card file" startsOpen={startsOpen || hasFinding} summary={summary}>
      <Content {...props} />
    </Fold>
  );
}
