import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { harnessHeader } from "../forge/client.js";
import { serveApi } from "./api.js";
import { loginOf, tokenOf } from "./auth.js";
import { jobLog } from "./check-routes.js";
import { serveGit } from "./git.js";
import { serveOAuth } from "./oauth.js";
import { Answer } from "./route.js";
import { serveUpload } from "./uploads.js";

/** The wire: the request log, the quota, and the faults that a test has asked for. */
export async function listen(world) {
  const wire = { requests: [], unexpected: [], faults: [], down: false, limit: 5000, spent: 0 };

  async function answer(call) {
    const { request, url, token } = call;
    const git = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/(?:info\/refs|git-upload-pack|git-receive-pack))$/.exec(url.pathname);
    const log = /^\/logs\/(\d+)$/.exec(url.pathname);
    try {
      if (git) return await serveGit(world, call, git[1], git[2]);
      if (log && !token) return new Answer(200, jobLog(world, Number(log[1])));
      if (url.pathname.startsWith("/user-attachments/")) return serveUpload(world, url);
      const reply = serveOAuth(world, call) ?? serveApi(world, call);
      if (reply) return reply;
      wire.unexpected.push(`${request.method} ${request.url}`);
    } catch (error) {
      if (error instanceof Answer) return error;
      wire.unexpected.push(`${request.method} ${request.url}: ${error.stack}`);
    }
    return new Answer(404, { message: "The stand-in has no answer to this" });
  }

  async function answerProduct(call) {
    const { request, url, login } = call;
    const line = `${request.method} ${request.url.replace(/^\/api\/v3/, "")}`;
    const metered = url.pathname.startsWith("/api/v3/") && login;
    const fault = wire.faults.find(({ match, times }) => times > 0 && match.test(line));
    if (fault) fault.times--;
    await fault?.before?.();

    let reply;
    if (wire.down) reply = new Answer(503, "Service Unavailable");
    else if (metered && wire.spent >= wire.limit) reply = new Answer(403, { message: "API rate limit exceeded" });
    else if (fault?.status === undefined) reply = await answer(call);
    else {
      if (fault.lands) await answer(call);
      reply = new Answer(fault.status, fault.body ?? { message: "A fault that the test asked for" }, fault.headers);
    }
    wire.requests.push({ line, login, status: reply.status });
    if (!metered) return reply;

    if (reply.status !== 304) wire.spent++;
    const quota = {
      "x-ratelimit-limit": wire.limit,
      "x-ratelimit-remaining": Math.max(wire.limit - wire.spent, 0),
      "x-ratelimit-reset": Math.floor(world.now() / 1000) + 3600,
      "x-ratelimit-resource": "core",
    };
    return new Answer(reply.status, reply.body, { ...quota, ...reply.headers });
  }

  async function serve(request, response) {
    const bytes = Buffer.concat(await request.toArray());
    const token = tokenOf(request);
    const fromHarness = harnessHeader in request.headers;
    const call = {
      request,
      url: new URL(request.url, world.site),
      token,
      login: loginOf(world, token),
      bytes,
      fromHarness,
    };
    const { status, body, headers } = await (fromHarness ? answer(call) : answerProduct(call));
    if (status === 0) return request.socket.destroy();
    const raw = typeof body === "string" || Buffer.isBuffer(body);
    const type = typeof body === "string" ? "text/plain" : "application/json";
    response.setHeader("content-type", `${type}; charset=utf-8`).setHeader("date", new Date(world.now()).toUTCString());
    response.writeHead(status, headers).end(raw ? body : JSON.stringify(body));
  }

  // A client that is killed in mid-request is no fault of the stand-in's.
  const servers = [0, 1].map(() =>
    createServer((request, response) => serve(request, response).catch(() => response.destroy())),
  );
  for (const server of servers) {
    server.keepAliveTimeout = 120_000;
    await once(server.listen(0, "127.0.0.1"), "listening");
  }
  [world.site, world.logHost] = servers.map((server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  world.api = `${world.site}/api/v3`;

  function close() {
    for (const server of servers) server.close().closeAllConnections();
  }
  return { wire, close };
}
