import { z } from "zod";
import { tolerate } from "../http/failures.js";
import { once } from "../once.js";
import type { Project } from "./project.js";
import * as replies from "./replies.js";

const withDiffs = z.object({
  diffs: z.array(z.object({ old_path: z.string(), new_path: z.string(), diff: z.string() })),
});

/** A line that a diff shows. One that was added has no old number, and one that was deleted no new one. */
interface DiffLine {
  oldPath: string;
  oldLine: number | null;
  newLine: number | null;
  /** Its hunk, down to this line. */
  hunk: string;
}

export interface Versions {
  /** Newest first. */
  all: replies.Version[];
  /** Null if the diff of that commit does not show the line. */
  lineAt(commit: string, path: string, side: "old" | "new", line: number): Promise<DiffLine | null>;
}

/** A merge request's diffs, each fetched when it is first needed. */
export async function versionsOf(project: Project, number: number): Promise<Versions> {
  const path = `/merge_requests/${number}/versions`;
  const all = (await project.list(path, replies.version)).sort((a, b) => b.id - a.id);
  const read = once((id: number) => project.get(`${path}/${id}`, withDiffs).catch(tolerate(404)));
  return {
    all,
    async lineAt(commit, newPath, side, line) {
      const version = all.find(({ head_commit_sha }) => head_commit_sha === commit);
      const file = version && (await read(version.id))?.diffs.find(({ new_path }) => new_path === newPath);
      const found = file && findLine(file.diff, side, line);
      return found ? { ...found, oldPath: file.old_path } : null;
    },
  };
}

function findLine(diff: string, side: "old" | "new", wanted: number): Omit<DiffLine, "oldPath"> | null {
  const lines = diff.split("\n");
  let [nextOld, nextNew, header] = [0, 0, 0];
  for (const [at, text] of lines.entries()) {
    const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (starts) [nextOld, nextNew, header] = [Number(starts[1]), Number(starts[2]), at];
    if (!/^[ +-]/.test(text)) continue;
    const oldLine = text.startsWith("+") ? null : nextOld++;
    const newLine = text.startsWith("-") ? null : nextNew++;
    if ((side === "old" ? oldLine : newLine) === wanted)
      return { oldLine, newLine, hunk: lines.slice(header, at + 1).join("\n") };
  }
  return null;
}
