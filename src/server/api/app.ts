import { existsSync } from "node:fs";
import { type RequestListener, STATUS_CODES } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { except } from "hono/combine";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { asset } from "../../assets.js";
import type { Operations } from "../../engine/ports/operations.js";
import { LoopError } from "../../errors.js";
import type { Log } from "../log.js";
import { problemOf } from "../problem.js";
import type { SignIn } from "../sign-in.js";
import { words } from "../words.js";
import { admit, ownSiteOnly } from "./guards.js";
import { signInRoutes } from "./sign-in.js";
import { v1 } from "./v1.js";

/** Room for the longest comment with every character escaped. */
const REQUEST_BYTES = 2 * 1024 * 1024;

const headers = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    imgSrc: ["'self'", "data:", "blob:"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    objectSrc: ["'none'"],
    baseUri: ["'none'"],
    formAction: ["'self'"],
    frameAncestors: ["'none'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

export interface AppOptions {
  operations: Operations;
  token: string;
  /** `service.host`. */
  host: string;
  closing: AbortSignal;
  log: Log;
  signIn?: SignIn;
  dashboard?: string;
}

/** The API and the dashboard. */
export function createApp({
  operations,
  token,
  host,
  closing,
  log,
  signIn,
  dashboard = asset("dist/web"),
}: AppOptions): RequestListener {
  const app = new Hono();
  app.use(headers, ownSiteOnly(host, signIn?.publicUrl), (c, next) => {
    c.header("cache-control", /^\/(api|auth)\//.test(c.req.path) ? "no-store" : "no-cache");
    return next();
  });
  app.use("/api/*", except("/api/v1/health", admit(operations, token, signIn)));
  app.post(
    "/api/*",
    bodyLimit({
      maxSize: REQUEST_BYTES,
      onError: () => {
        throw new HTTPException(413, { message: words.longRequest });
      },
    }),
  );
  app.route("/api/v1", v1(closing));
  app.route("/auth", signInRoutes(signIn, log));
  // Where probes and scrapers look unless told otherwise.
  for (const path of ["/health", "/metrics"])
    app.get(path, (c) => app.request(`/api/v1${path}`, { headers: c.req.header() }));
  if (existsSync(dashboard)) app.get("*", serveStatic({ root: dashboard }));

  app.all("*", (c) => {
    throw new LoopError("unknown", c.req.path === "/" ? words.noDashboard : words.noRoute(c.req.method, c.req.path));
  });
  app.onError((error, c) => {
    const { status, detail } =
      error instanceof HTTPException
        ? { status: error.status, detail: error.status === 415 ? words.notJson : error.message }
        : problemOf(error);
    if (status === 500) log("error", `${c.req.method} ${c.req.path} failed`, { err: error });
    const problem = { type: "about:blank", title: STATUS_CODES[status], status, detail };
    return c.json(problem, status as ContentfulStatusCode, { "content-type": "application/problem+json" });
  });
  return getRequestListener(app.fetch);
}
