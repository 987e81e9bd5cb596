import type { TrackerSettings } from "../../config/tracker-schema.js";
import { LoopError } from "../../errors.js";
import { type Credential, variableCredential } from "../http/credential.js";
import { jsonIn } from "../http/failures.js";
import type { Service } from "../http/service.js";
import { failure } from "./replies.js";
import { words } from "./words.js";

/**
 * Jira translates the names of its statuses and issue types. Left to fetch, which accepts any language, it may
 * choose one that nobody on the site uses.
 */
const IN_ENGLISH = { "accept-language": "en", "x-force-accept-language": "true" };

export const service: Service = {
  kind: "jira",
  title: "Jira",
  headers: (token): Record<string, string> => ({ ...IN_ENGLISH, ...(token && { authorization: `Basic ${token}` }) }),

  ownFailure({ status, headers, text }) {
    // With a wrong credential Jira answers as it would to anybody: an empty search, or a ticket that is not found.
    if (/FAILED|DENIED/.test(headers.get("x-seraph-loginreason") ?? "")) return { status: 401, detail: "" };
    const said = status >= 400 && failure.safeParse(jsonIn(text)).data;
    if (!said) return null;
    const ofFields = Object.entries(said.errors).map(([field, message]) => `${field}: ${message}`);
    return { status, detail: [...said.errorMessages, ...ofFields].join(" ") };
  },
};

export function credentialOf({ emailEnv, tokenEnv }: TrackerSettings["jira"], env: NodeJS.ProcessEnv): Credential {
  const apiToken = variableCredential(env, tokenEnv, words.noToken(tokenEnv));
  return {
    ...apiToken,
    async token() {
      const token = await apiToken.token();
      const email = env[emailEnv]?.trim();
      if (!email) throw new LoopError("misuse", words.noEmail(emailEnv));
      return Buffer.from(`${email}:${token}`).toString("base64");
    },
    fix: `${apiToken.fix} ${words.checkEmail(emailEnv)}`,
  };
}
