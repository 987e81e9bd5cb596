import picomatch from "picomatch";
import { LoopError } from "../errors.js";

interface Rule {
  matches(path: string): boolean;
  owners: string[];
}

/** As in .gitignore, but `docs/*` does not reach into the folders of `docs`. */
function globMatcher(pattern: string): Rule["matches"] {
  const bare = pattern.replace(/^\/|\/$/g, "") || "**";
  const glob = /\/./.test(pattern) ? bare : `**/${bare}`;
  const globs = pattern.endsWith("/") ? [`${glob}/**/*`] : pattern.endsWith("/*") ? [glob] : [glob, `${glob}/**`];
  const matches = picomatch(globs, { dot: true, nonegate: true, nobrace: true, noextglob: true });
  return (path) => matches(path);
}

/** A leading `!` turns it round. What is no regular expression matches nothing. */
function regexMatcher(pattern: string): Rule["matches"] {
  try {
    const regex = new RegExp(`^(?:${pattern.replace(/^!/, "").replaceAll("\\\\", "\\")})$`);
    return (path) => regex.test(path) !== pattern.startsWith("!");
  } catch {
    return () => false;
  }
}

const SECTION = /^(\^?)\[[^\]]+\](?:\[\d+\])?(?:\s+(.*))?$/;

/** A file is one section, unless it has headings such as `[Database] @acme/dba`. Optional sections are left out. */
function sectionsOf(text: string, hasRegex: boolean): Rule[][] {
  let section = { rules: [] as Rule[], owners: [] as string[], isOptional: false };
  const sections = [section];
  for (const whole of text.split(/\r\n?|\n/)) {
    const line = whole.replace(/(^|\s)#.*/, "").trim();
    const heading = SECTION.exec(line);
    const [pattern, ...owners] = line.split(/(?<!\\)\s+/);
    if (heading) {
      section = { rules: [], owners: heading[2]?.split(/\s+/) ?? [], isOptional: heading[1] === "^" };
      sections.push(section);
    } else if (pattern) {
      const matchers = [globMatcher(pattern.replaceAll("\\ ", " ")), ...(hasRegex ? [regexMatcher(pattern)] : [])];
      const matches = (path: string) => matchers.some((matcher) => matcher(path));
      section.rules.push({ matches, owners: owners.length > 0 ? owners : section.owners });
    }
  }
  return sections.filter(({ isOptional }) => !isOptional).map(({ rules }) => rules);
}

/** The lists of owners of these paths, each once. In a section, the last line that matches a path decides. */
export function ownersOf(text: string, paths: string[], hasRegex: boolean): string[][] {
  // Read as UTF-8, a file in UTF-16 would name no owner, and so let anyone approve.
  if (text.includes("\0")) throw new LoopError("refused", "CODEOWNERS is not UTF-8 text. Save it as UTF-8.");
  const lists = sectionsOf(text, hasRegex).flatMap((rules) =>
    paths.map((path) => rules.findLast(({ matches }) => matches(path))?.owners ?? []),
  );
  return [...new Map(lists.filter((owners) => owners.length > 0).map((owners) => [owners.join(), owners])).values()];
}
