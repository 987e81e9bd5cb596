import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { theLoop } from "../support/daemon.js";
import { scratch, write } from "../support/scratch.js";

const examples = [...readFileSync("docs/writing-a-loop.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)].map(
  ([, text]) => text,
);
const nameOf = (text) => /^name: (.+)/m.exec(text)[1];

function withExamples() {
  const box = scratch();
  write(join(box.home, "loops"), Object.fromEntries(examples.map((text) => [`${nameOf(text)}.yaml`, text])));
  return { box, loop: theLoop(box, { sandbox: { network: "restricted" } }) };
}

test("the manual's examples validate, are listed, and walk to their end", async () => {
  const { box, loop } = withExamples();
  expect(await loop.json(["loops", "validate"])).toMatchObject({ ok: true, mistakes: [] });
  expect(await loop.json(["loops"])).toContainEqual({
    name: "fix",
    description: "Plan it, build it, lint it, have it reviewed.",
    on: { keyword: "the-loop fix", label: "agent-fix" },
    armedOn: ["ticket"],
    file: join(box.home, "loops/fix.yaml"),
  });
  const tries = await Promise.all(
    [["fix", "--fail", "lint"], ["triage"], ["nightly-update"], ["change"]].map((args) =>
      loop.json(["loops", "try", ...args]),
    ),
  );
  const prompted = ({ entries }) =>
    entries.filter(({ kind }) => kind === "prompt").map(({ node }) => node.split("/")[0]);
  expect(tries.map((tried) => [tried.loop, tried.status, ...prompted(tried)])).toEqual([
    ["fix", "complete", "plan", "build", "build", "review", "review"],
    ["triage", "complete", "triage"],
    ["nightly-update", "complete", "update"],
    ["change", "complete", "build", "rollback-plan"],
  ]);
  expect(tries).toHaveLength(examples.length);
  expect(tries[1].entries.at(-1).text).toContain("Labelled `bug`");
});

test("a trial fails the step that it is told to, enters each that has a when, and says whose approvals it takes for granted", async () => {
  const box = scratch();
  write(box.home, {
    "loops/risky.yaml": `version: 2
name: risky
steps:
  - { id: build, agent: Go. }
  - { id: early, run: make }
  - { id: late, run: make }
  - { id: lead, ask: Code?, when: { changed: [src] } }
  - { id: dba, ask: Schema?, when: { changed: ["/db/[0-9]*.sql"] }, by: ["@acme/dba"] }
  - { id: sign-off, ask: Ready?, by: codeowners, approvals: 2 }
`,
  });
  const { status, entries } = await theLoop(box).json(["loops", "try", "risky", "--fail", "late"]);
  expect([status, entries.filter(({ text }) => text === "approved").length]).toEqual(["complete", 3]);
  expect(entries.filter(({ text }) => text.endsWith("(it fails)"))).toMatchObject([{ node: "late" }]);
  expect(entries.filter(({ kind }) => kind === "assumption")).toMatchObject([
    { node: "dba", text: expect.stringContaining("an approval, from @acme/dba") },
    { node: "sign-off", text: expect.stringContaining("2 different people, from the changed files' code owners") },
  ]);
});

test("a new loop and a copy of a shipped one validate, and a mistake exits with 2 and its line", async () => {
  const box = scratch();
  const loop = theLoop(box);
  const { file } = await loop.json(["loops", "new", "mine"]);
  const ours = await loop.json(["loops", "new", "ours", "--from", "work-item"]);
  write(box.home, { "loops/mine.yaml": `\uFEFF${readFileSync(file, "utf8").replaceAll("\n", "\r\n")}` });
  const copy = await loop.json(["loops", "new", "yours", "--from", "mine"]);
  expect(readFileSync(copy.file, "utf8").match(/yaml-language-server/g)).toHaveLength(1);
  expect(await loop.json(["loops", "validate"])).toMatchObject({ ok: true, files: [file, ours.file, copy.file] });
  await loop.json(["loops", "new", "null"]);
  expect(await loop.json(["loops", "validate"]), "a name that YAML reads as no text").toMatchObject({ ok: true });
  expect(await loop.cli(["loops", "new", "adhoc"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("taken"),
  });

  write(box.home, { "loops/mine.yaml": readFileSync(file, "utf8").replace("tests: true", "test: true") });
  const { code, stdout } = await loop.cli(["loops", "validate", file]);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/mine\.yaml:\d+.*Did you mean \S+tests/)]);
});
