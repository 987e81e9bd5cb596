import { createPrivateKey, type KeyObject, sign } from "node:crypto";
import { readFile } from "node:fs/promises";
import { z } from "zod";
import { LoopError, messageOf } from "../../errors.js";
import type { Allowance } from "../http/allowance.js";
import { type Credential, renewedCredential } from "../http/credential.js";
import { timeOf, tolerate } from "../http/failures.js";
import { Http } from "../http/http.js";
import type { App } from "./credential.js";
import { service } from "./service.js";
import { words } from "./words.js";

const minute = 60_000;
const grant = z.object({
  token: z.string(),
  expires_at: z.coerce.date(),
  permissions: z.record(z.string(), z.string()).default({}),
});

export interface Installation {
  credential: Credential;
  login(): Promise<string>;
  /** As granted with the latest token. */
  permissions(): Record<string, string>;
}

export async function readKey({ privateKeyFile }: App): Promise<KeyObject> {
  try {
    return createPrivateKey(await readFile(privateKeyFile));
  } catch (error) {
    throw new LoopError("misuse", words.badKey(privateKeyFile, messageOf(error)));
  }
}

/** GitHub takes a token that lasts ten minutes at most. It is dated back in case our clock is ahead. */
async function signAsApp(app: App): Promise<string> {
  const now = Math.floor(Date.now() / 1000);
  const claims = { iat: now - 60, exp: now + 8 * 60, iss: /^\d+$/.test(String(app.id)) ? Number(app.id) : app.id };
  const parts = [{ alg: "RS256", typ: "JWT" }, claims];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${sign("sha256", Buffer.from(signed), await readKey(app)).toString("base64url")}`;
}

export function installationOn(repo: string, app: App, root: string, allowance: Allowance): Installation {
  const asApp = new Http(service, root, { token: () => signAsApp(app), forget() {}, fix: words.renew.app }, allowance);
  let permissions = {};

  const credential = renewedCredential(words.renew.app, async () => {
    const found = await asApp
      .json("GET", `/repos/${repo}/installation`, z.object({ id: z.number() }))
      .catch(tolerate(404));
    if (!found) throw new LoopError("misuse", words.notInstalled(repo));
    // A write that holds the turn may be waiting for this token.
    const reply = await asApp.send("POST", `/app/installations/${found.id}/access_tokens`, {
      body: {},
      onlyReads: true,
    });
    const granted = asApp.parse(reply, grant);
    permissions = granted.permissions;
    // Renewed early enough that a token handed to git outlasts a slow push.
    return { token: granted.token, renewAt: Date.now() + (granted.expires_at.getTime() - timeOf(reply)) - 10 * minute };
  });

  return {
    credential: { ...credential, lags: true },
    login: async () => `${(await asApp.json("GET", "/app", z.object({ slug: z.string() }))).slug}[bot]`,
    permissions: () => permissions,
  };
}
