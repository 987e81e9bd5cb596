import type { OperatorConfig } from "../config/operator.js";
import { isRestricted } from "../workspace/sandbox/spec.js";
import { words } from "./words.js";

/** Whether the server lets the URL's user in over the network with no password and no certificate. */
async function letsAnyoneIn(url: string): Promise<boolean> {
  const { Client } = (await import("pg")).default;
  const { host, port, user, database, ssl } = new Client(url);
  // No socket file is shown in a sandbox.
  if (host.startsWith("/")) return false;
  const client = new Client({
    ...{ host, port, user, database, ssl: ssl && { rejectUnauthorized: false } },
    // It is called only if the server asks, so no wrong password is ever tried.
    password: () => Promise.reject(new Error("The server asks for a password.")),
    connectionTimeoutMillis: 5000,
  }).on("error", () => {});
  try {
    await client.connect();
    return true;
  } finally {
    await client.end();
  }
}

/** A warning if an agent could read and write the PostgreSQL store; otherwise null. */
export async function databaseWarning({ database, sandbox }: OperatorConfig, env: NodeJS.ProcessEnv) {
  const url = database.urlEnv && env[database.urlEnv];
  if (!url || isRestricted(sandbox) || sandbox.kind === "srt") return null;
  return (await letsAnyoneIn(url).catch(() => false)) ? words.noDatabasePassword : null;
}
