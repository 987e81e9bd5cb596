import { expect, test } from "vitest";
import { ownersOf } from "../../src/reading/code-owners.js";

const GLOBS = `# Everything, unless a later line says otherwise
*  @alice
*.sql @acme/dba @bob # the schema
/build/ @carol
docs/* @dave
vendor
my\\ notes/ @erin
`;

test.each([
  ["src/app.js", "@alice"],
  ["db/new/1.sql", "@acme/dba,@bob"],
  ["build/.env/x", "@carol"],
  ["src/build/x", "@alice"],
  ["docs/a.md", "@dave"],
  ["docs/api/a.md", "@alice"],
  ["lib/vendor/x.js", ""],
  ["my notes/a", "@erin"],
])("the last line that matches %s gives its owners", (path, owners) => {
  for (const text of [GLOBS, `\uFEFF${GLOBS.replaceAll("\n", "\r\n")}`, GLOBS.replaceAll("\n", "\r")])
    expect(ownersOf(text, [path], false).join(";")).toBe(owners);
});

test("regular expressions are read only where the forge has them", () => {
  const text = "!web/.* @alice\n.*\\\\.go @bob\n";
  expect(ownersOf(text, ["a/b.go", "a/b.c", "web/a.js"], true)).toEqual([["@bob"], ["@alice"]]);
  expect(ownersOf(text, ["a/b.go"], false)).toEqual([]);
});

test("each section that is not optional has its own owners", () => {
  const text = "* @alice\n[Database][2] @acme/dba\ndb/\n^[Docs] @carol\n*\n";
  expect(ownersOf(text, ["db/1.sql", "db/2.sql"], false)).toEqual([["@alice"], ["@acme/dba"]]);
});

test("a file in UTF-16 is refused, and not read as one that names no owner", () => {
  expect(() => ownersOf(Buffer.from(GLOBS, "utf16le").toString(), ["a.js"], false)).toThrow("Save it as UTF-8");
});
