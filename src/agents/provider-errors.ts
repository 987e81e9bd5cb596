import { resetTime } from "./reset-time.js";

/** The protocol has no code for most failures, so they can be told apart only by the agents' and providers' own words. */

const anyOf = (...patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
/** An HTTP status, and not a line number, a port or a part of a longer number. */
const status = (codes: string) => new RegExp(`(?<![\\w:./-])(${codes})\\b|"(status|code)": ?(${codes})\\b`);

const LOGIN = anyOf(
  status("401"),
  /unauthori[sz]ed|authentication[ _](required|failed|error)|not logged in|run \/login/,
  /(invalid|incorrect|missing) (x-)?api.key|api.key (is )?(not valid|invalid|missing|expired)/,
);
const TOO_LONG = anyOf(
  /(prompt|input|conversation) (is )?too long|request.too.large|context.(window|length|limit)|input token count/,
  /max_output_tokens|output token maximum/,
);
const NO_BALANCE = anyOf(
  status("402"),
  /insufficient.(quota|balance|credits|funds)|credit balance is too low|out of credits|spend cap|billing.hard.limit/,
  /check your plan and billing|org is out of usage|seat type doesn['’]t include|requires usage credits/,
  /usage allocation has been disabled|usage limit is set to \$0|service is disabled for your org/,
);
const USAGE_LIMIT = anyOf(
  status("429"),
  /(usage|rate|session|weekly|hour).?limit|you['’]ve (hit|reached) your|out of (extra )?usage/,
  /(?<!disk )quota|resource.exhausted/,
);
const OUTAGE = anyOf(
  status("50[0234]|52\\d"),
  /overloaded|at capacity|high demand|service unavailable|bad gateway|gateway time-?out/,
  /connection error|unable to connect|request timed out|stream (disconnected|error)|ECONNRESET|ETIMEDOUT/,
);

export type ProviderError = "login" | "tokens" | "balance" | "usage-limit" | "outage";

export function providerErrorIn(text: string): ProviderError | null {
  const says = (pattern: string) => new RegExp(pattern, "i").test(text);
  // Google words a limit that passes just as OpenAI words an empty balance.
  const passes = /google|resource.exhausted/i.test(text) || resetTime(text, new Date()) !== undefined;
  if (says(LOGIN)) return "login";
  if (says(TOO_LONG)) return "tokens";
  if (says(NO_BALANCE) && !passes) return "balance";
  if (says(USAGE_LIMIT) || says(NO_BALANCE)) return "usage-limit";
  return says(OUTAGE) ? "outage" : null;
}

const LIMIT_NOTICE = anyOf(
  /You['’]ve (hit|reached) your [\w .-]*(limit|budget)|You['’]re out of (extra usage|usage credits)/,
  /(Claude (AI )?usage|Usage|Session|Weekly|\w+ weekly|\d+-hour) limit reached(?=$|\||\.( |$)| [·∙])/,
);
/** How a message opens when it is a provider's error. A report that only mentions one does not. */
const OPENING = anyOf(
  /(\[|Failed to authenticate\. )?API Error\b ?[:(]|(unexpected status|exceeded retry limit, last status:) \d{3}\b/,
  /stream (disconnected before completion|error:)|(Invalid API key|Not logged in) ·|\{\s*"(type":\s*")?error"/,
  /(Prompt is too long|Credit balance is too low|Request timed out|Repeated 529 Overloaded errors)(\.?$| ·)/,
  /Your (org is out of usage|seat type doesn['’]t include|usage allocation has been|group['’]s usage limit is set)/,
  /[A-Z][a-z]+ [\d.]+ requires usage credits|This service is disabled for your org/,
  /Quota exceeded\. Check your plan|You exceeded your current quota|Your workspace is out of credits|You hit your spend cap/,
  /Codex ran out of room|Selected model is at capacity/,
);
const WHOLE_MESSAGE = new RegExp(`^(${OPENING}|${LIMIT_NOTICE})`);
/** An agent that does not number its messages leaves the notice joined to what the model said before it. */
const ENDING = new RegExp(`(?<=[\\n.!…:])(${LIMIT_NOTICE}) [·∙] resets [^\\n"\`”]{1,80}$`);

/** The provider's error, if that is what an agent's last message really is. */
export const errorSentAsReport = (report: string): string | null =>
  report.length < 4000 && WHOLE_MESSAGE.test(report) ? report : (ENDING.exec(report)?.[0] ?? null);
