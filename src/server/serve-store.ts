import { setMaxListeners } from "node:events";
import type { RequestListener } from "node:http";
import { diskOf } from "../store/reserve.js";
import { type Address, listen } from "./listen.js";
import { ensureToken, type Holder, type Lock } from "./lock.js";
import { openRuntime, type Runtime, type RuntimeOptions } from "./runtime.js";

export interface ServedStore {
  holder: Holder;
  token: string;
  runtime: Runtime;
  /** Closes the server and the store. The caller releases the lock. */
  close(): Promise<void>;
}

const GRACE_MS = 5000;

/** Opens the store under `lock`, and serves it to other processes. */
export async function serveStore(lock: Lock, address: Address, options: RuntimeOptions): Promise<ServedStore> {
  // Opening the store takes room too, and on a full disk no `cleanup` could be given without it.
  diskOf(options.home).makeRoom();
  const token = ensureToken(options.home);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  // Most commands end before another process calls them, so the API is loaded for the first request.
  let app: Promise<RequestListener> | undefined;
  async function loadApp() {
    const [{ createApp }, { operations, signIn }] = await Promise.all([import("./api/app.js"), opening]);
    return createApp({
      operations,
      signIn: await signIn?.(),
      token,
      host: address.host,
      closing: closing.signal,
      log: options.log,
    });
  }
  // The port comes first: no work should begin in a process that cannot serve.
  const server = await listen("service", address, (request, response) => {
    app ??= loadApp();
    app.then(
      (answer) => answer(request, response),
      () => response.destroy(),
    );
  });
  const opening = openRuntime(options);

  async function close() {
    closing.abort();
    await server.close(GRACE_MS);
    await opening.then(
      (runtime) => runtime.close(),
      () => {},
    );
  }
  try {
    const runtime = await opening;
    const holder = { pid: process.pid, url: server.url, daemon: options.daemon };
    lock.announce(holder);
    return { holder, token, runtime, close };
  } catch (error) {
    await close();
    throw error;
  }
}
