import type { OperatorConfig } from "../config/operator.js";
import type { Account } from "../engine/operations/caller.js";
import type { OperationDeps } from "../engine/operations/deps.js";
import { operationsForPeople } from "../engine/operations/signed-in.js";
import type { Operations } from "../engine/ports/operations.js";
import { LoopError } from "../errors.js";
import type { Database } from "../store/schema.js";
import { createSessions, type Sessions } from "../store/sessions.js";
import { adapterOf, type Kind } from "../trackers/adapters.js";
import { type OAuthFlow, oauthFlow } from "../trackers/oauth.js";
import { words } from "./words.js";

/** What the API needs to let people in with their forge accounts. */
export interface SignIn {
  publicUrl: string;
  sessionHours: number;
  forges: Map<string, { title: string; flow: OAuthFlow }>;
  sessions: Sessions;
  operationsOf(account: Account): Operations;
}

/** The forges under `service.signIn`. Throws if one cannot be used. */
export function signInForges({ service, trackers }: OperatorConfig, env: NodeJS.ProcessEnv): SignIn["forges"] {
  const forges: SignIn["forges"] = new Map();
  for (const [name, app] of Object.entries(service.signIn)) {
    const kind = name as Kind;
    const { title, oauth } = adapterOf(kind);
    const clientSecret = env[app.clientSecretEnv]?.trim();
    if (!oauth) throw new LoopError("misuse", words.noSignIn(kind));
    if (!clientSecret) throw new LoopError("misuse", words.noClientSecret(kind, app.clientSecretEnv));
    const callbackUrl = `${service.publicUrl}/auth/callback/${kind}`;
    forges.set(kind, { title, flow: oauthFlow(oauth(trackers[kind]), { ...app, clientSecret, callbackUrl }) });
  }
  return forges;
}

/** What a forge says of who can read a repository is kept for this many polling intervals. */
const POLLS_KEPT = 6;

export function openSignIn(config: OperatorConfig, env: NodeJS.ProcessEnv, db: Database, deps: OperationDeps): SignIn {
  const { publicUrl, sessionHours, operators } = config.service;
  const keepMs = POLLS_KEPT * config.polling.intervalSeconds * 1000;
  return {
    publicUrl: publicUrl ?? "",
    sessionHours,
    forges: signInForges(config, env),
    sessions: createSessions(db),
    operationsOf: operationsForPeople(deps, { operators, keepMs }),
  };
}
