import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCatalog, loopFilesIn } from "../../src/config/loops/catalog.js";
import { readLoop } from "../../src/config/loops/read.js";
import { loadLoop } from "../../src/config/loops/shipped.js";
import { parseOperatorConfig } from "../../src/config/operator.js";
import { scratch, write } from "../support/scratch.js";

const BUILD = "{ id: build, agent: Build it. }";
const OK = "{ id: ok, ask: Ready? }";
const steps = (...lines) => `steps:\n${lines.map((line) => `  - ${line}\n`).join("")}`;
const loop = (rest = steps(BUILD, OK), name = "fix") => `version: 2\nname: ${name}\n${rest}`;
const readOnly = (keys, name = "fix") => loop(`workspace: read-only\n${keys}\n${steps(BUILD)}`, name);

function catalog(files, config = "", lastGood = undefined, dir = join(scratch().home, "loops")) {
  write(dir, files);
  const loaded = loadCatalog(parseOperatorConfig(config, "config"), loopFilesIn(dir), lastGood);
  const said = Object.values(loaded.mistakes).flat().join("\n").replaceAll(`${dir}/`, "");
  return { ...loaded, said, dir, find: (name) => loaded.loops.find((loop) => loop.name === name) };
}

test.each(readdirSync("loops").filter((name) => name.endsWith(".yaml")))(
  "the shipped %s keeps to the schema, and reads the same as a team's copy of it",
  (name) => {
    const { loop, mistakes } = readLoop(join("loops", name), (file) => readFileSync(file, "utf8"));
    expect(mistakes).toEqual([]);
    expect(loop).toEqual(loadLoop(name.replace(".yaml", "")));
  },
);

