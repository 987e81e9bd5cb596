import picomatch from "picomatch";

/** Tests a path from the repository's root. A `*` also matches a name that begins with a dot. */
export function matchesAny(globs: string[]): (path: string) => boolean {
  const matches = picomatch(globs, { dot: true });
  return (path) => matches(path);
}

/** The same for a list in which a folder stands for all that is in it, and a glob that opens with `!` takes paths out again. */
export function matchesList(globs: string[]): (path: string) => boolean {
  const withFolders = (list: string[]) =>
    list.map((glob) => glob.replace(/^!?(\.?\/)?|\/$/g, "") || "**").flatMap((glob) => [glob, `${glob}/**`]);
  const wanted = withFolders(globs.filter((glob) => !glob.startsWith("!")));
  const ignore = withFolders(globs.filter((glob) => glob.startsWith("!")));
  const matches = picomatch(wanted, { dot: true, ignore, flags: "s" });
  return (path) => matches(path);
}
