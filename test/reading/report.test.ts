import { describe, expect, it } from "vitest";
import { addressees } from "../../src/reading/addressees.js";
import { commitMessage, quoted } from "../../src/reading/inert.js";
import { linksIn } from "../../src/reading/links.js";
import { markdown } from "../../src/reading/markdown.js";
import { prose } from "../../src/reading/prose.js";
import { splitReport } from "../../src/reading/report.js";

it("splits a last message into its report, its replies and the description", () => {
  const message = [
    "Round half up",
    "**REPLY 2:** Put back.",
    "```",
    "REPLY 3: only code",
    "```",
    "REPLY 1:",
    "DESCRIPTION: Round prices",
    "",
    "## Description:",
    "QUESTION: in euros too?",
  ];
  expect(splitReport(message.join("\r\n"))).toEqual({
    report: "Round half up\nQUESTION: in euros too?",
    replies: new Map([[2, "Put back.\n```\nREPLY 3: only code\n```"]]),
    description: "Round prices\n\n## Description:",
  });
});

describe("a description", () => {
  it("keeps its headings, boxes and code, and loses the template's comments", () => {
    const text = "## Why\n\n- [x] `List<T>` from `@types/node`\n\n```java\n@Test <T>\n```";
    expect(prose(`<!-- Say why -->\n${text}`)).toBe(text);
  });

  const record = "### the-loop's record\n\n- **Tests:** passed (`npm test`, run by the-loop on 1234567)";

  it.each([
    "Thanks @bob, fixes #3",
    "Fixes\n#3",
    "`fixes #3` [skip ci]",
    "\\`@bob`",
    "`` `@bob` `<details>",
    "| a |\n|-|\n| `x|@bob` |",
    "`a\nb`@bob`",
    "<details><summary>More</summary>",
    "<table><tr><td>",
    "text <!-- never closed",
    "```\nnever closed",
    "- item\n  ~~~\n\n@bob",
    "/merge",
    "[record]: https://example.com",
    "<!-- the-loop:status -->",
    record,
    record.replace("'", "&#39;").replace("###", "#"),
  ])("%j sets nothing off, and leaves what follows it alone", (text) => {
    const shown = prose(text);
    const html = markdown.render(`${shown}\n\n### Ours [record]`);
    expect(html).toMatch(/<h3>Ours \[record\]<\/h3>\n$/);
    expect(html.replace(/<code.*?<\/code>/gs, "")).not.toMatch(/@bob|<(?:details|!--|strong|h\d>the)|^<table><tr>/);
    expect(shown).not.toMatch(/fixes\s#|\[skip|^\/|<!-- the-loop/im);
  });

  it("is no different as a commit's message, which credits nobody either", () => {
    expect(commitMessage(`Fix it\n\n${record}\n\nReviewed-by: Alice <a@example.com>`, "")).toBe(
      "Fix it\n\n(the agent says) the-loop's record\n\n(the agent says) Tests: passed (`npm test`, run by the-loop on 1234567)\n\nReviewed by: Alice <a@example.com>",
    );
  });

  it("closes no ticket from a comment either, as one on Gitea can", () => {
    expect(quoted("Closes #3")).toBe("> Closes ticket #3");
  });
});

it("finds what a text points to, outside code", () => {
  const text = `See #12, acme/shop#13 (https://example.com/a). \`#14\` [#15](/b) ![](attachments/c)

<img width="3" src="https://example.com/d?a=1&amp;b=2">

> #12 and SHOP-7

    #16`;
  expect(linksIn(text)).toEqual([
    ...["#12", "acme/shop#13", "https://example.com/a", "/b", "attachments/c"],
    ...["https://example.com/d?a=1&b=2", "SHOP-7"],
  ]);
});

it.each([
  ["@bob can you take a look?", ["bob"]],
  ["@Bob, @carol: thoughts?\n\nThe naming worries me.", ["bob", "carol"]],
  ["Hey @acme/web is this how you do it?", ["acme/web"]],
  ["@bob have a look when you can", ["bob"]],
  ["cc @bob", ["bob"]],
  ["Thanks @bob! 🎉", ["bob"]],
  ["What do you think, @bob?", ["bob"]],
  ["@bob agreed. @bot please do that", ["bob", "bot"]],
  ["Please add a test. cc @bob", []],
  ["Thanks @bob! Please add a test.", []],
  ["@bob is right, add a test", []],
  ["@bob's point stands", []],
  ["@bob suggested a test, so add one", []],
  ["@types/node should be a devDependency", []],
  ["`@Override` is missing", []],
  ["> @bob can you look?\n\nAdd a test", []],
  ["Write to bob@example.com", []],
])("%j is addressed to %j", (body, names) => expect(addressees(body)).toEqual(names));
