import { z } from "zod";
import { plainSpaces, text } from "../keys.js";
import { user } from "../tracker-schema.js";
import { triggerKeys } from "./triggers-schema.js";

/** The shape of a loop file. What its parts mean together is judged by src/process/compile. */

const id = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,59}$/, "must begin with a letter, and hold only letters, digits, - and _")
  .refine((name) => !(name in Object.prototype), "is a reserved word. Choose another");

const fileName = text.regex(/^\w[\w.-]*$/, "must be a plain file name, such as plan.md, with no folder");
const list = <Item extends z.ZodType>(item: Item) => z.array(item).min(1, "must not be empty");
const flag = z.boolean().optional();

const traits = {
  name: id.describe("The loop's name, by which commands and the API know it."),
  description: text.optional().describe("One line on what it is for."),
  on: z.strictObject(triggerKeys).optional().describe("What arms an item in this loop."),
  record: z
    .enum(["branch", "aside"])
    .optional()
    .describe("Whether the spec folder and the state file go on the branch."),
  armedOn: list(z.enum(["ticket", "pull-request", "inner"]))
    .optional()
    .describe("Where its keyword applies."),
  alias: id.optional().describe("A shorter name."),
  command: id.optional().describe("The name of the command that arms it. The loop's name by default."),
  default: flag.describe("It is walked when no loop is named. For a shipped loop only."),
  adopts: flag.describe("With false, a repository that has no config gets none, and runs no tests."),
  logs: flag.describe("Whether it starts an execution log."),
  closesTicket: flag.describe("With false, its pull request is part of the ticket and does not close it."),
  keywordIsReply: flag.describe("Its keyword, on an item that is already in it, is an ordinary reply."),
  context: text.optional().describe("A line for the context block of each prompt."),
};

const use = text.optional().describe("The agent to use: a preset, or a name under `agents.define`.");

const reviewer = z.union(
  [text, z.strictObject({ agent: text.optional(), brief: text.optional(), use })],
  "must be the reviewer's brief, or have `agent` or `brief` and perhaps `use`",
);

const step = z.strictObject({
  id: id.describe("The step's name, in the status comment and the record."),
  agent: text.optional().describe("An agent's turn, with this brief."),
  brief: text.optional().describe("An agent's turn, with the brief in this file beside the loop."),
  run: text.check(plainSpaces).optional().describe("A command that the-loop runs, sandboxed, on a clean copy."),
  reviewers: z
    .record(id, reviewer)
    .optional()
    .describe("A panel. By name, each reviewer's brief, or its `agent` or `brief` and its `use`."),
  ask: text.optional().describe("A gate, with this question."),
  skippable: flag.describe("A person may leave the step out."),
  when: z
    .strictObject({
      changed: list(text)
        .refine(
          (globs) => !globs[0]?.startsWith("!"),
          'must first name the paths that a ! takes some out of, such as "**"',
        )
        .describe("Folders and globs, from the repository's root. One that opens with ! takes paths out again."),
    })
    .optional()
    .describe("The step runs only if the change touches these paths."),
  produces: fileName.optional().describe("The file that the agent must write in the item's spec folder."),
  sections: list(text).optional().describe("The headings under which that file must have content."),
  tests: flag.describe("The repository's tests must pass."),
  use,
  fresh: flag.describe("Each turn starts a new conversation."),
  back: id.optional().describe("The agent step that a failure or a change request leads to. The nearest by default."),
  rounds: z
    .int()
    .min(1)
    .optional()
    .describe("The reviews in a row with a blocker, after which it escalates. 3 by default."),
  by: z
    .union([z.literal("codeowners"), list(user)], "must be codeowners, or a list of logins and teams")
    .optional()
    .describe("Only these people's approvals count: logins, teams as `@org/team`, or the base's CODEOWNERS."),
  approvals: z.int().min(1).optional().describe("How many different people must approve. 1 by default."),
  show: z
    .array(fileName)
    .optional()
    .describe("The produced files that the request shows. Those since the last gate by default."),
});

export const stepFormSchema = z
  .strictObject({
    version: z.literal(2),
    ...traits,
    workspace: z
      .enum(["branch", "read-only"])
      .optional()
      .describe("A read-only loop keeps nothing that its agent writes."),
    may: z
      .strictObject({ labels: z.array(text).optional().describe("The labels that the agent may set.") })
      .optional()
      .describe("What a read-only loop may do besides posting its report."),
    steps: list(step).describe("They run in order."),
  })
  .meta({ title: "the-loop: a loop" });

const hookParams = z.strictObject({
  file: fileName.optional(),
  orFile: fileName.optional(),
  locked: flag,
  sections: list(text).optional(),
  adds: list(text).optional(),
  headings: list(text).optional(),
  ticked: flag,
  files: list(fileName).optional(),
  inFull: flag,
  offersPullRequest: flag,
  event: text.optional(),
});

const hooks = z
  .array(
    z.preprocess(
      (hook) => (typeof hook === "string" ? { hook } : hook),
      z.strictObject({ hook: text, with: hookParams.optional() }),
    ),
  )
  .optional();

const node = z.strictObject({
  id,
  actor: z.enum(["agent", "human", "code"]),
  phase: id.optional(),
  description: text.optional(),
  required: flag,
  skippable: flag,
  optIn: flag,
  optional: flag,
  terminal: flag,
  produces: z.union([fileName, list(fileName)], "must be a file name, or a list of them").optional(),
  command: id.optional(),
  stage: id.optional(),
  verdict: flag,
  session: z.enum(["inherit", "fresh"]).optional(),
  entry: hooks,
  exit: hooks,
});

export const explicitFormSchema = z.strictObject({
  version: z.literal(1),
  ...traits,
  start: id,
  nodes: list(node),
  edges: z.array(z.strictObject({ from: id, to: id, on: text })).optional(),
  skipSets: z.record(id, list(id)).optional(),
});
