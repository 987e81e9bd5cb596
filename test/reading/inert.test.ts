import { describe, expect, it } from "vitest";
import {
  commitMessage,
  cut,
  fenced,
  inline,
  quoted,
  redact,
  ticketText,
  titleOf,
  withoutClosingKeywords,
} from "../../src/reading/inert.js";
import { markdown } from "../../src/reading/markdown.js";
import { OWN_MARKER } from "../../src/reading/markers.js";

it.each([
  ["a <!-- hidden --> b", "a  b"],
  ["a\r\n\r\n<!--\r\nhidden\r\n\r\nmore\r\n-->\r\nb", "a\n\n\nb"],
  ["a\n\n<!-- never closed\n\nhidden", "a\n\n"],
  ["a <!-- never closed", "a <!-- never closed"],
  ["`<!-- shown -->` <!-- hidden -->", "`<!-- shown -->` "],
  ["```html\n<!-- shown -->\n```", "```html\n<!-- shown -->\n```"],
  ["\u200B```\n<!-- hidden -->", "```\n"],
  ["|a|\n|-|\n|b<!-- hidden -->|", "|a|\n|-|\n|b|"],
  ["[//]: # (hidden)\n\na", "\n\na"],
  ["a\u200B\u202Eb\u{E0041}\u001Bc", "abc"],
  ["👩‍💻 ❤️", "👩‍💻 ❤️"],
])("the ticket %j shows %j", (body, shown) => expect(ticketText(body)).toBe(shown));

describe("quoted", () => {
  it("quotes every line, whatever its ending", () => {
    expect(quoted("a\rb\r\n\nc\n")).toBe("> a\n> b\n>\n> c");
  });

  it("defuses HTML, mentions and link definitions, and stays readable", () => {
    const text = "</blockquote> <!-- x @bob a@example.com";
    expect(quoted(text)).not.toMatch(/<\/|<!|@bob/);
    expect(quoted(text).replaceAll("\u200B", "")).toBe(`> ${text}`);
    expect(markdown.render(`${quoted("[x]: /elsewhere")}\n\n[x]`)).not.toContain("<a");
  });

  it("leaves inline code fit to copy", () => {
    const text =
      "Run `npm i @types/node` for `List<T>`, `if a[0]: b`, `fixes #1`, `https://a.example/@b` or `` `@a` ``.";
    expect(quoted(`${text}\ncc @bob`)).toBe(`> ${text}\n> cc @\u200Bbob`);
  });

  it.each([
    "\\`@bob`",
    "`a\nb` `@bob`",
    "| a |\n|-|\n| `x|@bob` |",
    "[a](`) @bob `",
    "https://example.com/` @bob `",
    "$a`b$ @bob `",
  ])("mentions nobody in %j, which only looks like code", (text) => expect(quoted(text)).not.toContain("@bob"));

  it("is never cut inside inline code, which would then be text", () => {
    const text = quoted(`See \`@bob <details> ${"and more ".repeat(9)}\` there`);
    for (let max = 40; max < text.length; max++) expect(cut(text, max)).not.toMatch(/^[^`]*`[^`]*$/);
  });

  it("leaves fenced code fit to copy, except for a marker", () => {
    expect(quoted("```\n@Test <T>\n```")).toBe("> ```\n> @Test <T>\n> ```");
    expect(quoted(`\`\`\`\n${OWN_MARKER}\n\`\`\``)).not.toContain(OWN_MARKER);
  });
});

it("shows inline text letter for letter", () => {
  expect(markdown.render(inline("# *a*\n[b](c) <i> snake_case &amp;"))).toBe(
    "<p># *a* [b](c) &lt;i&gt; snake_case &amp;amp;</p>\n",
  );
  expect(inline("@bob")).not.toContain("@bob");
});

it("fences text with a fence of its own", () => {
  expect(fenced("```\nx\n", "js")).toBe("````js\n```\nx\n````");
});

it("cuts visibly, within the limit", () => {
  expect(cut("short", 5)).toBe("short");
  expect(cut("a".repeat(100), 40)).toBe("aaaaaaaa… (92 more characters left out)");
  expect(cut("😀😀😀", 4)).toBe("😀…");
});

it("redacts each spelling of a secret, the longest first", () => {
  expect(redact("k/1+x k%2F1%2Bx k/1 k/\u200B1", ["k/1", "k/1+x", ""])).toBe(
    "[redacted] [redacted] [redacted] [redacted]",
  );
});

it.each([
  ["Fixes #1", "Fixes ticket #1"],
  ["fix: #1", "fix: ticket #1"],
  ["Fixes#1", "Fixes ticket #1"],
  ["Implements issues #1 and #2", "Implements tickets #1 and #2"],
  ["Closes group/team/app#2", "Closes ticket group/team/app#2"],
  ["Resolves SHOP-12, and fixes UTF-8 input", "Resolves \u200BSHOP-12, and fixes UTF-8 input"],
  ["See fixtures#2", "See fixtures#2"],
  ["**closes:** acme/app#2", "**closes:** ticket acme/app#2"],
  ["RESOLVED https://example.com/a/b/issues/3", "RESOLVED ticket https://example.com/a/b/issues/3"],
  ["Fix the prefix #1", "Fix the prefix #1"],
])("%j closes nothing as %j", (text, inert) => expect(withoutClosingKeywords(text)).toBe(inert));

it.each([
  ["## Summary\n\n**Added** retries.\nMore.", "Added retries"],
  ["Done! Renamed `a`.", "Renamed `a`"],
  ["```\nlog\n```", "Fallback"],
  ["word ".repeat(30), `${"word ".repeat(14).trim()}…`],
])("the report %j has the title %j", (report, title) => {
  expect(titleOf(report, "Fallback")).toBe(title);
});

it("writes a commit message that sets nothing off", () => {
  expect(commitMessage("Add retries [skip ci]\r\n\r\nFixes #4 [CI SKIP] @bob\n\nskip-checks: true", "x")).toBe(
    "Add retries (skip-ci)\n\nFixes ticket #4 (CI-SKIP) @\u200Bbob\n\nskip checks: true",
  );
  expect(commitMessage(" ", "Work on [no ci]")).toBe("Work on (no-ci)");
});
