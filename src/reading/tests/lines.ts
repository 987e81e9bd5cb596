/** Source text as lines to compare. */

/** Less comments, indentation and blank lines. It knows no language, so it drops only comments that open a line. */
export function codeLines(text: string): string[] {
  const lines: string[] = [];
  let closer: string | null = null;
  for (const raw of text.split("\n")) {
    let line = raw.trim();
    const opener: string | undefined = closer ? undefined : /^(\/\*|"""|''')(?![,)])/.exec(line)?.[1];
    if (opener) {
      closer = opener === "/*" ? "*/" : opener;
      line = line.slice(opener.length);
    }
    if (closer) {
      const end = line.indexOf(closer);
      if (end < 0) continue;
      line = line.slice(end + closer.length).trim();
      closer = null;
    } else if (line.split('"""').length === 2) closer = '"""';
    if (line && !/^(\/\/(?!go:build| \+build)|#(?!\[|!\[|if|define|undef))/.test(line)) lines.push(line);
  }
  return lines;
}

/** The members of `items` that `others` lacks, with each of `others` used up by one match. */
export function without<T>(items: T[], others: T[], keyOf: (item: T) => string = String): T[] {
  const left = new Map<string, number>();
  for (const key of others.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

/** Only the start of a line is searched, so that a minified file cannot keep a pattern busy. */
export const linesWith =
  (pattern: RegExp) =>
  (text: string): string[] =>
    codeLines(text).filter((line) => pattern.test(line.slice(0, 2000)));
