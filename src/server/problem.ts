import { Forbidden } from "../engine/operations/caller.js";
import { LoopError, messageOf, Outage } from "../errors.js";

/** An error as it crosses the API: the two members of an RFC 9457 document that differ between failures. */
export interface Problem {
  status: number;
  detail: string;
}

const STATUS = { misuse: 400, unknown: 404, refused: 409 };

export function problemOf(error: unknown): Problem {
  if (error instanceof Forbidden) return { status: 403, detail: error.message };
  const status = error instanceof LoopError ? STATUS[error.kind] : error instanceof Outage ? 503 : 500;
  return { status, detail: messageOf(error) };
}

export function errorOf({ status, detail }: Problem): Error {
  if (status === 500) return new Error(detail);
  if (status > 500) return new Outage(detail);
  if (status === 404) return new LoopError("unknown", detail);
  return new LoopError([401, 403, 409].includes(status) ? "refused" : "misuse", detail);
}
