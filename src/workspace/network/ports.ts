import type { ChildProcess } from "node:child_process";
import type { Server } from "node:net";
import type { Endpoint } from "../../hosts.js";

/**
 * Runs in the sandbox before its command. It opens each port in the sandbox's own network, hands the listening socket
 * to the daemon, and writes the files that the daemon answers with. So no process or socket file of ours stays inside.
 */
const OPEN_PORTS = `
const { createServer } = require("node:net"), { writeFileSync } = require("node:fs");
const open = (endpoint, index) => new Promise((sent) => {
  const server = createServer().on("error", () => process.send(index, sent));
  server.listen(endpoint, () => process.send(index, server, sent));
});
process.on("message", ({ files, problem }) => {
  for (const [path, text] of Object.entries(files)) writeFileSync(path, text);
  if (problem) console.error(problem);
  process.exit(problem ? 1 : 0);
});
JSON.parse(process.argv[1]).forEach(open);`;

/** The command must be started with a Node IPC channel on descriptor 4, which is closed before it runs. */
export const withPorts = (command: string[], endpoints: Endpoint[]): string[] => [
  "/bin/sh",
  "-c",
  `(cd / && NODE_OPTIONS= NODE_EXTRA_CA_CERTS= exec "$1" -e "$2" "$3" </dev/null) || exit
  shift 3; unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE; exec "$@" 4>&-`,
  "sh",
  process.execPath,
  OPEN_PORTS,
  JSON.stringify(endpoints),
  ...command,
];

/** Calls `use` with each port's socket as it arrives, and resolves once all are in. A port that could not be opened is left out. */
export function receivePorts(child: ChildProcess, count: number, use: (server: Server, index: number) => void) {
  return new Promise<void>((resolve) => {
    let left = count;
    child.on("message", function receive(index: number, server?: Server) {
      if (server) use(server, index);
      if (--left > 0) return;
      child.off("message", receive);
      resolve();
    });
  });
}

/** Lets the command start, or with a `problem` makes it fail. */
export function startCommand(child: ChildProcess, answer: { files: Record<string, string>; problem?: string }): void {
  child.send(answer, () => child.connected && child.disconnect());
}
