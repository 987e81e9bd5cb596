import type { IncomingMessage, ServerResponse } from "node:http";
import type { Dispatcher } from "undici";
import type { ModelRoute } from "../sandbox/spec.js";
import { forward, hasBody, isUnder, passedHeaders, refuse } from "./forward.js";
import { words } from "./words.js";

const CREDENTIAL = /^(?!idempotency-key$)(.*[-_])?(authorization|auth|apikey|key|token|secret)$/i;
const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

type Fields = [name: string, value: string][];

/** Headers or query parameters with the real key in place of its stand-in, and the name of any other credential. */
function swapKeys(fields: Fields, { keys, inAnyHeader }: ModelRoute) {
  let swaps = 0;
  let other: string | undefined;
  const swapped = fields.map(([name, value]): Fields[number] => {
    const [, scheme = "", presented = ""] = /^(\w+ )?(.*)$/.exec(value) ?? [];
    const key = keys.get(presented);
    // A server may quote another header in an error, where the agent could read it.
    if (key !== undefined && (inAnyHeader || CREDENTIAL.test(name))) {
      swaps++;
      return [name, scheme + key];
    }
    if (value && keys.size > 0 && CREDENTIAL.test(name)) other = name;
    return [name, value];
  });
  return { swapped, swaps, other };
}

/** Answers an agent's requests to one model's host, with the real key in place of the stand-in. */
export function createModelRelay(route: ModelRoute, client: Dispatcher, isOpen: () => boolean) {
  const base = new URL(route.url);
  return (request: IncomingMessage, response: ServerResponse): void => {
    if (!isOpen()) return refuse(response, words.turnEnded);
    const url = request.url?.startsWith("/") ? URL.parse(base.origin + request.url) : null;
    if (!url || !isUnder(url, base) || !METHODS.includes(request.method ?? "")) {
      return refuse(response, words.notModel(base.pathname));
    }
    const headers = swapKeys(Object.entries(passedHeaders(request.headers)), route);
    const query = swapKeys([...url.searchParams], { ...route, inAnyHeader: false });
    const other = headers.other ?? query.other;
    // With a key of its own, an agent could store what it has read in that key's account.
    if (other) return refuse(response, words.otherCredential(other));
    if (route.keys.size > 0 && headers.swaps + query.swaps === 0) return refuse(response, words.noStandIn);
    if (query.swaps > 0) url.search = new URLSearchParams(query.swapped).toString();
    void forward(client, response, {
      url,
      // A compressed reply could not be searched for the key.
      headers: { ...Object.fromEntries(headers.swapped), "accept-encoding": "identity" },
      body: hasBody(request) ? request : null,
      secrets: [...route.keys.values()],
    });
  };
}
