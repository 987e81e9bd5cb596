import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";

/**
 * The server and the clock of a stand-in for a tracker. `answer({ method, url, headers, text })` gives
 * `{ status, body, headers }`. `nameOf` gives the line by which a request of the product's is logged and matched.
 * If `answer` throws, the stand-in was asked something that it does not know, and `stop` fails.
 */
export async function serve({ answer, nameOf, keep = false, aheadMs = 0 }) {
  const requests = [];
  const faults = [];
  const unexpected = [];
  let ahead = aheadMs;
  let stamped = 0;
  const now = () => Date.now() + ahead;

  async function reply(call) {
    const line = call.headers["user-agent"] === "the-loop" && nameOf(call);
    const fault = line && faults.find(({ match, used }) => !used && match.test(line));
    if (line) requests.push(line);
    if (!fault) return answer(call);
    fault.used = true;
    if (fault.lands) await answer(call);
    await fault.before?.();
    return fault;
  }

  const server = createServer(async (request, response) => {
    const chunks = await request.toArray().catch(() => null);
    if (!chunks) return;
    const { method, headers } = request;
    const call = { method, headers, url: new URL(request.url, site), text: Buffer.concat(chunks).toString() };
    const {
      status = 200,
      body,
      ...more
    } = await reply(call).catch((error) => {
      unexpected.push(`${method} ${request.url}: ${error.stack}`);
      return { status: 501 };
    });
    if (status === 0) return request.socket.destroy();
    const type = Buffer.isBuffer(body) ? "application/octet-stream" : "application/json";
    response.writeHead(status, { "content-type": type, date: new Date(now()).toUTCString(), ...more.headers });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  server.keepAliveTimeout = 120_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = `http://127.0.0.1:${server.address().port}`;

  function stop() {
    server.close().closeAllConnections();
    if (unexpected.length > 0) throw new Error(`The stand-in did not expect:\n${unexpected.join("\n")}`);
  }
  if (!keep) onTestFinished(stop);

  return {
    site,
    now,
    stop,
    /** The product's requests so far. */
    requests,
    /** The time of a write. It is later than the last one's, and than the request's arrival. */
    async stamp() {
      const arrived = now();
      while (now() <= Math.max(stamped, arrived)) await setTimeout(1);
      stamped = now();
      return stamped;
    },
    advance(seconds) {
      ahead += seconds * 1000;
    },
    /** `fault` is `{ status, body, headers, lands, before }`. Status 0 drops the connection, and `lands` carries the request out first. */
    failNext: (match, fault) => void faults.push({ match, ...fault }),
  };
}
