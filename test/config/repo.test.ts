import { expect, it } from "vitest";
import { shippedLoops } from "../../src/config/loops/shipped.js";
import { parseRepoConfig } from "../../src/config/repo.js";

const parse = (text) => parseRepoConfig(text, "h.yaml");

it("gives the defaults for an empty file, with a label for every phase of every loop", () => {
  const phases = shippedLoops().flatMap((loop) => loop.nodes.flatMap((node) => node.phase ?? []));
  const { workflow, ...rest } = parse("");
  expect(rest).toEqual({ commands: { setup: null, test: null }, checks: {}, instructions: [] });
  expect(workflow).toMatchObject({ specDir: "docs/specs", phaseLabelPrefix: "loop:" });
  expect(new Set(workflow.phases)).toEqual(new Set(phases));
});

it("leaves a team's own notes alone", () => {
  expect(parse("comments: be brief\nstyle: {tabs: false}\nversion: 1")).toEqual(parse(""));
  expect(parse("notes: |\n  \u00A0be\u00A0brief\nmore: Note:\u00A0this")).toEqual(parse(""));
  expect(parse("workflows: {release: on Fridays}\ncheck: twice")).toEqual(parse(""));
});

it("takes a blank command for none, so that it cannot pass as a test run", () => {
  expect(parse("commands: {test: ' '}").commands.test).toBeNull();
});

it("reads a command of several lines the same when saved on Windows", () => {
  expect(parse("\uFEFFcommands:\r\n  test: |\r\n    make\r\n    make test\r\n").commands.test).toBe("make\nmake test");
});

it.each([
  ["./docs//specs/", "docs/specs"],
  ["docs\\specs", "docs/specs"],
  ["./", "."],
  ["../outside/", "../outside"],
  ["/outside", "/outside"],
])("reads the spec folder %s as %s", (written, read) => {
  expect(parse(`workflow:\n  specDir: ${written}`).workflow.specDir).toBe(read);
});

it.each([
  ["notes: x\ncomands:\n  test: make", "h.yaml:2: comands is not a key. Did you mean commands?"],
  ['workflow: {branch: "agent/{slug}"}', "workflow.branch must hold {number}"],
  ['workflow: {branch: "agent/{number} {title}"}', "must be a name that git allows"],
  ['workflow: {branch: "../{number}"}', "must be a name that git allows"],
  ["commands:\n\u00A0\u00A0test: make", "h.yaml:2: this line holds a no-break space"],
  ["commands:\n  test:\u00A0make", "h.yaml:2: this line holds a no-break space"],
  ["commands:\n  test: npm\u00A0test", "h.yaml:2: commands.test holds a no-break space"],
  ["```yaml\ncommands: {}\n```", "h.yaml:1: this is a Markdown fence"],
  ['workflow: {status: "true"}', "must be true or false, with no quotes"],
  ["Checks: {}", "Did you mean checks?"],
  ["workflwo: {}", "Did you mean workflow?"],
  ["commands:\n  tests: make", "h.yaml:2: commands.tests is not a key. Did you mean commands.test?"],
  ["commands: {test: true}", "must be text; put quotes around it"],
  [
    "checks:\n  implementaton: [make]",
    "h.yaml:2: checks.implementaton is not an agent's node. Did you mean implementation?",
  ],
  ["checks: {human-approval: [make]}", "is not an agent's node"],
  ["checks: {complete: [make]}", "is not an agent's node"],
  ["checks: {work: make lint}", "checks.work must be a list"],
  ["workflow: {phases: [desing]}", "workflow.phases[0] must be one of phase-selection,"],
])("refuses %j", (text, said) => expect(() => parse(text)).toThrow(said));
