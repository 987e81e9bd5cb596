import fc from "fast-check";
import { expect, test } from "vitest";
import { readBoxes } from "../../src/reading/boxes.js";
import { ticketText } from "../../src/reading/inert.js";
import { ownText } from "../../src/reading/own-words.js";
import { nodesIn } from "../../src/trackers/jira/adf.js";
import { fromAdf } from "../../src/trackers/jira/from-adf.js";
import { toAdf } from "../../src/trackers/jira/to-adf.js";
import { adfProblem, doc, node, shown, text, typed } from "../support/jira/adf.js";
import { hostileMarkdown } from "./hostile-markdown.js";

const LAYOUT =
  /^(doc|text|hardBreak|paragraph|heading|blockquote|codeBlock|rule|(bullet|ordered)List|listItem|table\w*)$/;
const paragraph = (...content) => node("paragraph", ...content);

test("any text becomes a valid document of text, links and layout alone", () => {
  fc.assert(
    fc.property(hostileMarkdown, (source) => {
      const made = toAdf(source);
      expect(adfProblem(made)).toBeNull();
      const nodes = nodesIn(made);
      expect(nodes.filter(({ type }) => !LAYOUT.test(type))).toEqual([]);
      const marks = nodes.flatMap((each) => each.marks ?? []);
      expect(
        marks.filter(({ type, attrs }) => !/^(strong|em|strike|code|https?:.*)$/.test(attrs?.href ?? type)),
      ).toEqual([]);
    }),
    { seed: 16, numRuns: 600 },
  );
});

test("Jira's own markup and a mention are shown as they were written", () => {
  const source = "@alice [~accountid:5b0b] {panel}x{panel} !a.png! h1. y";
  expect(toAdf(source).content).toEqual([paragraph({ type: "text", text: source })]);
});

test("what a quote cannot hold keeps its words", () => {
  const made = toAdf("> # Plan\n> > deeper\n>\n> | a | b |\n> | - | - |\n> | 1 | 2 |");
  expect([adfProblem(made), shown(made)]).toEqual([null, "Plan\ndeeper\na | b\n1 | 2"]);
});

test("Markdown comes back from Jira as it went", () => {
  const source = [
    "## Plan",
    "**Bold**, *slanted*, `code` and [a link](https://example.com/a)\non two lines",
    "> Quoted\n> \n> ```js\n> a < b\n> ```",
    "3. One\n   more\n4. Two",
    "| a | b |\n| --- | --- |\n| 1 | x \\| y |",
    "---",
  ].join("\n\n");
  expect(fromAdf(toAdf(source))).toBe(source);
});

test.for([["é"], ["🙂"], ["> - **a** `b`\n"], ["```\n"], ["\u0001"]])(
  "65,536 characters of %j are cut visibly, and keep how to answer",
  ([unit]) => {
    const made = toAdf(`Read this.\n\n${unit.repeat(65_536 / unit.length)}\n\nReply **approved** to go on.`);
    expect(adfProblem(made)).toBeNull();
    expect(shown(made)).toMatch(/^Read this\..*more characters left out\).*Reply approved to go on\.$/s);
  },
);

test("nothing that Jira shows as quoted, as code or as struck out counts as a person's own words", () => {
  fc.assert(
    fc.property(hostileMarkdown, hostileMarkdown, (before, after) => {
      const said = `${before}approved${after}`;
      for (const block of [
        node("blockquote", paragraph(text(said))),
        node("codeBlock", text(said)),
        paragraph(text("not"), text(said, "strike")),
      ]) {
        expect(ownText(fromAdf(doc(block)))).not.toContain("approved");
      }
    }),
    { seed: 16, numRuns: 300 },
  );
});

test("HTML that a person typed hides nothing", () => {
  expect(ownText(ticketText(fromAdf(typed("Drop <!-- this --> and \\<script>"))))).toBe(
    "Drop <!-- this --> and \\<script>",
  );
});

test("boxes are read from action items, from a list and from plain typing", () => {
  const item = (state, words) => ({ ...node("taskItem", text(words)), attrs: { localId: words, state } });
  const reply = doc(
    { ...node("taskList", item("TODO", "design"), item("DONE", "evidence")), attrs: { localId: "list" } },
    node("bulletList", node("listItem", paragraph(text("[ ] "), text("brainstorming", "code")))),
    paragraph(text("- [ ] self-review")),
  );
  expect(adfProblem(reply)).toBeNull();
  expect(readBoxes(fromAdf(reply)).map(({ token, ticked }) => `${token} ${ticked}`)).toEqual([
    "design false",
    "evidence true",
    "brainstorming false",
    "self-review false",
  ]);
});

test("mentions, emoji, dates, cards and panels are read as their words", () => {
  const inline = (type, attrs) => [{ type, attrs }, text(" ")];
  const content = [
    ...inline("mention", { id: "5b0b", text: "@Bob Reviewer" }),
    ...inline("emoji", { shortName: ":thumbsup:", text: "👍" }),
    ...inline("date", { timestamp: "1798761600000" }),
    ...inline("inlineCard", { url: "https://example.com/browse/SHOP-2" }),
  ];
  const written = doc({ ...node("panel", paragraph(...content)), attrs: { panelType: "info" } });
  expect(adfProblem(written)).toBeNull();
  expect(fromAdf(written)).toBe("@Bob Reviewer 👍 2027-01-01 https://example.com/browse/SHOP-2 ");
});
