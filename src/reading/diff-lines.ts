/** Tells whether a unified diff shows a line of a file's new version. A file whose name git had to quote has none. */
export function linesShownBy(patch: string): (path: string, line: number) => boolean {
  const hunks = new Map<string, { first: number; count: number }[]>();
  for (const file of patch.split(/(?:^|\n)diff --git /)) {
    // Only "\n" ends a line here: a file's own text may hold any other line break.
    const path = /\n\+\+\+ b\/([^\t\n]+)/.exec(file.split("\n@@", 1)[0] ?? "")?.[1];
    const headers = [...file.matchAll(/\n@@ -\S+ \+(\d+)(?:,(\d+))? @@/g)];
    const ranges = headers.map(([, first, count = "1"]) => ({ first: Number(first), count: Number(count) }));
    if (path) hunks.set(path, ranges);
  }
  return (path, line) => hunks.get(path)?.some(({ first, count }) => line >= first && line < first + count) ?? false;
}
