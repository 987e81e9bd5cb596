import picomatch from "picomatch";

/** Tests a path from the repository's root. A `*` also matches a name that begins with a dot. */
export function matchesAny(globs: string[]): (path: string) => boolean {
  const matches = picomatch(globs, { dot: true });
  return (path) => matches(path);
}
