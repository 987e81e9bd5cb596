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

test("a new loop and a copy of a shipped one validate, and a mistake exits with 2 and its line", async () => {
  const box = scratch();
  const loop = theLoop(box);
  const { file } = await loop.json(["loops", "new", "mine"]);
  await loop.json(["loops", "new", "ours", "--from", "work-item"]);
  expect(await loop.json(["loops", "validate"])).toMatchObject({ ok: true, files: [file, expect.any(String)] });
  expect(await loop.cli(["loops", "new", "adhoc"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("taken"),
  });

  write(box.home, { "loops/mine.yaml": readFileSync(file, "utf8").replace("tests: true", "test: true") });
  const { code, stdout } = await loop.cli(["loops", "validate", file]);
  expect([code, stdout]).toEqual([2, expect.stringMatching(/mine\.yaml:\d+.*Did you mean \S+tests/)]);
});
