import { z } from "zod";
import { LoopError, messageOf, Outage } from "../../errors.js";
import { words } from "../words.js";
import { type Allowance, takingTurns } from "./allowance.js";
import type { Credential } from "./credential.js";
import { withDeadline } from "./deadline.js";
import { failureOf, type HttpResponse, Refusal } from "./failures.js";
import type { Service } from "./service.js";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
/** `onlyReads` marks a POST that changes nothing, and so does not wait among the writes. */
type Options = { body?: unknown; etag?: string | null; onlyReads?: boolean };

const TIMEOUT_MS = 30_000;
const REDIRECTS = [301, 302, 307, 308];

/** Some servers garble a character whose bytes straddle their read buffer, so none is sent as more than one byte. */
export const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Every request to a service. It fails with `Outage` or `LoopError`, and repeats only what was turned away unread. */
export class Http {
  /** How far the service's clock is ahead of ours, in milliseconds. It is 0 until its replies show otherwise. */
  skew = 0;
  private readonly inTurn: ReturnType<typeof takingTurns>;

  constructor(
    readonly service: Service,
    readonly root: string,
    readonly credential: Credential,
    readonly allowance: Allowance,
  ) {
    this.inTurn = takingTurns(allowance);
  }

  async json<T>(method: Method, path: string, schema: z.ZodType<T>, body?: unknown): Promise<T> {
    return this.parse(await this.send(method, path, { body }), schema);
  }

  parse<T>(reply: HttpResponse, schema: z.ZodType<T>): T {
    try {
      return schema.parse(JSON.parse(reply.text));
    } catch (error) {
      const why = error instanceof z.ZodError ? z.prettifyError(error).replace(/\s+/g, " ") : "it is not JSON";
      throw new LoopError("refused", words.unreadable(this.service, reply.request, why.slice(0, 200)), {
        cause: error,
      });
    }
  }

  /** `path` is under the API's root, or a whole URL. */
  async send(method: Method, path: string, options: Options = {}): Promise<HttpResponse> {
    const request = () => this.sendNow(method, path, options);
    return method === "GET" || options.onlyReads ? request() : this.allowance.write(request);
  }

  private async sendNow(method: Method, path: string, options: Options): Promise<HttpResponse> {
    const { blockedUntil } = this.allowance;
    if (blockedUntil && blockedUntil > new Date())
      throw new Outage(words.limited(this.service, blockedUntil), blockedUntil);

    const url = new URL(path.startsWith("/") ? this.root + path : path);
    const token = await this.credential.token();
    let reply = await this.follow(method, url, token, options);
    if (reply.status === 401) {
      this.credential.forget(token);
      const renewed = await this.credential.token();
      if (renewed !== token) reply = await this.follow(method, url, renewed, options);
      if (reply.status === 401 && this.credential.lags) throw new Outage(words.tooNew(this.service));
    }
    if (reply.status < 400) {
      this.allowance.limits = 0;
      return reply;
    }
    const failure = failureOf(this.service, reply, this.credential.fix, () => this.nextWaitMs());
    if (failure instanceof Outage && failure.retryAt) this.allowance.blockedUntil = failure.retryAt;
    const hint = failure instanceof Refusal && [403, 404].includes(failure.status) && this.service.whyDenied?.(token);
    throw hint ? new Refusal(reply.status, `${failure.message} ${hint}`) : failure;
  }

  /** The wait grows, since a client that keeps trying may be banned. Requests that fail together count once. */
  private nextWaitMs(): number {
    const left = (this.allowance.blockedUntil?.getTime() ?? 0) - Date.now();
    return left > 0 ? left : 60_000 * 2 ** Math.min(this.allowance.limits++, 4);
  }

  /** Left to fetch, a POST that meets the 301 of a renamed repository would turn into a GET and seem to succeed. */
  private async follow(method: Method, first: URL, token: string, options: Options): Promise<HttpResponse> {
    const began = Date.now();
    let url = first;
    for (let hops = 0; ; hops++) {
      const exchange = (signal: AbortSignal) =>
        this.exchange(method, url, url.origin === first.origin ? token : null, options, signal);
      const reply = await this.inTurn(() => withDeadline(this.allowance.closing, TIMEOUT_MS, exchange));
      const location = REDIRECTS.includes(reply.status) && reply.headers.get("location");
      if (!location)
        return { ...reply, request: `${method} ${first.pathname}`, redirected: hops > 0, tookMs: Date.now() - began };
      url = new URL(location, url);
      // Only a download, such as a job's log, may lead to another host.
      const strays = url.origin !== first.origin && (method !== "GET" || reply.status !== 302);
      if (strays || hops === 5) throw new LoopError("misuse", words.redirected(this.service, url.origin));
    }
  }

  private async exchange(method: Method, url: URL, token: string | null, { body, etag }: Options, signal: AbortSignal) {
    const sent = Date.now();
    try {
      const response = await fetch(url, {
        method,
        redirect: "manual",
        signal,
        body: body === undefined ? null : asciiJson(body),
        headers: {
          accept: "application/json",
          "user-agent": "the-loop",
          ...this.service.headers(token),
          ...(body !== undefined && { "content-type": "application/json" }),
          // Without a cache-control of ours, fetch adds "no-cache" to a conditional request.
          ...(etag && { "if-none-match": etag, "cache-control": "max-age=0" }),
        },
      });
      this.noteQuota(response.headers);
      if (token) this.noteClock(response.headers, sent);
      const reply = { status: response.status, headers: response.headers, text: await response.text() };
      return { ...reply, ...this.service.ownFailure?.(reply) };
    } catch (error) {
      const why = messageOf((error instanceof Error && error.cause) || error) || messageOf(error);
      throw new Outage(words.unreachable(this.service, url.origin, why), undefined, { cause: error });
    }
  }

  /** `Date` has whole seconds, so each reply only bounds the skew. The estimate moves as little as it must. */
  private noteClock(headers: Headers, sent: number): void {
    const theirs = Date.parse(headers.get("date") ?? "");
    if (theirs) this.skew = Math.min(Math.max(this.skew, theirs - Date.now()), theirs + 1000 - sent);
  }

  private noteQuota(headers: Headers): void {
    const read = (name: string) =>
      Number(headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`) ?? Number.NaN);
    const [remaining, limit, reset] = [read("remaining"), read("limit"), read("reset")];
    if (Number.isNaN(remaining + limit + reset) || (headers.get("x-ratelimit-resource") ?? "core") !== "core") return;
    this.allowance.quota = { remaining, limit, resetAt: new Date(reset * 1000).toISOString() };
  }
}