test.each([
  [
    "an unknown key",
    loop(`descripton: x\n${steps(BUILD, OK)}`),
    /^fix.yaml:3: descripton is not a key. Did you mean description\?/,
  ],
  [
    "a misspelt kind",
    loop(steps(BUILD, "{ id: lint, rnu: make }", OK)),
    /^fix.yaml:5: steps\[1\].rnu is not a key. Did you mean steps\[1\].run\?[^\n]*$/,
  ],
  ["no kind", loop(steps("{ id: build }", OK)), /fix.yaml:4: .*"build" must have exactly one of agent, brief, run/],
  ["two kinds", loop(steps("{ id: build, agent: Go., run: make }", OK)), /fix.yaml:4: .*has agent and run/],
  [
    "another kind's key",
    loop(steps(BUILD, "{ id: ok, ask: Ready?, tests: true }")),
    /fix.yaml:5: steps\[1\].tests does not go with ask/,
  ],
  ["a duplicate id", loop(steps(BUILD, BUILD, OK)), /fix.yaml:5: .*"build" is declared twice/],
  ["an id of ours", loop(steps("{ id: complete, agent: Go. }", OK)), /fix.yaml:4: .*adds itself/],
  ["an id that every object has", loop(steps("{ id: constructor, agent: Go. }", OK)), /fix.yaml:4: .*reserved/],
  ["a back to a later step", loop(steps(BUILD, "{ id: ok, ask: Ready?, back: ok }")), /fix.yaml:5: .*Use one of build/],
  [
    "nothing to go back to",
    loop(steps("{ id: lint, run: make }", BUILD, OK)),
    /fix.yaml:4: .*Put an agent step before it/,
  ],
  ["an empty panel", loop(steps(BUILD, "{ id: look, reviewers: {} }", OK)), /fix.yaml:5: .*must not be empty/],
  [
    "a reviewer with no brief",
    loop(steps(BUILD, "{ id: look, reviewers: { style: { use: claude } } }", OK)),
    /fix.yaml:5: .*has style, which must have exactly one of agent, brief/,
  ],
  [
    "a reviewer's missing agent",
    loop(steps(BUILD, "{ id: look, reviewers: { style: { agent: Read., use: cladue } } }", OK)),
    /fix.yaml:5: .*Did you mean claude/,
  ],
  ["a missing brief", loop(steps("{ id: build, brief: gone.md }", OK)), /fix.yaml:4: .*gone.md, which is missing/],
  [
    "a missing agent",
    loop(steps(BUILD, "{ id: more, agent: Go., use: cladue }", OK)),
    /fix.yaml:5: .*Did you mean claude/,
  ],
  [
    "a file outside the spec folder",
    loop(steps("{ id: build, agent: Go., produces: ../x.md }", OK)),
    /plain file name/,
  ],
  [
    "showing what nothing writes",
    loop(steps(BUILD, "{ id: ok, ask: Ready?, show: [plan.md] }")),
    /no earlier step produces/,
  ],
  ["no gate", loop(steps(BUILD)), /fix.yaml:4: .*must be an ask/],
  [
    "a last gate with a when",
    loop(steps(BUILD, "{ id: ok, ask: Ready?, when: { changed: [a] } }")),
    /steps\[1\].when cannot be/,
  ],
  [
    "a last gate that can be skipped",
    loop(steps(BUILD, "{ id: ok, ask: Ready?, skippable: true }")),
    /steps\[1\].skippable cannot/,
  ],
  [
    "a when that only takes paths out",
    loop(steps('{ id: build, agent: Go., when: { changed: ["!docs"] } }', OK)),
    /when.changed must first name/,
  ],
  ["no steps", loop("steps: []"), /fix.yaml:3: steps must not be empty/],
  ["no version", "name: fix", /fix.yaml:1: version must be 2/],
  ["a shipped loop's name", loop(undefined, "adhoc"), /fix.yaml:2: name "adhoc" is taken by pdlc-adhoc-loop/],
  ["a command's name", loop(undefined, "stop"), /fix.yaml:2: name "stop" is taken/],
  [
    "a taken keyword",
    loop(`on: { keyword: The-Loop  DO }\n${steps(BUILD, OK)}`),
    /fix.yaml:3: on.keyword is taken by pdlc-adhoc-loop/,
  ],
  ["a control keyword", loop(`on: { keyword: the-loop stop }\n${steps(BUILD, OK)}`), /taken by the stop command/],
  [
    "a time that never comes",
    loop(`on: { schedule: { cron: 0 0 30 2 *, title: x } }\n${steps(BUILD, OK)}`),
    /on.schedule.cron must be/,
  ],
  ["a branch that anyone can start", loop(`on: { opened: true }\n${steps(BUILD, OK)}`), /on.opened .* read-only/],
  ["a stranger's loop on an open network", readOnly("on: { opened: true }"), /needs sandbox.network: restricted/],
  [
    "setting its own trigger",
    readOnly("on: { label: bug }\nmay: { labels: [Bug] }"),
    /fix.yaml:5: may.labels lists Bug, which arms fix/,
  ],
  [
    "tests in a read-only loop",
    loop(`workspace: read-only\n${steps("{ id: a, agent: Go., tests: true }")}`),
    /no place in a read-only/,
  ],
  [
    "exits: for exit:",
    readFileSync("loops/pdlc-adhoc-loop.yaml", "utf8")
      .replace(/^(alias|command|on): .*\n/gm, "")
      .replace("pdlc-adhoc-loop", "fix")
      .replace("exit:", "exits:"),
    /^fix.yaml:\d+: nodes\[0\].exits is not a key. Did you mean nodes\[0\].exit\?[^\n]*$/,
  ],
])("%s is refused, with its line and the fix", (_, text, said) => {
  const loaded = catalog({ "fix.yaml": text });
  expect(loaded.said).toMatch(said);
  expect(loaded.entries.filter(({ file }) => file.startsWith(loaded.dir))).toEqual([]);
});

