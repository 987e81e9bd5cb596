import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Operations } from "../engine/ports/operations.js";
import { LoopError, unlessUnknown } from "../errors.js";
import { createClient, type Fetch } from "./client.js";
import type { Holder } from "./lock.js";
import { words } from "./words.js";

/** The holder ended after it was sent a request that is not safe to repeat. */
class Uncertain extends LoopError {
  constructor() {
    super("refused", words.uncertain);
  }
}

/**
 * Not Node's `fetch`, which gives up after five minutes, less than a claim's tests may take. The body is sent only
 * after a `100 Continue`, so a request that fails before `sending` is called has certainly not been acted on.
 */
export async function fetchOnce(url: string, { body, ...init }: Parameters<Fetch>[1], sending = () => {}) {
  const headers = body ? { ...init.headers, expect: "100-continue" } : init.headers;
  const sent = request(url, { ...init, headers, agent: false }).on("error", () => {});
  if (!body) sent.end();
  sent.once("continue", () => {
    sending();
    sent.end(body);
  });
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const isStream = response.headers["content-type"] === "text/event-stream";
  return new Response(isStream ? response : await text(response), { status: response.statusCode });
}

const PATIENCE_MS = 60_000;

/** How to reach the process that holds the store. */
export interface HolderLink {
  home: string;
  current(): { holder: Holder; token: string };
  /** Finds the store's next holder, which may be this process. */
  findNextHolder(): Promise<void>;
  closed: AbortSignal;
}

/** The operations through the API of whichever process holds the store at the time. */
export function operationsViaHolder(link: HolderLink): Operations {
  const fetch: Fetch = async (path, init) => {
    const repeatable = /\/graph\/(check|advance)$/.test(path);
    let deadline: number | undefined;
    for (;;) {
      if (link.closed.aborted) throw new LoopError("refused", words.closed);
      const { holder, token } = link.current();
      let sent = false;
      try {
        const headers = { ...init.headers, authorization: `Bearer ${token}` };
        return await fetchOnce(holder.url + path, { ...init, headers }, () => {
          sent = true;
        });
      } catch (error) {
        if (init.signal?.aborted) throw error;
        if (sent && !repeatable) throw new Uncertain();
        deadline ??= Date.now() + PATIENCE_MS;
        if (Date.now() > deadline) throw new LoopError("refused", words.silentHolder(link.home, holder));
        await sleep(25);
        await link.findNextHolder();
      }
    }
  };
  const client = createClient({ url: "", token: "", fetch });

  /** If the holder ends during `send`, `find` is asked again. A new entry means that it was stored; otherwise it is resent. */
  async function exactlyOnce<T>(send: () => Promise<T>, find: () => Promise<T[]>) {
    const before = new Set((await find()).map((found) => JSON.stringify(found)));
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (error) {
        if (!(error instanceof Uncertain) || attempt === 5) throw error;
        const landed = (await find()).find((found) => !before.has(JSON.stringify(found)));
        if (landed) return landed;
      }
    }
  }

  return {
    ...client,
    follow: (request, signal) =>
      client.follow(request, AbortSignal.any(signal ? [signal, link.closed] : [link.closed])),
    create: (ticket) =>
      exactlyOnce(
        () => client.create(ticket),
        async () => {
          const title = ticket.title.trim();
          const { items } = await client.list({ search: title.slice(0, 200), limit: 10_000 });
          return items.filter((item) => item.title.trim() === title).map(({ ref, workItem }) => ({ ref, workItem }));
        },
      ),
    comment: (comment) =>
      exactlyOnce(
        () => client.comment(comment),
        async () => {
          const { comments = [] } = (await unlessUnknown(client.show(comment))) ?? {};
          return comments
            .filter(({ own, body }) => !own && body === comment.body)
            .map(({ id }) => ({ id, ref: comment.workItem }));
        },
      ),
  };
}
