import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import type { Duplex, Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import type { HostCommand, SandboxedProcess } from "./spec.js";

/**
 * Starts the command beside a watcher, which waits for descriptor 3 to close: that happens however the daemon dies.
 * It then ends every descendant, every process that carries the mark in its environment, and the process group.
 */
const WATCHED = `
mark=$1 scratch=$2 folder=$3; shift 3
(
  trap '' INT HUP TERM
  read -r _ <&3
  read -r self _ </proc/self/stat || self=$(exec sh -c 'echo $PPID')
  end() {
    [ "$1" != "$self" ] && kill -STOP "$1" || return
    for child in $(cat /proc/"$1"/task/*/children || pgrep -P "$1"); do end "$child"; done
    kill -KILL "$1"
  }
  end $$
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    marked=$(grep -lsaF "THE_LOOP_TREE=$mark" /proc/[0-9]*/environ)
    [ -n "$marked" ] || break
    for file in $marked; do file=\${file#/proc/}; end "\${file%/environ}"; done
  done
  [ -z "$scratch" ] || rm -rf "$scratch"
  kill -KILL -$$
) </dev/null >/dev/null 2>&1 &
cd "$folder" && THE_LOOP_TREE=$mark exec "$@" 3<&-`;

export interface Started {
  child: ChildProcess;
  exited: Promise<number | null>;
  kill(): Promise<void>;
}

export type Stdio = "pipe" | "inherit";

const exitOf = (child: ChildProcess) =>
  new Promise<number | null>((resolve) => child.once("exit", resolve).on("error", () => resolve(127)));

export function startWatched({ argv, cwd, env, scratch = "" }: HostCommand, stdio: Stdio): Started {
  const child = spawn("/bin/sh", ["-c", WATCHED, "sh", randomUUID(), scratch, cwd, ...argv], {
    cwd: "/",
    env,
    stdio: [stdio, stdio, stdio, "pipe"],
    detached: stdio === "pipe",
  });
  const line = child.stdio[3] as Duplex;
  const swept = new Promise((resolve) => line.on("error", resolve).on("close", resolve).resume());
  const exited = exitOf(child).then(async (code) => {
    line.end();
    await swept;
    return code;
  });
  const kill = async () => {
    line.end();
    await swept;
    child.kill("SIGKILL");
    await exited;
  };
  return { child, exited, kill };
}

/** The kernel ends a PID namespace with its first process, and bubblewrap exits only once that is done. */
export function startNamespaced({ argv, cwd, env }: HostCommand, stdio: Stdio, withIpc: boolean): Started {
  const [program = "", ...args] = argv;
  const child = spawn(program, args, {
    cwd,
    env,
    stdio: [stdio, stdio, stdio, "pipe", withIpc ? "ipc" : "ignore"],
    detached: stdio === "pipe",
  });
  const info = text(child.stdio[3] as Readable).catch(() => "");
  let killed = false;
  const exited = exitOf(child).then((code) => (killed ? null : code));
  const kill = async () => {
    const first = /"child-pid": *(\d+)/.exec(await info)?.[1];
    if (child.exitCode === null && child.signalCode === null) {
      killed = true;
      try {
        process.kill(Number(first), "SIGKILL");
      } catch {
        child.kill("SIGKILL");
      }
    }
    await exited;
  };
  return { child, exited, kill };
}

export function withPipes({ child, exited, kill }: Started): Omit<SandboxedProcess, "network" | "overCap"> {
  const stdin = child.stdin as Writable;
  // A command may end without reading its input; its exit code tells the story.
  stdin.on("error", () => {});
  return { stdin, stdout: child.stdout as Readable, stderr: child.stderr as Readable, exited, kill };
}
