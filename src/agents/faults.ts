import { RequestError } from "@agentclientprotocol/sdk";
import { messageOf } from "../errors.js";
import type { TurnFault } from "../process/facts.js";
import type { Launch } from "./launch.js";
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

// The protocol has no code for most failures, so they can be told apart only by the agents' own words.
const login =
  /(?<![\w:./])401\b|unauthori[sz]ed|authentication[ _](required|failed|error)|not logged in|run \/login|(invalid|incorrect|missing) (x-)?api.key|api.key (is )?(not valid|invalid|missing|expired)/i;
const usageLimit =
  /(?<![\w:./])429\b|(usage|rate|session|weekly|hour).?limit|you['’]ve (hit|reached) your|out of (extra )?usage|(?<!disk )quota|resource.exhausted/i;
const tokens = /prompt is too long|context.(window|length)|max_output_tokens|output token maximum/i;

/** How an agent's last message opens when it is really its provider's error. A report that only mentions one does not. */
const providerError =
  /^((\[|Failed to authenticate\. )?API Error\b ?[:(]|(unexpected status|exceeded retry limit, last status:) \d{3}\b|stream (disconnected before completion|error:)|(Invalid API key|Not logged in) ·|You['’]ve (hit|reached) your [\w -]*limit|Claude AI usage limit reached|(Prompt is too long|Credit balance is too low|Request timed out)\.?$|\{\s*"(type":\s*")?error")/;

export const isProviderError = (report: string) => report.length < 4000 && providerError.test(report);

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
  const text = `${error.code} ${said}`;
  if (needsLogin(error) || login.test(text)) {
    return { kind: "login", message: words.login(name, keyNames, sandboxed, said) };
  }
  if (usageLimit.test(text)) {
    const retryAt = resetTime(said, new Date())?.toISOString();
    return { kind: "usage-limit", message: words.usageLimit(name, said), ...(retryAt && { retryAt }) };
  }
  if (tokens.test(text)) return { kind: "tokens", message: words.tokens };
  return { kind: "error", message: words.failed(name, said) };
}
