import { OpenAPIHono } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import { LoopError } from "../../errors.js";
import { words } from "../words.js";
import type { Admitted } from "./guards.js";
import * as routes from "./routes.js";
import { eventStream } from "./stream.js";

const COMMENT_BYTES = 256 * 1024;

function mustFit(comment: string): void {
  if (Buffer.byteLength(comment) > COMMENT_BYTES) throw new HTTPException(413, { message: words.longComment });
}

/** The routes under `/api/v1`. Streams end when `closing` aborts. */
export function v1(closing: AbortSignal) {
  const api = new OpenAPIHono<{ Variables: Admitted }>({
    defaultHook(result) {
      if (!result.success) throw new LoopError("misuse", words.invalid(result.error.issues));
    },
  });
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  const r = Object.fromEntries(
    Object.entries(routes).map(([operationId, route]) => [operationId, { ...route, operationId }]),
  ) as unknown as typeof routes;

  api.openapi(r.alive, (c) => c.json({ status: "ok" as const }, 200));
  api.openapi(r.health, async (c) => c.json(await c.var.operations.health(), 200));
  api.openapi(r.metrics, async (c) => {
    const { metrics } = await import("./metrics.js");
    const registry = metrics(await c.var.operations.health(), Date.now());
    return c.text(await registry.metrics(), 200, { "content-type": registry.contentType });
  });
  api.openapi(r.viewer, async (c) => c.json(await c.var.operations.viewer(), 200));
  api.openapi(r.stats, async (c) => c.json(await c.var.operations.stats(c.req.valid("query")), 200));
  api.openapi(r.retryEffect, async (c) => c.json(await c.var.operations.retryEffect(c.req.valid("json")), 200));
  api.openapi(r.dismissEffect, async (c) => c.json(await c.var.operations.dismissEffect(c.req.valid("json")), 200));
  api.openapi(r.resolve, async (c) => c.json(await c.var.operations.resolve(c.req.valid("query")), 200));

  api.openapi(r.list, async (c) => c.json(await c.var.operations.list(c.req.valid("query")), 200));
  api.openapi(r.create, async (c) => c.json(await c.var.operations.create(c.req.valid("json")), 201));
  api.openapi(r.show, async (c) => c.json(await c.var.operations.show({ workItem: c.req.valid("param").ref }), 200));
  api.openapi(r.transcript, async (c) =>
    c.json(await c.var.operations.transcript({ workItem: c.req.valid("param").ref, ...c.req.valid("query") }), 200),
  );
  api.openapi(r.artifacts, async (c) =>
    c.json(await c.var.operations.artifacts({ workItem: c.req.valid("param").ref, ...c.req.valid("query") }), 200),
  );
  api.openapi(r.changes, async (c) =>
    c.json(await c.var.operations.changes({ workItem: c.req.valid("param").ref, ...c.req.valid("query") }), 200),
  );
  api.openapi(r.diff, async (c) =>
    c.json(await c.var.operations.diff({ workItem: c.req.valid("param").ref, ...c.req.valid("query") }), 200),
  );
  api.openapi(r.checklist, async (c) =>
    c.json(await c.var.operations.checklist({ workItem: c.req.valid("param").ref }), 200),
  );
  api.openapi(r.answer, async (c) => {
    const answer = c.req.valid("json");
    mustFit(answer.remarks ?? "");
    return c.json(await c.var.operations.answer({ workItem: c.req.valid("param").ref, ...answer }), 201);
  });
  api.openapi(r.comment, async (c) => {
    const comment = c.req.valid("json");
    mustFit(comment.body);
    return c.json(await c.var.operations.comment({ workItem: c.req.valid("param").ref, ...comment }), 201);
  });

  api.openapi(r.events, async (c) => c.json(await c.var.operations.events(c.req.valid("query")), 200));
  api.openapi(r.stream, async (c) => {
    const { workItem, after } = c.req.valid("query");
    const request = { workItem, after: c.req.valid("header")["last-event-id"] ?? after };
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    return c.newResponse(await eventStream(c.var.operations, request, closing, c.var.isStillAdmitted), 200, headers);
  });

  api.openapi(r.loops, async (c) => c.json(await c.var.operations.loops(), 200));
  api.openapi(r.graph, async (c) => c.json(await c.var.operations.graph(c.req.valid("query")), 200));
  api.openapi(r.context, async (c) => c.json(await c.var.operations.context(c.req.valid("query")), 200));
  api.openapi(r.check, async (c) => c.json(await c.var.operations.check(c.req.valid("json")), 200));
  api.openapi(r.skip, async (c) => c.json(await c.var.operations.skip(c.req.valid("json")), 200));
  api.openapi(r.allow, async (c) => c.json(await c.var.operations.allow(c.req.valid("json")), 200));
  api.openapi(r.force, async (c) => c.json(await c.var.operations.force(c.req.valid("json")), 200));
  api.openapi(r.start, async (c) => c.json(await c.var.operations.start(c.req.valid("json")), 200));
  api.openapi(r.complete, async (c) => c.json(await c.var.operations.complete(c.req.valid("json")), 200));
  api.openapi(r.advance, async (c) => c.json(await c.var.operations.advance(c.req.valid("json")), 200));
  return api;
}

export const openApiDocument = (api: ReturnType<typeof v1>) =>
  api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "the-loop", version: "1", license: { name: "MIT" } },
    servers: [{ url: "http://127.0.0.1:4114/api/v1" }],
    security: [{ token: [] }],
  });
