import { createHash } from "node:crypto";
import type { Caller } from "./caller.js";

/**
 * The source under which a write is stored, so that its repeat is dropped. Null if it has no key.
 * Only the same request from the same caller is a repeat: a key that is used again by mistake loses no write.
 */
export function sourceOf({ account }: Caller, operation: string, request: { idempotencyKey?: string }): string | null {
  if (!request.idempotencyKey) return null;
  const fields = Object.entries(request).filter(([, value]) => value !== undefined);
  const whole = JSON.stringify([account, operation, fields.sort()]);
  return `key-${createHash("sha256").update(whole).digest("hex").slice(0, 32)}`;
}
