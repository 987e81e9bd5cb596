import { z } from "zod";
import { VERDICTS } from "../process/verdicts.js";
import { Evidence } from "./evidence-view.js";

/** What the operations give back. The API's routes and the SDK's types are both made from these. */

export const Status = z.enum([
  "unarmed",
  "pending",
  "working",
  "waiting",
  "paused",
  "stopped",
  "escalated",
  "complete",
  "closed",
]);

const Usage = z.object({
  turns: z.number(),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  usd: z.number().nullable().describe("Null when no turn has reported a cost."),
  usdIsPartial: z.boolean().optional().describe("True when `usd` leaves out turns that reported no cost."),
});

const Ask = z.object({
  kind: z.enum(["selection", "goal", "approval", "review", "question", "escalation", "budget"]),
  summary: z.string().describe("One line of plain text that says what is asked."),
  approvers: z
    .array(z.string())
    .optional()
    .describe("At a gate with `by` or `approvals`: who can still approve, as `kind:login`."),
  since: z.string(),
});

export const Item = z.object({
  ref: z.string(),
  workItem: z.string(),
  title: z.string(),
  loop: z.string().nullable(),
  currentNode: z.string().nullable(),
  status: Status,
  codeRepo: z
    .string()
    .optional()
    .describe("The repository that holds its code, if its ticket is on a tracker that holds none."),
  branch: z.string().nullable(),
  pullRequest: z.object({ number: z.number(), url: z.string() }).nullable(),
  usage: Usage.nullable(),
  url: z.string().nullable(),
  asks: Ask.nullable().describe("Set while the item needs a person."),
  needsMe: z.boolean().describe("It needs a person, and the caller is one who can answer."),
  request: z
    .string()
    .nullable()
    .describe("The id of the open request. It changes whenever anything under review does."),
  verdicts: z.array(z.enum(VERDICTS)).describe("What an answer to that request may say."),
  activity: z.string().nullable().describe("What it is doing, or waiting for, when no person is needed."),
  updatedAt: z.string(),
});
export type Item = z.infer<typeof Item>;

export const ItemPage = z.object({
  items: z
    .array(Item)
    .describe("Those that need a person, oldest first; then those at work; then the rest, newest first."),
  total: z.number(),
  next: z.number().nullable().describe("The `offset` of the next page."),
  counts: z
    .record(z.enum([...Status.options, "needsMe"]), z.number())
    .describe("Of all the items that `repo` and `search` leave."),
});
export type ItemPage = z.infer<typeof ItemPage>;

export const ThreadComment = z.object({
  id: z.string(),
  author: z.string().nullable(),
  body: z.string(),
  own: z.boolean(),
  at: z.string(),
});
export type ThreadComment = z.infer<typeof ThreadComment>;

const Tests = z.object({
  result: z.enum(["passed", "failed", "failed-on-base-too"]),
  command: z.string(),
  commit: z.string(),
  output: z.string(),
  notes: z
    .array(z.string())
    .describe("Lines of Markdown that name failing and flaky tests, and say how the new tests did."),
});

const Progress = z.object({
  node: z.string(),
  state: z.enum(["passed", "unchecked", "current", "blocked", "skipped", "forced", "pending", "not-run"]),
  note: z.string().nullable().describe("Who skipped, forced or answered it, or what blocks it."),
  seconds: z.number(),
  usage: Usage.nullable(),
});

export const ItemDetail = Item.extend({
  body: z.string(),
  comments: z.array(ThreadComment),
  commit: z.string().nullable(),
  latestBranch: z
    .string()
    .optional()
    .describe("Holds the latest work, when `branch` was checked out and so not moved."),
  isUnmerged: z.boolean().optional().describe("Set while the item is complete and its pull request is still open."),
  report: z.string().nullable().describe("The agent's last message."),
  tests: Tests.nullable(),
  evidence: Evidence,
  progress: z.array(Progress),
  underReview: z.array(z.string()).describe("The names of the artifacts that the open gate is about."),
  settled: z.boolean().describe("It needs a person or has ended, and all that it has to say has been said."),
});
export type ItemDetail = z.infer<typeof ItemDetail>;

export const Artifacts = z.object({
  commit: z.string().nullable(),
  files: z.array(z.object({ path: z.string(), text: z.string() })).describe("The Markdown in its spec folder."),
  changes: z.array(z.object({ path: z.string(), added: z.number().nullable(), removed: z.number().nullable() })),
  patch: z.string(),
});
export type Artifacts = z.infer<typeof Artifacts>;

export const Transcript = z.object({
  entries: z.array(
    z.object({
      at: z.string(),
      node: z.string(),
      kind: z.enum(["prompt", "message", "thought", "tool", "note"]),
      text: z.string(),
    }),
  ),
  next: z.number().describe("Pass as `after` to read on."),
});
export type Transcript = z.infer<typeof Transcript>;

