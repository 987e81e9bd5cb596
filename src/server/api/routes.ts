import { isAbsolute } from "node:path";
import { createRoute, z } from "@hono/zod-openapi";
import { Changes, Checklist, FileDiff } from "../../engine/review-view.js";
import { Stats } from "../../engine/stats/view.js";
import * as views from "../../engine/views.js";
import { VERDICTS } from "../../process/verdicts.js";

const Problem = z
  .object({ type: z.string(), title: z.string(), status: z.number(), detail: z.string() })
  .meta({ id: "Problem" });
const Move = views.Move.meta({ id: "Move" });

const workItem = z.string().min(1).describe("A ref, such as `github:acme/shop#12`.");
const dir = z
  .string()
  .refine(isAbsolute, "must be an absolute path")
  .describe("An absolute path on the daemon's machine.");
// Coercion makes 0 of null, so the generator would call it nullable.
const whole = z.coerce.number().int().min(0).openapi({ type: "integer", minimum: 0 });
const positive = z.coerce.number().int().min(1);
const limit = positive.max(10_000).optional();
const params = z.object({ ref: z.string().describe("The item's ref, URL-encoded.") });
const flag = z.stringbool().optional();
const commit = z.string().regex(/^[0-9a-f]{40,64}$/, "must be a commit's whole hash");
const keyed = {
  idempotencyKey: z.string().max(200).optional().describe("The same request with the same key is done once."),
};
const currentNode = z.string().optional().describe("It is refused unless the item still stands at this node.");
const why = {
  reason: z.string(),
  actor: z.string().optional().describe("Ignored for someone who has signed in."),
  ...keyed,
};

const failure = {
  description:
    "400 misuse, 401 token or session, 403 not allowed, 404 unknown, 409 refused, 413 too large, 503 try again.",
  content: { "application/problem+json": { schema: Problem } },
};
const json = <S extends z.ZodType>(schema: S) => ({ content: { "application/json": { schema } } });
const gives = <S extends z.ZodType>(schema: S) => ({ 200: { description: "OK", ...json(schema) }, default: failure });
const makes = <S extends z.ZodType>(schema: S) => ({ 201: { description: "Made", ...json(schema) }, default: failure });
const text = (type: string) => ({
  200: { description: "OK", content: { [type]: { schema: z.string() } } },
  default: failure,
});
const body = <S extends z.ZodRawShape>(shape: S) => ({ body: { required: true, ...json(z.object(shape)) } });
const query = <S extends z.ZodRawShape>(shape: S) => ({ query: z.object(shape) });

export const alive = createRoute({
  method: "get",
  path: "/health",
  summary: "Say that the server is up",
  security: [],
  responses: gives(z.object({ status: z.literal("ok") })),
});

export const health = createRoute({
  method: "get",
  path: "/status",
  summary: "Report on repositories, queues, failing effects, spend and the sandbox",
  responses: gives(views.Health.meta({ id: "Health" })),
});

export const viewer = createRoute({
  method: "get",
  path: "/viewer",
  summary: "Say who the caller is, and what they may do",
  responses: gives(views.Viewer.meta({ id: "Viewer" })),
});

export const stats = createRoute({
  method: "get",
  path: "/stats",
  summary: "Give merges, time, turns and cost, by loop and by repository",
  request: query({ days: positive.max(3660).optional().describe("30 unless given."), repo: z.string().optional() }),
  responses: gives(Stats.meta({ id: "Stats" })),
});

const onFailedEffect = {
  method: "post",
  request: body({ workItem, key: z.int32() }),
  responses: gives(z.object({ found: z.boolean() })),
} as const;

export const retryEffect = createRoute({
  ...onFailedEffect,
  path: "/effects/retry",
  summary: "Send a notification that was given up again",
});

export const dismissEffect = createRoute({
  ...onFailedEffect,
  path: "/effects/dismiss",
  summary: "Take an effect that was given up off the list",
});

export const metrics = createRoute({
  method: "get",
  path: "/metrics",
  summary: "Give Prometheus metrics",
  responses: text("text/plain"),
});

export const resolve = createRoute({
  method: "get",
  path: "/resolve",
  summary: "Find the ref meant by a ticket's URL, or by its number inside a repository",
  request: query({ item: z.string(), dir: dir.optional(), pr: positive.optional() }),
  responses: gives(z.object({ ref: z.string() })),
});

export const list = createRoute({
  method: "get",
  path: "/work-items",
  summary: "List work items, those that need a person first",
  request: query({
    status: views.Status.optional(),
    repo: z.string().optional().describe("The repository or project that holds their tickets."),
    search: z.string().optional().describe("Each word is looked for in refs and titles."),
    needsMe: flag.describe("With `true`, only those that wait for the caller."),
    offset: whole.optional(),
    limit: limit.describe("100 unless given."),
  }),
  responses: gives(views.ItemPage.meta({ id: "ItemPage" })),
});

export const create = createRoute({
  method: "post",
  path: "/work-items",
  summary: "File a local ticket, not armed",
  request: body({
    dir: z
      .string()
      .refine((path) => isAbsolute(path) || /^~(\/|$)/.test(path), "must be an absolute path, or begin with ~/")
      .describe("A path on the daemon's machine."),
    title: z.string(),
    body: z.string().optional(),
    ...keyed,
  }),
  responses: makes(z.object({ ref: z.string(), workItem: z.string() })),
});

export const show = createRoute({
  method: "get",
  path: "/work-items/{ref}",
  summary: "Show a work item with its thread",
  request: { params },
  responses: gives(views.ItemDetail.meta({ id: "ItemDetail" })),
});

