import { RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../errors.js";
import type { TurnFault } from "../process/facts.js";
import type { Launch } from "./launch.js";
import { providerErrorIn } from "./provider-errors.js";
import { resetTime } from "./reset-time.js";
import { words } from "./words.js";

/** A fault whose kind and words are already settled. */
export class Fault extends Error {
  constructor(
    readonly kind: TurnFault["kind"],
    message: string,
  ) {
    super(message);
  }
}

export const needsLogin = (error: unknown) => error instanceof RequestError && error.code === -32000;

/** What an error says, with the details that agents put beside its message. */
export function detailsOf(error: unknown): string {
  const data = error instanceof RequestError ? error.data : undefined;
  return data ? `${messageOf(error)} ${JSON.stringify(data)}` : messageOf(error);
}

export function faultOf(
  error: unknown,
  { name, keyNames, sandboxed }: Launch,
  redact: (text: string) => string,
): TurnFault {
  if (error instanceof Fault) return { kind: error.kind, message: redact(error.message) };
  const said = redact(detailsOf(error)).slice(0, 2000);
  if (!(error instanceof RequestError)) return { kind: "error", message: words.notRun(said) };
  const kind = needsLogin(error) ? "login" : providerErrorIn(`${error.code} ${said}`);
  switch (kind) {
    case "login":
      return { kind, message: words.login(name, keyNames, sandboxed, said) };
    case "usage-limit": {
      const retryAt = resetTime(said, new Date())?.toISOString();
      return { kind, message: words.usageLimit(name, said), ...(retryAt && { retryAt }) };
    }
    case "balance":
      return { kind, message: words.noBalance(name, said) };
    case "outage":
      return { kind, message: words.outage(name, said) };
    case "tokens":
      return { kind, message: words.tokens };
    case null:
      return { kind: "error", message: words.failed(name, said) };
  }
}