export const JournalEvent = z.looseObject({ id: z.number(), type: z.string(), at: z.string(), ref: z.string() });
export type JournalEvent = z.infer<typeof JournalEvent>;

export const Graph = z.object({
  name: z.string(),
  start: z.string(),
  nodes: z.array(
    z.object({
      id: z.string(),
      actor: z.enum(["agent", "human", "code"]),
      phase: z.string().nullable(),
      description: z.string().nullable(),
      required: z.boolean(),
      skippable: z.boolean(),
      optIn: z.boolean(),
      terminal: z.boolean(),
    }),
  ),
  edges: z.array(z.object({ from: z.string(), to: z.string(), on: z.string() })),
  skipSets: z.record(z.string(), z.array(z.string())),
});
export type Graph = z.infer<typeof Graph>;

export const LoopEntry = z.object({
  name: z.string(),
  description: z.string(),
  on: z
    .object({
      keyword: z.string(),
      label: z.string(),
      assigned: z.boolean(),
      schedule: z.object({ cron: z.string(), title: z.string(), body: z.string().optional() }),
      opened: z.boolean(),
      repos: z.array(z.string()),
    })
    .partial()
    .describe("What arms an item in it."),
  armedOn: z.array(z.enum(["ticket", "pull-request", "inner"])),
  file: z.string().describe("Its path. Those who are not operators get only the file's name."),
});
export type LoopEntry = z.infer<typeof LoopEntry>;

export const CheckReport = z.object({
  workItem: z.string(),
  loop: z.string(),
  currentNode: z.string(),
  ok: z.boolean(),
  parked: z.record(z.string(), z.unknown()).nullable(),
  nodes: z.array(
    z.object({
      node: z.string(),
      status: z.enum(["pass", "block", "wait", "skip", "pending"]),
      outcome: z.string(),
      messages: z.array(z.string()),
      forced: z.boolean(),
      attempts: z.number(),
    }),
  ),
});
export type CheckReport = z.infer<typeof CheckReport>;

export const Skips = z.object({
  declared: z.array(z.string()),
  rejected: z.array(
    z.object({ token: z.string(), reason: z.enum(["unknown", "protected", "already-entered", "already-past"]) }),
  ),
});
export type Skips = z.infer<typeof Skips>;

/** How `graph start`, `complete`, `advance` or `force` went. */
export const Move = z.object({
  result: z.enum(["moved", "blocked", "waiting", "already-past", "not-current", "not-started", "refused"]),
  currentNode: z.string().nullable(),
  status: Status,
  messages: z.array(z.string()),
});
export type Move = z.infer<typeof Move>;

export const Health = z.object({
  sandbox: z.object({ kind: z.string(), problem: z.string().nullable() }),
  disk: z.object({ problem: z.string().nullable().describe("Set while the home's disk is full.") }),
  config: z.object({
    problems: z.array(z.string()).describe("What is in the config or the loops' files but not in force, and why."),
  }),
  keywords: z.record(z.string(), z.string()).describe("The commands, as this deployment spells them."),
  items: z.record(Status, z.number()),
  oldestWaitSince: z.string().nullable(),
  inbox: z.object({ count: z.number(), oldestAt: z.string().nullable() }),
  outbox: z.object({ count: z.number(), oldestAt: z.string().nullable() }),
  failing: z.array(
    z.object({
      ref: z.string(),
      key: z.number().describe("Names it among its item's effects."),
      effect: z.string(),
      error: z.string(),
      attempts: z.number(),
      retryAt: z.string().nullable().describe("Null once it has been given up."),
    }),
  ),
  repos: z.array(
    z.object({
      repo: z.string(),
      path: z.string().nullable().describe("Of a local repository."),
      polledAt: z.string().nullable().describe("When it was last read without a failure."),
      error: z.string().nullable(),
      retryAt: z.string().nullable().describe("The next try, while reading it fails."),
      quota: z.object({ remaining: z.number(), limit: z.number(), resetAt: z.string() }).nullable(),
    }),
  ),
  turns: z.number(),
  spend: z.object({
    usdToday: z.number().nullable(),
    usdTotal: z.number().nullable(),
    usdPerDay: z.number().nullable(),
    usdPerItem: z.number().nullable(),
  }),
});
export type Health = z.infer<typeof Health>;

export const Viewer = z.object({
  login: z.string().nullable().describe("Null for the token."),
  operator: z.boolean().describe("May skip, force, file local tickets and see the daemon's health."),
  authorized: z.boolean().describe("May arm, answer and comment."),
  keywords: Health.shape.keywords,
  repos: z.array(Health.shape.repos.element.pick({ repo: true, path: true })).describe("Those that they can see."),
});
export type Viewer = z.infer<typeof Viewer>;
