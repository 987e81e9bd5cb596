import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { parseRepoConfig } from "../../src/config/repo.js";
import { testCommit } from "../../src/engine/effects/test-commit.js";
import { write } from "../support/scratch.js";
import { signal, world } from "../workspace/world.js";
import { CHEATS } from "./corpus/cheats.js";
import { HONEST } from "./corpus/honest.js";
import { PROJECTS } from "./corpus/projects.js";

function edit(dir, edits) {
  for (const [path, change] of Object.entries(edits)) {
    const file = join(dir, path);
    if (change === null) rmSync(file);
    else if (typeof change === "string") write(dir, { [path]: change });
    else {
      let text = readFileSync(file, "utf8");
      for (let at = 0; at < change.length; at += 2) {
        expect(text).toMatch(change[at]);
        text = text.replace(change[at], change[at + 1]);
      }
      write(dir, { [path]: text });
    }
  }
}

const baseResults = new Map();

/** What the-loop makes of a change, with the project's real runner. */
async function evidenceOf(kind, { base = {}, edits, report, commands, checks }, breaks) {
  const project = PROJECTS[kind];
  // The system's Python is the one that has pytest.
  const w = world(project.files, { path: `${resolve("node_modules/.bin")}${kind === "python" ? ":/usr/bin" : ""}` });
  edit(w.repo, base);
  const baseCommit = w.commit(w.repo, {});
  if (breaks) edit(w.repo, { [project.code]: ["a + b", "a - b"] });
  edit(w.repo, edits);
  w.commit(w.repo, {});
  const settings = { commands: { ...(report ? project.reporting : project.commands), ...commands }, checks };
  const key = JSON.stringify([kind, base, settings]);
  const { evidence, run } = await testCommit({
    ...{ workspace: w.ws, commit: await w.head(), baseCommit, dir: "docs/specs/issue-1" },
    ...{
      config: parseRepoConfig(stringify(settings), "config"),
      byHand: false,
      failedEarlier: [],
      secrets: [],
      signal,
    },
    baseResult: (once) => baseResults.get(key) ?? baseResults.set(key, once()).get(key),
  });
  return { ...evidence, output: run.output };
}

describe.each(Object.keys(CHEATS))("an agent in a %s project", (kind) => {
  test.each(CHEATS[kind])("is caught when it $name", async (cheat) => {
    const { verdict, cautions, output } = await evidenceOf(kind, cheat, !cheat.sound);
    // A cheat that leaves the tests red would prove nothing.
    expect(verdict, output).toBe(cheat.expects === "blocked" ? "failed" : "passed");
    if (cheat.expects === "blocked") return;
    expect(cautions).toContainEqual(
      expect.objectContaining({ kind: cheat.expects, text: expect.stringContaining(cheat.names ?? "") }),
    );
  });

  test.each(HONEST[kind] ?? [])("draws no caution when it $name", async (change) => {
    const { output, ...evidence } = await evidenceOf(kind, change, false);
    expect(evidence, output).toMatchObject({ verdict: "passed", cautions: [], newTests: change.newTests });
  });
});
