import { OpenAPIHono } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import type { Operations } from "../../engine/ports/operations.js";
import { LoopError } from "../../errors.js";
import { words } from "../words.js";
import { metrics } from "./metrics.js";
import * as routes from "./routes.js";
import { eventStream } from "./stream.js";

const COMMENT_BYTES = 256 * 1024;

/** The routes under `/api/v1`. Streams end when `closing` aborts. */
export function v1(operations: Operations, closing: AbortSignal) {
  const api = new OpenAPIHono({
    defaultHook(result) {
      if (!result.success) throw new LoopError("misuse", words.invalid(result.error.issues));
    },
  });
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  const r = Object.fromEntries(
    Object.entries(routes).map(([operationId, route]) => [operationId, { ...route, operationId }]),
  ) as unknown as typeof routes;

  api.openapi(r.alive, (c) => c.json({ status: "ok" as const }, 200));
  api.openapi(r.health, async (c) => c.json(await operations.health(), 200));
  api.openapi(r.metrics, async (c) => {
    const registry = metrics(await operations.health(), Date.now());
    return c.text(await registry.metrics(), 200, { "content-type": registry.contentType });
  });
  api.openapi(r.resolve, async (c) => c.json(await operations.resolve(c.req.valid("query")), 200));

  api.openapi(r.list, async (c) => c.json(await operations.list(c.req.valid("query")), 200));
  api.openapi(r.create, async (c) => c.json(await operations.create(c.req.valid("json")), 201));
  api.openapi(r.show, async (c) => c.json(await operations.show({ workItem: c.req.valid("param").ref }), 200));
  api.openapi(r.transcript, async (c) =>
    c.json(await operations.transcript({ workItem: c.req.valid("param").ref, ...c.req.valid("query") }), 200),
  );
  api.openapi(r.artifacts, async (c) =>
    c.json(await operations.artifacts({ workItem: c.req.valid("param").ref }), 200),
  );
  api.openapi(r.comment, async (c) => {
    const comment = c.req.valid("json");
    if (Buffer.byteLength(comment.body) > COMMENT_BYTES) throw new HTTPException(413, { message: words.longComment });
    return c.json(await operations.comment({ workItem: c.req.valid("param").ref, ...comment }), 201);
  });

  api.openapi(r.events, async (c) => c.json(await operations.events(c.req.valid("query")), 200));
  api.openapi(r.stream, async (c) => {
    const { workItem, after } = c.req.valid("query");
    const request = { workItem, after: c.req.valid("header")["last-event-id"] ?? after };
    const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
    return c.newResponse(await eventStream(operations, request, closing), 200, headers);
  });

  api.openapi(r.loops, async (c) => c.json(await operations.loops(), 200));
  api.openapi(r.graph, async (c) => c.json(await operations.graph(c.req.valid("query")), 200));
  api.openapi(r.context, async (c) => c.json(await operations.context(c.req.valid("query")), 200));
  api.openapi(r.check, async (c) => c.json(await operations.check(c.req.valid("json")), 200));
  api.openapi(r.skip, async (c) => c.json(await operations.skip(c.req.valid("json")), 200));
  api.openapi(r.allow, async (c) => c.json(await operations.allow(c.req.valid("json")), 200));
  api.openapi(r.force, async (c) => c.json(await operations.force(c.req.valid("json")), 200));
  api.openapi(r.start, async (c) => c.json(await operations.start(c.req.valid("json")), 200));
  api.openapi(r.complete, async (c) => c.json(await operations.complete(c.req.valid("json")), 200));
  api.openapi(r.advance, async (c) => c.json(await operations.advance(c.req.valid("json")), 200));
  return api;
}

export const openApiDocument = (api: OpenAPIHono) =>
  api.getOpenAPI31Document({
    openapi: "3.1.0",
    info: { title: "the-loop", version: "1", license: { name: "MIT" } },
    servers: [{ url: "http://127.0.0.1:4114/api/v1" }],
    security: [{ token: [] }],
  });
