import { describe, expect, test } from "vitest";
import { loadTemplate } from "../../src/config/loops/files.js";
import { story } from "../support/walk.js";
import { ARTIFACTS, at, doc, LOG_SECTIONS } from "../support/walk-work.js";

/** What the gate says of a first attempt at this node that writes only these files. Null if it lets them pass. */
function findings(node, files, item = story()) {
  const write = Object.fromEntries(Object.entries(files).map(([name, text]) => [at(name), text]));
  item.agent(node, { write }).hold("turn");
  if (["context-intake", "scoped-plan"].includes(node)) item.contribute();
  else item.say("the-loop start").say("- [x] design-critic-review\n\nthe-loop execute");
  if (item.state.stateFile.currentNode !== node) item.force(node);
  item.answer("turn");
  return item.findings()[0] ?? (item.state.stateFile.nodes[node].exitedAt ? null : "It was not judged");
}

const title = (section) => [section].flat()[0];

describe.each(Object.entries(ARTIFACTS))("%s", (node, [file, sections]) => {
  test("names every missing section at once", () => {
    const said = findings(node, { [file]: doc(["Notes"]) });
    for (const section of sections) expect(said).toContain(`"${title(section)}" is missing`);
  });

  test("is not passed by an untouched template, even a locked one", () => {
    const said = findings(node, { [file]: loadTemplate(file).replace("draft", "approved") });
    expect(said).toContain(`"${title(sections[0])}" is empty`);
  });

  test(node === "context-intake" ? "takes a draft" : "needs its file locked", () => {
    const said = findings(node, { [file]: doc(sections, "draft") });
    expect(said).toEqual(node === "context-intake" ? null : expect.stringContaining("status: approved"));
  });

  test("has its diagrams linted", () => {
    expect(findings(node, { [file]: `${doc(sections)}\n\`\`\`mermaid\n\`\`\`\n` })).toMatch(/mermaid/i);
  });
});

test("a brainstorm is optional, and shown as a skip when none was written", () => {
  const item = story();
  expect(findings("brainstorming", {}, item)).toBeNull();
  expect(item.check("brainstorming").status).toBe("skip");
  expect(item.progress("brainstorming")).not.toBe("passed");
});

test("requirements are exactly one of two files", () => {
  const good = doc(ARTIFACTS["requirements-definition"][1]);
  const judge = (files) => findings("requirements-definition", files);
  expect(judge({})).toContain("requirements.md or bugfix.md is missing");
  expect(judge({ "bugfix.md": good })).toBeNull();
  expect(judge({ "bugfix.md": good, "requirements.md": good })).toContain("only one");
});

describe("a section", () => {
  const judge = (text) =>
    findings("requirements-definition", { "requirements.md": `${doc(["Security considerations"])}\n${text}\n` });

  test.each([
    "### REQUIREMENTS\n\nR1",
    "## **Requirements**\n\nR1",
    "## 2.1 Requirements\n\nR1",
    "## Requirements:\n\nR1",
    "Requirements\n---\n\nR1",
    "## Requirements\n\n### Functional\n\nR1",
    "## Requirements\r\n\r\nR1\r\n",
  ])("is found and filled in %j", (text) => expect(judge(text)).toBeNull());

  test.each([
    ["```\n## Requirements\n\nR1\n```", "missing"],
    ["Requirements: R1", "missing"],
    ["## Requirements\n\n<!-- R1 -->", "empty"],
    ["## Requirements\n\n### Functional", "empty"],
    ["## Requirements\n\n## Other\n\nR1", "empty"],
  ])("in %j is %s", (text, fault) => expect(judge(text)).toContain(`"Requirements" is ${fault}`));
});

test.each(["A --> B", 'flowchart TD\n  A["`code`"] --> B'])("the diagram %j is sent back", (diagram) => {
  const design = `${doc(ARTIFACTS.design[1])}\n\`\`\`mermaid\n${diagram}\n\`\`\`\n`;
  expect(findings("design", { "design.md": design })).toMatch(/design\.md:\d+/);
});

test("a design speaks of the trust boundaries and abuse cases that the requirements name", () => {
  const requirements = doc(["Requirements", ["Security considerations", "One trust boundary, and one abuse case."]]);
  const files = { [at("bugfix.md")]: requirements };
  const judge = (words) =>
    findings("design", { "design.md": `${doc(ARTIFACTS.design[1])}\n${words}\n` }, story({ files }));
  expect(judge("")).toMatch(/trust boundary.*abuse case/s);
  expect(judge("The trust boundary is the API.")).toMatch(/^[^\n]*abuse case[^\n]*$/);
  expect(judge("Trust boundary: the API. Abuse case: a replay.")).toBeNull();
});

test("implementation needs every box ticked, whatever its bullet, but not one in code", () => {
  const tasks = (list) => findings("implementation", { "tasks.md": doc([["Task list", list]]) });
  expect(tasks("- [x] one\n\n* [ ] two\n\n1. [ ] three\n   + [ ] four")).toMatch(/two.*three.*four/s);
  expect(tasks("- [X] one\n\n```\n- [ ] an example\n```")).toBeNull();
});

test("verification needs its boxes ticked and its results written", () => {
  const plan = doc([
    ["Test matrix", "- [ ] empty input"],
    ["Verification results", ""],
  ]);
  expect(findings("verification", { "testing-plan.md": plan })).toMatch(
    /"Verification results" is empty.*empty input/s,
  );
});

test("a contribution's verification needs the same, in the log if the plan was skipped", () => {
  const plan = doc([["Success criteria", "- [ ] a 503 is retried"], "Verification results"]);
  const planned = story().agent("verification", { write: { [at("contribution.md")]: plan } });
  expect(planned.contribute("plan-approval").findings()[0]).toContain("a 503 is retried");

  for (const skipped of ["plan", "scoped-plan"]) {
    const log = { write: { [at("execution-log.md")]: doc(["Verification results"]) } };
    const item = story().agent("verification", { write: {} }, log).contribute(skipped, "plan-approval");
    expect(item.findings()).toEqual([expect.stringMatching(/Verification results.*execution-log\.md/)]);
    expect(item.stands).toBe("waiting at human-approval");
  }
});

test.each(Object.entries(LOG_SECTIONS))("%s must write %s in the log", (node, sections) => {
  const said = findings(node, { "notes.md": "Looked at it." });
  for (const section of sections) expect(said).toContain(`"${section}"`);
});

test("a review's own text from an earlier visit does not serve", () => {
  const item = story().start("spec-chain").agent("security-review", { write: {} }).say("Changes requested: rename it");
  expect(item.findings()).toEqual([expect.stringContaining('added nothing to "Security review (gate)"')]);
});

test("critic and security reviews are fresh, and go to the critic where there is one", () => {
  const fresh = (agents) =>
    story({ agents })
      .start("spec-chain")
      .seen.turns.filter((turn) => turn.fresh || turn.agent !== "coder");
  expect(fresh({ critic: "critic", stages: { verification: "careful" } })).toMatchObject([
    { node: "verification", agent: "careful", fresh: false },
    { node: "critic-review", agent: "critic", fresh: true },
    { node: "security-review", agent: "critic", fresh: true },
  ]);
  expect(fresh({}).map(({ agent }) => agent)).toEqual(["coder", "coder"]);
});
