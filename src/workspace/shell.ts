import { closeSync, openSync, writeSync } from "node:fs";
import { finished } from "node:stream/promises";
import { setTimeout as delay } from "node:timers/promises";
import type { RefusedHost, RunResult } from "../process/facts.js";
import { words as networkWords } from "./network/words.js";
import type { Sandbox, SandboxSpec } from "./sandbox.js";
import { words } from "./words.js";

const REPORTED = 6000;
const KEPT_BYTES = 10 * 1024 * 1024;

/** Runs a repository's commands in turn, until one fails. It throws the signal's reason when that aborts. */
export type Shell = (commands: string[], signal: AbortSignal) => Promise<RunResult>;

interface Options {
  sandbox: Sandbox;
  spec: Omit<SandboxSpec, "command">;
  /** The file that gets the output. */
  output: string;
  /** For each command. */
  minutes: number;
  /** Adds to what the file holds, in place of starting it anew. */
  appends?: boolean;
  /** It is ended if it keeps trying a refused host. Tests are not, since they may pass all the same. */
  isSetup?: boolean;
  onRefused?(hosts: RefusedHost[]): Promise<void>;
  beforeEach?(): Promise<void>;
}

/** As much of the output's end as is reported. A cut says so, and splits no character. */
const endOf = (output: string) =>
  output.length <= REPORTED
    ? output
    : words.startCut + output.slice(words.startCut.length - REPORTED).replace(/^[\udc00-\udfff]/, "");

async function runOne(
  { sandbox, spec, minutes, isSetup, onRefused }: Options,
  command: string,
  keep: (text: string) => void,
  signal: AbortSignal,
) {
  signal.throwIfAborted();
  const child = sandbox.spawn({
    ...spec,
    // One pipe for both streams keeps the lines in their order.
    command: ["/bin/sh", "-c", 'exec /bin/sh -c "$1" 2>&1', "sh", command],
    env: { CI: "true", NO_COLOR: "1", ...spec.env },
  });
  child.stdin.end();
  let output = "";
  const streams = [child.stdout, child.stderr].map((stream) =>
    stream.setEncoding("utf8").on("data", (text: string) => {
      output = endOf(output + text);
      keep(text);
    }),
  );
  const drained = Promise.allSettled(streams.map((stream) => finished(stream)));
  let endedFor: string | undefined;
  const stop = () => void child.kill();
  const stopFor = (cause: string) => () => {
    endedFor ??= cause;
    stop();
  };
  const timer = setTimeout(stopFor(words.overran(minutes)), Math.min(minutes * 60_000, 2 ** 31 - 1));
  if (isSetup) void child.network?.keepsTrying.then(stopFor(networkWords.keptTrying));
  signal.addEventListener("abort", stop);
  const code = await child.exited;
  clearTimeout(timer);
  signal.removeEventListener("abort", stop);
  // Without a sandbox, a process that got away may hold the pipe open for ever.
  await Promise.race([drained, delay(2000, null, { ref: false })]);
  for (const stream of streams) stream.destroy();
  signal.throwIfAborted();
  const stopped = endedFor ?? (await child.overCap());
  const refusedHosts = child.network?.takeRefused() ?? [];
  if (refusedHosts.length > 0) await onRefused?.(refusedHosts);
  const notes = [...refusedHosts.map(networkWords.refused), ...(stopped ? [stopped] : [])].join("\n");
  if (notes) {
    keep(`\n${notes}\n`);
    output = endOf(`${output.trimEnd()}\n${notes}`);
  }
  return { ok: code === 0 && !stopped, command, output };
}

export const createShell =
  (options: Options): Shell =>
  async (commands, signal) => {
    const file = openSync(options.output, options.appends ? "a" : "w");
    let room = KEPT_BYTES;
    const keep = (text: string) => {
      if (room <= 0) return;
      try {
        room -= writeSync(file, text);
        if (room <= 0) writeSync(file, words.outputCut);
      } catch {
        // On a full disk the result still carries the end of the output.
        room = 0;
      }
    };
    try {
      let result: RunResult = { ok: true, command: "", output: "" };
      for (const command of commands) {
        await options.beforeEach?.();
        keep(`$ ${command}\n`);
        result = await runOne(options, command, keep, signal);
        if (!result.ok) break;
      }
      return result;
    } finally {
      closeSync(file);
    }
  };
