import { setTimeout as sleep } from "node:timers/promises";
import { homeOf } from "../config/operator.js";
import { reloading, type Settings } from "../config/reload.js";
import type { Operations } from "../engine/ports/operations.js";
import { LoopError } from "../errors.js";
import { announcedHolder, type Holder, readToken, signInLink, tryLock } from "./lock.js";
import type { Log } from "./log.js";
import type { RuntimeOptions } from "./runtime.js";
import { operationsViaHolder } from "./via-holder.js";
import { words } from "./words.js";

export interface ConnectOptions {
  env: NodeJS.ProcessEnv;
  configFile?: string;
  /** Used only while this process is the holder. */
  askPermission?: RuntimeOptions["askPermission"];
}

export interface Connection extends Pick<Settings, "config" | "catalog"> {
  operations: Operations;
  home: string;
  /** Whether a daemon holds the store. */
  isDaemon(): boolean;
  /** The dashboard, signed in. */
  link(): string;
  close(): Promise<void>;
}

interface StoreAccess {
  holder: Holder;
  token: string;
  /** Set when this process is the holder. */
  own?: { operations: Operations; close(): Promise<void> };
}

const PATIENCE_MS = 60_000;

const log: Log = (level, message) => {
  if (level !== "info") process.stderr.write(`${message}\n`);
};

async function findAccess(options: Omit<RuntimeOptions, "daemon" | "log">): Promise<StoreAccess> {
  const { home } = options;
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(10 + 30 * Math.random())) {
    const lock = tryLock(home);
    if (!lock) {
      const holder = announcedHolder(home);
      if (holder) return { holder, token: readToken(home) };
      continue;
    }
    try {
      const { serveStore } = await import("./serve-store.js");
      const served = await serveStore(lock, { host: "127.0.0.1", port: 0 }, { ...options, daemon: false, log });
      const own = { operations: served.runtime.operations, close: () => served.close().finally(lock.release) };
      return { holder: served.holder, token: served.token, own };
    } catch (error) {
      lock.release();
      throw error;
    }
  }
  throw new LoopError("refused", words.silentHolder(home, null));
}

/** The operations on this home's store: in this process if the store is free, or else through its holder. */
export async function connect({ env, configFile, askPermission }: ConnectOptions): Promise<Connection> {
  const home = homeOf(env);
  const settings = reloading(env, configFile);
  const options = { home, env, settings, askPermission };
  const closed = new AbortController();
  let access = await findAccess(options);
  let finding: Promise<void> | undefined;
  let closing: Promise<void> | undefined;

  async function findNextHolder() {
    if (access.own || closed.signal.aborted) return;
    finding ??= findAccess(options)
      .then((next) => {
        access = next;
      })
      .finally(() => {
        finding = undefined;
      });
    await finding;
  }

  async function close() {
    closed.abort();
    await finding?.catch(() => {});
    await access.own?.close();
  }

  return {
    operations:
      access.own?.operations ??
      operationsViaHolder({ home, current: () => access, findNextHolder, closed: closed.signal }),
    config: settings().config,
    catalog: settings().catalog,
    home,
    isDaemon: () => access.holder.daemon,
    link: () => signInLink(access.holder.url, access.token),
    close: () => (closing ??= close()),
  };
}
