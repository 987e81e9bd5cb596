import { posix } from "node:path";
import { z } from "zod";
import { DEFAULT_BRANCH } from "../process/branch-name.js";
import type { RepoConfig } from "../process/facts.js";
import type { Loop } from "../process/loop.js";
import { distance, plainSpaces, section, suggestion, text } from "./keys.js";
import { shippedLoops } from "./loops/shipped.js";
import { parseConfig } from "./parse.js";
import { PHASES } from "./phases.js";
import type { Problem } from "./problem.js";
import { checkableNodes } from "./vocabulary.js";

export const REPO_CONFIG_FILE = ".the-loop/harness-config.yaml";

const path = text.overwrite((written) => posix.normalize(written.replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""));
const command = z.string().trim().check(plainSpaces).nullable().default(null);
const branch = text
  .refine((name) => name.includes("{number}"), "must hold {number}, so that each ticket gets a branch of its own")
  .refine((name) => {
    const parts = name.replace(/\{(number|slug)\}/g, "x").split("/");
    return parts.every((part) => /^\w[\w.+#-]*$/.test(part) && !/\.(\.|$|lock$)/.test(part));
  }, "must be a name that git allows for a branch, made of letters, digits, / - _ and ., with {number} and {slug}");

export const repoSchema = z
  .looseObject({
    workflow: section({
      specDir: path.default("docs/specs").describe("The folder that holds each item's `issue-<N>` folder."),
      record: z
        .enum(["branch", "aside"])
        .default("branch")
        .describe("With `aside`, that folder is [kept off the branch](git.md#the-record), in every loop."),
      branch: branch
        .default(DEFAULT_BRANCH)
        .describe("The name of an item's branch, from the ticket's `{number}` and a `{slug}` of its title."),
      signOff: z.boolean().default(false).describe("Ends each commit with a `Signed-off-by` line for its author."),
      phaseLabelPrefix: z.string().default("loop:").describe("What each phase label begins with."),
      phases: z
        .array(z.enum(PHASES))
        .default([...PHASES])
        .describe("The phases that get a label."),
      status: z
        .boolean()
        .default(false)
        .describe("Keep a [commit status](reviews.md#the-commit-status) that branch protection can require."),
      testPaths: z
        .array(text)
        .optional()
        .describe(
          "Globs of the tests and their data, in place of the [usual names](evidence.md#what-counts-as-a-test).",
        ),
      proof: z
        .boolean()
        .default(true)
        .describe("With `false`, the base's tests are not run on a change, nor its new tests on the base."),
      ignoreChecks: z
        .array(text)
        .default([])
        .describe("The names of the forge's checks whose failure is not the agent's to fix. `*` stands for any text."),
    }),
    commands: section({
      setup: command.describe("Readies each new checkout and test copy, in the sandbox."),
      setupInputs: z
        .array(path.refine((glob) => !/^(\/|\.\.(\/|$))/.test(glob), "must be a path inside the repository"))
        .default([])
        .describe(
          "Globs of all the files that decide what `setup` installs. While they are unchanged, [its result is reused](sandbox.md#shared-set-ups).",
        ),
      services: z
        .array(z.strictObject({ name: text, run: text.check(plainSpaces), ready: command }))
        .default([])
        .describe("[Programs that run beside each turn and test run](sandbox.md#services), each `{name, run, ready}`."),
      test: command.describe("Runs the tests. Without it none run, and each review request says so."),
      report: path.nullable().default(null).describe("A glob of the JUnit XML files that the test command writes."),
    }),
    checks: z
      .record(
        z.string(),
        z.array(text.check(plainSpaces)).describe("Commands that must succeed before work leaves this agent node."),
      )
      .default({}),
    instructions: z.array(path).default([]).describe("Files that the agent is told to read."),
  })
  .meta({ title: "the-loop: a repository's config" });

/** `checks` may name the nodes of `loops` besides those of the shipped ones. */
export function parseRepoConfig(source: string, name: string, loops: Loop[] = []): RepoConfig {
  const { workflow, commands, checks, instructions } = parseConfig(source, name, repoSchema, (config) => [
    ...misspeltKeys(config),
    ...unknownNodes(config.checks, checkableNodes([...shippedLoops(), ...loops])),
  ]);
  return {
    workflow,
    commands: {
      setup: commands.setup || null,
      test: commands.test || null,
      ...(commands.setupInputs.length > 0 && { setupInputs: commands.setupInputs }),
      ...(commands.services.length > 0 && { services: commands.services }),
      ...(commands.report && { report: commands.report }),
    },
    checks,
    instructions,
  };
}

/** The top-level keys of a valid config that mean nothing to the-loop. */
export function ignoredKeys(source: string, name: string): string[] {
  const config = parseConfig(source, name, repoSchema, () => []);
  return Object.keys(config).filter((key) => !Object.hasOwn(repoSchema.shape, key));
}

/** Teams keep notes under keys of their own, so a misspelling is one letter off and holds what our key would. */
function* misspeltKeys(config: object): Iterable<Problem> {
  const ours = Object.entries(repoSchema.shape);
  for (const [key, value] of Object.entries(config).filter(([key]) => !Object.hasOwn(repoSchema.shape, key))) {
    const [meant] = ours.find(([right, schema]) => distance(key, right) <= 1 && schema.safeParse(value).success) ?? [];
    if (meant)
      yield { path: [key], message: `is not a key. Did you mean ${meant}? If it is a note of yours, rename it` };
  }
}

function* unknownNodes(checks: RepoConfig["checks"], known: string[]): Iterable<Problem> {
  const unknown = Object.keys(checks).find((node) => !known.includes(node));
  if (unknown !== undefined)
    yield {
      path: ["checks", unknown],
      message: `is not an agent's node. ${suggestion(unknown, known)}`,
    };
}
