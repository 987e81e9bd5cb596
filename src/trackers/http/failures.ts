import { z } from "zod";
import { LoopError, Outage } from "../../errors.js";
import { words } from "../words.js";
import type { Service } from "./service.js";

export interface HttpResponse {
  /** `GET /repos/acme/shop`, for messages. */
  request: string;
  status: number;
  headers: Headers;
  text: string;
  /** Why it failed, if the service has its own way to say so. */
  detail?: string;
  redirected: boolean;
  /** From when the request was made until its answer had come. */
  tookMs: number;
}

/** The service said no, and will say so again. */
export class Refusal extends LoopError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(status === 404 || status === 410 ? "unknown" : "refused", message);
  }
}

/** For `catch`: these refusals become null. */
export const tolerate =
  (...statuses: number[]) =>
  (error: unknown): null => {
    if (error instanceof Refusal && statuses.includes(error.status)) return null;
    throw error;
  };

/** The service's own clock, in milliseconds. */
export const timeOf = (reply: HttpResponse): number => Date.parse(reply.headers.get("date") ?? "") || Date.now();

/** `nextWaitMs` says how long to wait after a rate limit that names no time. */
export function failureOf(
  service: Service,
  reply: HttpResponse,
  credentialFix: string,
  nextWaitMs: () => number,
): Outage | Refusal {
  const { status, headers } = reply;
  const detail = reply.detail?.slice(0, 500) ?? detailOf(reply.text);
  const answered = words.answered(service, reply.request, status, detail);
  const limited =
    status === 429 ||
    /submitted too quickly/i.test(detail) ||
    (status === 403 &&
      (headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0" || /rate limit/i.test(detail)));
  if (limited) return new Outage(answered, retryAt(reply) ?? new Date(Date.now() + nextWaitMs()));
  if (status >= 500 || status === 408) return new Outage(answered, retryAt(reply));
  if (status === 401) return new Refusal(status, words.rejected(service, credentialFix));
  const fix =
    status === 403 ? words.forbidden : status === 404 || status === 410 ? words.missing : words.invalid(service);
  return new Refusal(status, `${answered} ${fix}`);
}

/** Measured on the service's clock and then laid on ours, since the two may differ. */
export function retryAt(reply: HttpResponse): Date | undefined {
  const after = reply.headers.get("retry-after");
  const reset = reply.headers.get("x-ratelimit-remaining") === "0" && reply.headers.get("x-ratelimit-reset");
  let wait = Number.NaN;
  if (after) wait = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - timeOf(reply);
  else if (reset) wait = Number(reset) * 1000 - timeOf(reply);
  return Number.isNaN(wait) ? undefined : new Date(Date.now() + Math.max(wait, 0));
}

const cause = z.union([z.string(), z.object({ message: z.string().optional(), code: z.string().optional() })]);
/** A message may be a list, or a list for each field that is wrong. */
const message = z.union([z.string(), z.json().transform((value) => JSON.stringify(value))]);
const complaint = z.object({
  message: message.optional(),
  error: message.optional(),
  errors: z.array(cause).nullish(),
});

/** Undefined if the text is not JSON. A proxy's error page says nothing that its status does not. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function detailOf(text: string): string {
  const { message, error, errors } = complaint.safeParse(jsonIn(text)).data ?? {};
  const causes = (errors ?? []).map((each) => (typeof each === "string" ? each : (each.message ?? each.code)));
  return [message, error, ...causes].filter(Boolean).join(": ").slice(0, 500);
}
