import type { Operations } from "../engine/ports/operations.js";
import { messageOf, Outage } from "../errors.js";
import { followStream } from "./follow-stream.js";
import { errorOf } from "./problem.js";

export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; signal?: AbortSignal },
) => Promise<Response>;

export interface ClientOptions {
  /** The `url` that `the-loop status --format json` gives. */
  url: string;
  /** The content of `$THE_LOOP_HOME/api-token`. */
  token: string;
  fetch?: Fetch;
}

function query(values: object = {}): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

const item = (ref: string) => `/work-items/${encodeURIComponent(ref)}`;

/** The operations, over the HTTP API. It needs only `fetch`, so it runs in a browser too. */
export function createClient({ url, token, fetch: own }: ClientOptions): Operations {
  const send: Fetch =
    own ??
    ((...request) =>
      fetch(...request).catch((cause) => {
        const why = messageOf(cause.cause ?? cause);
        throw new Outage(`the-loop does not answer at ${url} (${why}). Try \`the-loop status\`.`, undefined, { cause });
      }));

  async function request(path: string, { headers, ...init }: Partial<Parameters<Fetch>[1]>) {
    const response = await send(`${url.replace(/\/$/, "")}/api/v1${path}`, {
      method: "GET",
      ...init,
      headers: { authorization: `Bearer ${token.trim()}`, ...headers },
    });
    if (response.ok) return response;
    // A proxy's error is not one of our problem documents.
    const problem = (await response.json().catch(() => ({}))) as { detail?: string };
    throw errorOf({ status: response.status, detail: problem.detail ?? `${url} answered ${response.status}.` });
  }

  const get = async <T>(path: string, values?: object) => (await request(path + query(values), {})).json() as T;
  async function post<T>(path: string, values: object) {
    const headers = { "content-type": "application/json" };
    return (await request(path, { method: "POST", headers, body: JSON.stringify(values) })).json() as T;
  }

  return {
    resolve: (values) => get("/resolve", values),
    list: (values) => get("/work-items", values),
    show: ({ workItem }) => get(item(workItem)),
    create: (values) => post("/work-items", values),
    comment: ({ workItem, ...values }) => post(`${item(workItem)}/comments`, values),
    answer: ({ workItem, ...values }) => post(`${item(workItem)}/answers`, values),
    transcript: ({ workItem, after }) => get(`${item(workItem)}/transcript`, { after }),
    artifacts: ({ workItem, patch }) => get(`${item(workItem)}/artifacts`, { patch }),
    changes: ({ workItem, since }) => get(`${item(workItem)}/changes`, { since }),
    diff: ({ workItem, ...values }) => get(`${item(workItem)}/diff`, values),
    checklist: ({ workItem }) => get(`${item(workItem)}/checklist`),
    events: (values) => get("/events", values),
    follow: ({ workItem, after } = {}, signal) =>
      followStream(
        (last, signal) =>
          request(`/stream${query({ workItem })}`, {
            headers: last === undefined ? {} : { "last-event-id": String(last) },
            signal,
          }),
        after,
        signal,
      ),
    health: () => get("/status"),
    loops: () => get("/loops"),
    viewer: () => get("/viewer"),
    stats: (values) => get("/stats", values),
    retryEffect: (values) => post("/effects/retry", values),
    dismissEffect: (values) => post("/effects/dismiss", values),
    graph: (values) => get("/graph", values),
    context: (values) => get("/graph/context", values),
    check: (values) => post("/graph/check", values),
    skip: (values) => post("/graph/skip", values),
    allow: (values) => post("/graph/allow", values),
    force: (values) => post("/graph/force", values),
    start: (values) => post("/graph/start", values),
    complete: (values) => post("/graph/complete", values),
    advance: (values) => post("/graph/advance", values),
  };
}
