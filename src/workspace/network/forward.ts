import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import type { Dispatcher } from "undici";
import { messageOf } from "../../errors.js";
import { words } from "./words.js";

/** These describe one connection, or would let a server keep a login in the sandbox. */
const NOT_PASSED = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|host|(set-)?cookie)$/;

export const passedHeaders = (headers: IncomingHttpHeaders): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      value === undefined || NOT_PASSED.test(name) ? [] : [[name, [value].flat().join(", ")]],
    ),
  );

/** Model clients and npm both show the `error` of a JSON reply. */
export function refuse(response: ServerResponse, message: string, status = 403): void {
  response.writeHead(status, { "content-type": "application/json", connection: "close" });
  response.end(JSON.stringify({ error: message }));
}

/** Overwrites the secrets in a stream with as many stars. It holds back only an ending that could begin one. */
export async function* masked(chunks: AsyncIterable<Buffer>, secrets: string[]): AsyncGenerator<Buffer> {
  const longest = Math.max(0, ...secrets.map((secret) => secret.length));
  let held = "";
  for await (const chunk of chunks) {
    const text = mask(held + chunk.toString("latin1"), secrets);
    let cut = Math.max(0, text.length - longest);
    while (cut < text.length && !secrets.some((secret) => secret.startsWith(text.slice(cut)))) cut++;
    held = text.slice(cut);
    yield Buffer.from(text.slice(0, cut), "latin1");
  }
  yield Buffer.from(held, "latin1");
}

const mask = (text: string, secrets: string[]) =>
  secrets.reduce((rest, secret) => rest.replaceAll(secret, "*".repeat(secret.length)), text);

interface Outgoing {
  url: URL;
  headers: Record<string, string>;
  body: IncomingMessage | null;
  /** What was added to the request, and must not come back in the reply. */
  secrets: string[];
}

/** Sends a request on and streams the reply back. A redirect goes back too, and is never followed. */
export async function forward(client: Dispatcher, response: ServerResponse, outgoing: Outgoing): Promise<void> {
  const { url, headers, body } = outgoing;
  // A short key, as local models take, would be found in any text.
  const secrets = outgoing.secrets.filter((secret) => secret.length >= 12);
  const closed = new AbortController();
  response.once("close", () => closed.abort());
  try {
    const reply = await client.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: response.req.method ?? "GET",
      headers,
      body,
      signal: closed.signal,
      // The caller decides how long to wait.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
    const replied = Object.entries(passedHeaders(reply.headers)).map(([name, value]) => [name, mask(value, secrets)]);
    response.writeHead(reply.statusCode, Object.fromEntries(replied)).flushHeaders();
    await pipeline(masked(reply.body, secrets), response);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else refuse(response, words.unreachable(url.host, mask(messageOf(error), secrets)), 502);
  }
}

export const hasBody = ({ headers }: IncomingMessage): boolean =>
  "transfer-encoding" in headers || Number(headers["content-length"]) > 0;

/** Whether `url` is `base` or lies below it, however a server decodes its path. */
export function isUnder(url: URL, base: URL): boolean {
  const folder = base.pathname.replace(/\/?$/, "/");
  const climbs = /(\/|%2f|%5c)(\.|%2e){2}(?![\w.-])|%25/i.test(url.pathname.slice(folder.length - 1));
  return url.origin === base.origin && `${url.pathname}/`.startsWith(folder) && !climbs;
}