export const transcript = createRoute({
  method: "get",
  path: "/work-items/{ref}/transcript",
  summary: "Read the agent's transcript",
  request: { params, ...query({ after: whole.optional() }) },
  responses: gives(views.Transcript.meta({ id: "Transcript" })),
});

export const artifacts = createRoute({
  method: "get",
  path: "/work-items/{ref}/artifacts",
  summary: "Read the artifacts and the diff",
  request: { params, ...query({ patch: flag.describe("With `false`, the patch is left empty.") }) },
  responses: gives(views.Artifacts.meta({ id: "Artifacts" })),
});

export const changes = createRoute({
  method: "get",
  path: "/work-items/{ref}/changes",
  summary: "List the files that the work changes",
  request: { params, ...query({ since: commit.optional().describe("Only what has changed since this commit.") }) },
  responses: gives(Changes.meta({ id: "Changes" })),
});

export const diff = createRoute({
  method: "get",
  path: "/work-items/{ref}/diff",
  summary: "Read one file's diff",
  request: { params, ...query({ from: commit, to: commit, path: z.string().min(1), oldPath: z.string().optional() }) },
  responses: gives(FileDiff.meta({ id: "FileDiff" })),
});

export const checklist = createRoute({
  method: "get",
  path: "/work-items/{ref}/checklist",
  summary: "Read the phases on offer, as they are ticked on the ticket",
  request: { params },
  responses: gives(Checklist.meta({ id: "Checklist" })),
});

export const answer = createRoute({
  method: "post",
  path: "/work-items/{ref}/answers",
  summary: "Answer a work item's open request",
  request: {
    params,
    ...body({
      request: z.string().describe("The item's `request`, as it was shown to the person."),
      verdict: z.enum(VERDICTS).describe("One of the item's `verdicts`."),
      remarks: z.string().optional().describe("At most 256 KB. They never change the verdict."),
      ...keyed,
    }),
  },
  responses: makes(z.object({ id: z.string() })),
});

export const comment = createRoute({
  method: "post",
  path: "/work-items/{ref}/comments",
  summary: "Speak on a work item",
  request: {
    params,
    ...body({
      body: z.string().describe("At most 256 KB."),
      agent: z.string().optional().describe("The agent to use, when the comment arms the item."),
      commit: z.string().optional().describe("It answers a gate only while this is the commit under review."),
      remark: z.boolean().optional().describe("It goes to the agent, and is read as neither a command nor a yes."),
      ...keyed,
      loop: z.string().optional().describe("The loop that the comment arms, whatever it says."),
    }),
  },
  responses: makes(z.object({ id: z.string(), ref: z.string().describe("The item that read it.") })),
});

export const events = createRoute({
  method: "get",
  path: "/events",
  summary: "Read the journal, oldest first",
  request: query({
    workItem: workItem.optional(),
    after: whole.optional().describe("The `id` of the last event of the page before."),
    limit: limit.describe("1,000 unless given."),
  }),
  responses: gives(z.array(views.JournalEvent.meta({ id: "JournalEvent" }))),
});

export const stream = createRoute({
  method: "get",
  path: "/stream",
  summary: "Follow the journal as server-sent events",
  request: {
    ...query({ workItem: workItem.optional(), after: whole.optional().describe("From now, unless given.") }),
    headers: z.object({ "last-event-id": whole.optional().describe("Wins over `after`.") }),
  },
  responses: text("text/event-stream"),
});

export const loops = createRoute({
  method: "get",
  path: "/loops",
  summary: "List the loops that can be armed",
  responses: gives(z.array(views.LoopEntry.meta({ id: "LoopEntry" }))),
});

export const graph = createRoute({
  method: "get",
  path: "/graph",
  summary: "Show a loop",
  request: query({ loop: z.string().optional(), workItem: workItem.optional().describe("The loop as it walks it.") }),
  responses: gives(views.Graph.meta({ id: "Graph" })),
});

export const context = createRoute({
  method: "get",
  path: "/graph/context",
  summary: "Give a work item's context block",
  request: query({ workItem }),
  responses: gives(z.object({ context: z.string() })),
});

export const check = createRoute({
  method: "post",
  path: "/graph/check",
  summary: "Judge a work item's record and latest commit",
  request: body({ workItem, recompute: z.boolean().optional() }),
  responses: gives(views.CheckReport.meta({ id: "CheckReport" })),
});

export const skip = createRoute({
  method: "post",
  path: "/graph/skip",
  summary: "Declare nodes skipped",
  request: body({ workItem, nodes: z.array(z.string()), currentNode, ...why }),
  responses: gives(views.Skips.meta({ id: "Skips" })),
});

export const allow = createRoute({
  method: "post",
  path: "/graph/allow",
  summary: "Let an item change protected files",
  request: body({ workItem, paths: z.array(z.string()), ...why }),
  responses: gives(z.object({ allowed: z.array(z.string()) })),
});

export const force = createRoute({
  method: "post",
  path: "/graph/force",
  summary: "Move the pointer",
  request: body({ workItem, toNode: z.string(), currentNode, ...why }),
  responses: gives(Move),
});

export const start = createRoute({
  method: "post",
  path: "/graph/start",
  summary: "Place a work item, to be driven by hand in a checkout",
  request: body({ workItem, dir, loop: z.string().optional(), ...keyed }),
  responses: gives(Move),
});

export const complete = createRoute({
  method: "post",
  path: "/graph/complete",
  summary: "Claim a node of a work item that is driven by hand",
  request: body({ workItem, node: z.string().optional(), ...keyed }),
  responses: gives(Move),
});

export const advance = createRoute({
  method: "post",
  path: "/graph/advance",
  summary: "Read a work item's gate now",
  request: body({ workItem }),
  responses: gives(Move),
});
