import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A server on loopback that records each request. It answers with `reply`, a text or a handler. `tls` is `{key, cert}`. */
export async function httpServer(reply, tls?) {
  const requests = [];
  const server = (tls ? createTlsServer(tls) : createServer()).on("request", async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    if (typeof reply === "string") response.end(reply);
    else reply(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const { port } = server.address();
  return { server, port, host: `127.0.0.1:${port}`, url: `${tls ? "https" : "http"}://127.0.0.1:${port}`, requests };
}
