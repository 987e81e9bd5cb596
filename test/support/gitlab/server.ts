import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tokenOf } from "../github/auth.js";
import { serveApi } from "./api.js";
import { serveGit } from "./git.js";
import { serveOAuth } from "./oauth.js";
import { Answer } from "./route.js";

/** The wire: the log of the product's requests to the API, and the faults that a test has asked for. */
export async function listen(world) {
  const wire = { requests: [], unexpected: [], faults: [] };

  async function answer(call) {
    const { request, url } = call;
    const git = /^\/(.+?)\.git(\/(?:info\/refs|git-upload-pack|git-receive-pack))$/.exec(url.pathname);
    try {
      if (git) return await serveGit(world, call, git[1], git[2]);
      if (url.pathname.startsWith("/oauth/")) return serveOAuth(world, call);
      if (!/^\/api\/(v4\/|graphql$)/.test(url.pathname)) return new Answer(404, "Not found");
      const reply = await serveApi(world, call);
      if (reply) return reply;
      wire.unexpected.push(`${request.method} ${request.url}`);
    } catch (error) {
      if (error instanceof Answer) return error;
      wire.unexpected.push(`${request.method} ${request.url}: ${error.stack}`);
    }
    return new Answer(404, { error: "404 Not Found" });
  }

  async function answerProduct(call) {
    const line = `${call.request.method} ${call.request.url.replace(/^\/api\/v4/, "")}`;
    wire.requests.push(line);
    const fault = wire.faults.find(({ match, times }) => times > 0 && match.test(line));
    if (!fault) return answer(call);
    fault.times--;
    if (fault.lands) await answer(call);
    await fault.before?.();
    return new Answer(fault.status, { message: "A fault that the test asked for" }, fault.headers);
  }

  async function serve(request, response) {
    const bytes = Buffer.concat(await request.toArray());
    const grant = world.tokens.get(request.headers["private-token"] ?? tokenOf(request));
    const call = { request, url: new URL(request.url, world.site), bytes, ...grant };
    const { status, body, headers } = await (request.headers["user-agent"] === "the-loop" ? answerProduct : answer)(
      call,
    );
    if (status === 0) return request.socket.destroy();
    const raw = typeof body === "string" || Buffer.isBuffer(body);
    response.setHeader("content-type", raw ? "text/plain" : "application/json");
    response.setHeader("date", new Date(world.now()).toUTCString());
    response.setHeader("x-gitlab-meta", '{"version":"1"}');
    response.writeHead(status, headers).end(raw ? body : JSON.stringify(body));
  }

  // A client that is killed in mid-request is no fault of the stand-in's.
  const server = createServer((request, response) => serve(request, response).catch(() => response.destroy()));
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { wire, close: () => server.close().closeAllConnections() };
}
