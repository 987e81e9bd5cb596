import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Operations } from "../engine/ports/operations.js";
import { LoopError } from "../errors.js";
import { createClient, type Fetch } from "./client.js";
import type { Holder } from "./lock.js";
import { words } from "./words.js";

/** Not Node's `fetch`, which gives up after five minutes, less than a claim's tests may take. */
export async function fetchOnce(url: string, { body, ...init }: Parameters<Fetch>[1]) {
  const sent = request(url, { ...init, agent: false }).on("error", () => {});
  sent.end(body);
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
    // With a key, a write can be sent again to the next holder though the last may have stored it.
    const body = init.body && JSON.stringify({ idempotencyKey: randomUUID(), ...JSON.parse(init.body) });
    let deadline: number | undefined;
    for (;;) {
      if (link.closed.aborted) throw new LoopError("refused", words.closed);
      const { holder, token } = link.current();
      try {
        const headers = { ...init.headers, authorization: `Bearer ${token}` };
        return await fetchOnce(holder.url + path, { ...init, headers, body });
      } catch (error) {
        if (init.signal?.aborted) throw error;
        deadline ??= Date.now() + PATIENCE_MS;
        if (Date.now() > deadline) throw new LoopError("refused", words.silentHolder(link.home, holder));
        await sleep(25);
        await link.findNextHolder();
      }
    }
  };
  const client = createClient({ url: "", token: "", fetch });

  return {
    ...client,
    follow: (request, signal) =>
      client.follow(request, AbortSignal.any(signal ? [signal, link.closed] : [link.closed])),
  };
}
