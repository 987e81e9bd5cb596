import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/**
 * For a program that must be told its port. It lies below those that the kernel gives to other sockets, so none of them
 * takes it before the program does, or while the program restarts.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(15_000, 32_768);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
}

/** Two tests may still choose one port, so a start is tried three times. `start` must clear up after a failure. */
export async function startOnFreePort(start) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start(await freePort());
    } catch (error) {
      if (attempt === 3) throw error;
    }
  }
}
