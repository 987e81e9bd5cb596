import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { TrackerSettings } from "../../config/tracker-schema.js";
import { LoopError } from "../../errors.js";
import { type Credential, renewedCredential, variableCredential } from "../http/credential.js";
import { githubSite } from "./urls.js";
import { words } from "./words.js";

type Settings = TrackerSettings["github"];
export type App = NonNullable<Settings["app"]>;

/** The token variable wins over an App, and an App over the gh login. */
export const appInUse = (settings: Settings, env: NodeJS.ProcessEnv): App | undefined =>
  env[settings.tokenEnv]?.trim() ? undefined : settings.app;

export function personalCredential({ url, tokenEnv }: Settings, env: NodeJS.ProcessEnv): Credential {
  const missing = words.noToken(tokenEnv);
  if (env[tokenEnv]?.trim()) return variableCredential(env, tokenEnv, missing);
  return renewedCredential(words.renew.gh, async () => {
    // Naming the host keeps a github.com login from being sent to another server.
    const args = ["auth", "token", "--hostname", new URL(githubSite(url)).host];
    const gh = env.PATH ? await promisify(execFile)("gh", args, { env, timeout: 15_000 }).catch(() => null) : null;
    const token = gh?.stdout.trim();
    if (!token) throw new LoopError("misuse", missing);
    return { token, renewAt: Number.POSITIVE_INFINITY };
  });
}
