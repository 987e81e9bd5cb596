import fc from "fast-check";
import { expect, test } from "vitest";
import { columns, forStream, paint, plain, shortened } from "../../src/cli/output.js";
import { annotations, checkText } from "../../src/cli/show/check-report.js";
import { readable } from "../../src/cli/show/markdown.js";
import { shellWord } from "../../src/shell-word.js";

const terminal = { isTTY: true, hasColors: () => true };
const pipe = { isTTY: false };
const shown = (markdown, width = Infinity) => forStream(pipe, readable(markdown, width));

test("our own styles reach a terminal, and never a pipe", () => {
  expect(forStream(terminal, paint("red", "no"))).toBe("\u001b[31mno\u001b[39m");
  expect(forStream(pipe, paint("red", "no"))).toBe("no");
});

test("no text of someone else's can control the terminal or pass for our styles", () => {
  const pieces = [
    "\u001b",
    "[8m",
    "]0;",
    "\u0007",
    "\r",
    "\n",
    "\u009b",
    "\uFDD0",
    "\u202E",
    "&#27;",
    "&#xFDD0;",
    "a ",
  ];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  const isInert = (text) => !/[^\P{Cc}\n\t]|\u202E/u.test(forStream(terminal, text));
  fc.assert(
    fc.property(texts, (text) => isInert(plain(text)) && isInert(readable(text, 80))),
    { seed: 1, numRuns: 500 },
  );
});

test("columns line up by what is seen, not by its styling", () => {
  const rows = [
    [paint("red", "a"), "1"],
    ["bcd", "2"],
  ];
  expect(forStream(pipe, columns(rows))).toBe("a    1\nbcd  2");
});

test("a word to copy is quoted when a shell would split it", () => {
  expect(["local:shop#1", "#1", "it's here"].map(shellWord)).toEqual(["local:shop#1", "'#1'", "'it'\\''s here'"]);
});

test("a comment is shown as on the page, without markers or markup", () => {
  const comment = [
    "<!-- the-loop:agent-comment -->\r\n### Ready for **review**",
    "> I edited a\\_b for @\u200Balice.\n>\n> - one\n>   - two",
    "<details><summary>Output</summary>\n\n```\nList<T>\n```\n\n</details>",
    "| Node | State |\n|---|---|\n| design | ~~passed~~ |",
    "See [the diff](https://example.com/d), then say `done`. <!-- hidden -->",
  ].join("\n\n");
  expect(shown(comment).split("\n\n")).toEqual([
    "Ready for review",
    "│ I edited a_b for @alice.\n│ \n│ - one\n│   - two",
    "Output",
    "    List<T>",
    "Node    State\ndesign  ~passed~",
    "See the diff (https://example.com/d), then say `done`.",
  ]);
});

test("a long line wraps inside its quote", () => {
  expect(shown(`> ${"word ".repeat(8)}`, 26)).toBe("│ word word word word word\n│ word word word");
});

const node = (name, status, more = {}) => ({ node: name, status, outcome: "", messages: [], forced: false, ...more });
const report = (nodes) => ({ workItem: "issue-1", loop: "a-loop", currentNode: "design", ok: false, nodes });

test("a forced or skipped node is never shown as a pass", () => {
  const nodes = [node("brainstorming", "skip"), node("plan", "pass", { forced: true }), node("design", "wait")];
  const text = forStream(pipe, checkText(report(nodes)));
  expect(text).toMatch(/brainstorming +skip\n.*plan +forced\n/);
  expect(text).not.toMatch(/pass|✓/);
});

test("an annotation is one line on its file, and nodes past the pointer get none", () => {
  const messages = ["100% empty\n::stop-commands::x (docs/a,b/design.md:7)", "warning: odd"];
  const nodes = [node("design", "block", { messages }), node("tasks", "block", { messages: ["missing (tasks.md)"] })];
  expect(annotations(report(nodes))).toEqual([
    "::error file=docs/a%2Cb/design.md,line=7,title=issue-1 design::100%25 empty%0A::stop-commands::x (docs/a,b/design.md:7)",
    "::warning title=issue-1 design::odd",
  ]);
  expect(forStream(pipe, checkText(report(nodes)))).not.toMatch(/^\s*::/m);
});

test("a long text is cut between characters", () => {
  expect([shortened("a\n🚀🚀🚀", 4), shortened("a 🚀🚀", 4)]).toEqual(["a 🚀…", "a 🚀🚀"]);
});
