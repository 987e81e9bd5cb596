/** Rust keeps unit tests in the file that they test. */

const TEST_ATTRIBUTE = /^#\[\s*(cfg\(\s*(all\(\s*)?test\b|(\w+::)*test\b)/;
/** Comments, strings and characters, in which a brace counts for nothing; the start of an attribute; and what nests or ends. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|\br(#{0,9})"[\s\S]*?(?:"\1|$)|"(?:[^"\\]+|\\[\s\S])*"?|'(?:[^'\\]|\\.[^']{0,8})'|[{}[\]();#]/g;

/** A file's outermost items, parted into those that are built only for tests and the rest. */
export function splitRust(source: string): { code: string; tests: string } {
  const parts = { code: "", tests: "" };
  let [depth, start, isTest, isAboutFile] = [0, 0, false, false];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token === "#" && depth === 0) {
      isTest ||= TEST_ATTRIBUTE.test(source.slice(index, index + 80));
      isAboutFile = source[index + 1] === "!";
    }
    if (token === "{" || token === "[" || token === "(") depth++;
    if (token === "}" || token === "]" || token === ")") depth--;
    const ends = token === ";" || (token === "]" && isAboutFile) || (token === "}" && source[index + 1] !== ";");
    if (depth !== 0 || !ends) continue;
    parts[isTest ? "tests" : "code"] += source.slice(start, index + 1);
    [start, isTest, isAboutFile] = [index + 1, false, false];
  }
  return { code: parts.code + source.slice(start), tests: parts.tests };
}
