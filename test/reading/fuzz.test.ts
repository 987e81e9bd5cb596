import fc from "fast-check";
import { expect, it } from "vitest";
import { appendToSection, outline, sectionText } from "../../src/reading/artifact.js";
import { readBoxes } from "../../src/reading/boxes.js";
import { readCommand } from "../../src/reading/commands.js";
import { readGoal } from "../../src/reading/goal.js";
import { commitMessage, cut, fenced, inline, quoted, ticketText } from "../../src/reading/inert.js";
import { markdown } from "../../src/reading/markdown.js";
import { isOwn, OWN_MARKER } from "../../src/reading/markers.js";
import { hasQuestion } from "../../src/reading/question.js";
import { readAdhocReply, readApproval } from "../../src/reading/verdicts.js";
import { DEFAULT_KEYWORDS } from "../support/keywords.js";

const piece = fc.constantFrom(
  ...["\n", "\n", "\n\n", " ", "    ", "\t", ". ", ", ", "?", "> ", "- ", "- [ ] ", "- [x] ", "## ", "---\n"],
  ...["`", "```", "~~", "~~~", "**", "[", "]", "]: ", "(", "|", "\\", "<", "<!--", "-->", "&#64;", "@bob", "👍"],
  ...["<blockquote>", "</blockquote>", "<code>", "</code>", "<pre>", "<details>", OWN_MARKER],
  ...["lgtm", "approved", "done", "not ", "needs work", "the-loop start", "the-loop stop", "design"],
  ...["goal: ", "success criteria:", "status: approved", "trust boundary", "[skip ci]", "fixes #1"],
);
const markup = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));
const anything = fc
  .array(
    fc.oneof(
      piece,
      piece,
      fc.constantFrom("\r", "\u200B", "\u2028", "\0", "QUESTION:"),
      fc.string({ unit: "binary", maxLength: 3 }),
    ),
    { maxLength: 25, size: "max" },
  )
  .map((pieces) => pieces.join(""));

function always(texts: fc.Arbitrary<string>, holds: (text: string) => void) {
  fc.assert(
    fc.property(texts, (text) => void holds(text)),
    { seed: 7, numRuns: 400 },
  );
}

function readings(body: string) {
  return {
    own: isOwn(body),
    command: readCommand(body, DEFAULT_KEYWORDS).reading,
    approval: readApproval(body).reading,
    reply: readAdhocReply(body).reading,
    boxes: readBoxes(body),
    goal: readGoal(body) !== null,
  };
}

it("reads any text the same with CRLF and a byte order mark", () => {
  const all = (text: string) => [
    readings(text),
    hasQuestion(text),
    ticketText(text),
    outline(text),
    sectionText(text, "design"),
  ];
  always(anything, (text) => {
    const plain = text.replace(/[\r\uFEFF]/g, "");
    expect(all(`\uFEFF${plain.replaceAll("\n", "\r\n")}`)).toEqual(all(plain));
  });
});

it("reads a comment the same in capitals", () => {
  always(markup, (text) => expect(readings(text.toUpperCase())).toEqual(readings(text)));
});

it("finds nothing in quoted or fenced text, and still reads what follows it", () => {
  always(anything, (text) => {
    for (const inert of [quoted(text), fenced(text)]) {
      expect(readings(inert)).toEqual(readings(""));
      expect(readings(`${inert}\n\napproved`)).toEqual(readings("approved"));
      expect(inert).not.toContain("<!-- the-loop:");
    }
  });
});

it("lets no raw HTML or mention out of a quote", () => {
  always(anything, (text) => {
    const tokens = markdown.parse(quoted(text), {}).flatMap((token) => token.children ?? [token]);
    expect(tokens.filter(({ type }) => type.startsWith("html"))).toEqual([]);
    const prose = tokens.filter(({ type }) => type === "text").map(({ content }) => content);
    expect(prose.join(" ")).not.toMatch(/(?<!\w)@bob/);
  });
});

it("renders inline text as one plain paragraph", () => {
  always(anything, (text) => {
    expect(markdown.render(inline(text))).toMatch(/^(?:<p>[^<\n]*<\/p>\n)?$/);
  });
});

it("keeps a cut within its limit and its characters whole", () => {
  always(anything, (text) => {
    for (const max of [0, 3, 40, 41]) {
      expect(cut(text, max).length).toBeLessThanOrEqual(max);
      expect(cut(text, max)).not.toMatch(/\p{Surrogate}/u);
    }
  });
});

it("writes a short subject and an inert message from any report", () => {
  always(anything, (text) => {
    const message = commitMessage(text, "Work");
    expect(message).toMatch(/^.{1,72}(?:\n\n|$)/);
    expect(message).not.toMatch(/\[skip ci\]|\bfixes #1/);
  });
});

it("sees nothing added to an unchanged artifact, and sees what was appended", () => {
  always(anything, (text) => {
    expect(outline(text, text).sections.filter(({ added }) => added)).toEqual([]);
    const log = `## Log\n\nfirst\n\n## Other\n\n${text}`;
    expect(outline(appendToSection(log, "log", "first"), log).sections[0]?.added).toBe(true);
  });
});