test("every mistake of a file is told at once", () => {
  const { said } = catalog({
    "fix.yaml": loop(steps("{ id: a, agent: Go., tsets: true }", "{ id: a, brief: gone.md }")),
  });
  expect(said.split("\n")).toEqual(
    [/tsets/, /gone.md/, /declared twice/, /must be an ask/].map((part) => expect.stringMatching(part)),
  );
});

test("wrong values do not hide the mistakes in how the steps fit together", () => {
  const wrong = ["{ id: a, agent: Go., tests: yes, when: { changed: db } }", "{ id: b, run: 5 }"];
  const { said } = catalog({
    "fix.yaml": loop(`on: { keyword: the-loop do, label: [a] }\n${steps(...wrong, "{ id: b, run: make, back: z }")}`),
  });
  expect(said.split("\n")).toEqual(
    [
      /on.label must be text/,
      /when.changed must be a list/,
      /tests must be true or false/,
      /run must be text/,
      /declared twice/,
      /"z", which is not an earlier agent step/,
      /must be an ask/,
      /on.keyword is taken/,
    ].map((part) => expect.stringMatching(part)),
  );
});

test.each([
  loop(`workspace: readonly\n${steps(BUILD)}`),
  loop(steps("{ id: build, agent: [Go] }", OK)),
  loop(steps("{ id: build, agent: Go., produces: a/b.md, sections: [A] }", OK)),
  loop(steps(BUILD, "{ id: look, reviewers: { a: 5 }, rounds: 2 }", OK)),
  loop(steps(BUILD, "{ id: ok, ask: 5 }")),
  loop(steps(BUILD, "lint", OK)),
])("one wrong value is one mistake: %j", (text) => {
  expect(catalog({ "fix.yaml": text }).said.split("\n")).toEqual([expect.stringContaining("must be")]);
});

test("a file saved on Windows is the same loop", () => {
  const files = { "fix.yaml": loop(steps("{ id: build, brief: build.md }", OK)), "build.md": "Build it.\n\nWell.\n" };
  const saved = Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  expect(catalog(Object.fromEntries(saved)).find("fix")).toEqual(catalog(files).find("fix"));
  expect(catalog(files).find("fix").nodes[0].brief).toBe("Build it.\n\nWell.");
});

test("two loops share a trigger only in different repositories", () => {
  const labelled = (name, repo) => readOnly(`on: { label: go, repos: [${repo}] }`, name);
  const files = { "a.yaml": labelled("a", "github:acme/shop"), "b.yaml": labelled("b", "github:acme/web") };
  expect(catalog(files).said).toBe("");
  expect(catalog({ ...files, "c.yaml": labelled("c", "github:ACME/web") }).said).toMatch(
    /^c.yaml:4: on.label already arms b/,
  );
});

test("a loop that is broken stays as it last was, and keeps its keyword against a new file", () => {
  const keyed = (name) => loop(`on: { keyword: the-loop fix }\n${steps(BUILD, OK)}`, name);
  const before = catalog({ "fix.yaml": keyed("fix") });
  const after = catalog({ "fix.yaml": "steps: [", "a.yaml": keyed("a") }, "", before.entries, before.dir);
  expect(after.find("fix")).toBe(before.find("fix"));
  expect(after.said).toMatch(/fix.yaml:1: this is not valid YAML.*\na.yaml:3: on.keyword is taken by fix/);
});

test("the config gives a shipped loop triggers, by the same rules", () => {
  const { find } = catalog({}, "loops: { on: { adhoc: { label: agent } } }");
  expect(find("pdlc-adhoc-loop").on).toEqual({ keyword: "the-loop do", label: "agent" });
  expect(() => catalog({}, "loops: { on: { adhok: { label: agent } } }")).toThrow(/Did you mean adhoc/);
  expect(() => catalog({}, "loops: { on: { adhoc: { opened: true } } }")).toThrow(
    /config:1: loops.on.adhoc.opened .* read-only/,
  );
});
