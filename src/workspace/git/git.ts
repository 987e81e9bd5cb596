import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { LoopError } from "../../errors.js";
import { words } from "../words.js";

export type Config = [key: string, value: string][];

export interface GitOptions {
  input?: string;
  config?: Config;
  env?: Record<string, string>;
  cwd?: string;
  minutes?: number;
}

export interface Outcome {
  code: number | null;
  out: string;
  said: string;
}

const ALWAYS: Config = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["core.quotePath", "false"],
  ["gc.auto", "0"],
  ["maintenance.auto", "false"],
];
/** Any other `GIT_` variable could point git at another repository, or trace a credential into its output. */
const OPERATORS = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(AUTHOR|COMMITTER)_(NAME|EMAIL)|SSL_.*|SSH.*|EXEC_PATH)$/;

export const configEnv = (config: Config): Record<string, string> =>
  Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(config.length)],
    ...config.flatMap(([key, value], at) => [
      [`GIT_CONFIG_KEY_${at}`, key],
      [`GIT_CONFIG_VALUE_${at}`, value],
    ]),
  ]);

/** The last `length` characters of a stream. */
export async function tail(stream: Readable, length: number): Promise<string> {
  let kept = "";
  for await (const chunk of stream.setEncoding("utf8")) kept = (kept + chunk).slice(-length);
  return kept;
}

async function endOf(child: ChildProcessWithoutNullStreams): Promise<Omit<Outcome, "out">> {
  const exited = new Promise<number | null>((resolve, reject) =>
    child.once("close", resolve).once("error", (error: NodeJS.ErrnoException) => {
      reject(error.code === "ENOENT" ? new LoopError("refused", words.noGit) : error);
    }),
  );
  const [code, said] = await Promise.all([exited, tail(child.stderr, 4000)]);
  return { code, said: said.trim() };
}

export async function outcomeOf(child: ChildProcessWithoutNullStreams): Promise<Outcome> {
  const [end, out] = await Promise.all([endOf(child), child.stdout.setEncoding("utf8").toArray()]);
  return { ...end, out: out.join("") };
}

/** The daemon's own git, with the operator's config and no hooks. It never runs in a checkout. */
export class Git {
  constructor(
    private readonly operator: NodeJS.ProcessEnv,
    private readonly locationArgs: string[],
  ) {}

  start(args: string[], options: GitOptions = {}): ChildProcessWithoutNullStreams {
    const inherited = Object.entries(this.operator).filter(
      ([name]) => !name.startsWith("GIT_") || OPERATORS.test(name),
    );
    const child = spawn("git", [...this.locationArgs, ...args], {
      cwd: options.cwd ?? "/",
      timeout: options.minutes && options.minutes * 60_000,
      env: {
        ...Object.fromEntries(inherited),
        ...configEnv([...ALWAYS, ...(options.config ?? [])]),
        LC_ALL: "C",
        GIT_TERMINAL_PROMPT: "0",
        GIT_ASKPASS: "",
        GIT_OPTIONAL_LOCKS: "0",
        GIT_NO_REPLACE_OBJECTS: "1",
        ...options.env,
      },
    });
    // Git may end before it has read its input; its exit code tells why.
    child.stdin.on("error", () => {});
    return child;
  }

  attempt(args: string[], options: GitOptions = {}): Promise<Outcome> {
    const child = this.start(args, options);
    child.stdin.end(options.input);
    return outcomeOf(child);
  }

  /** Its output, less the last line break. */
  async run(args: string[], options: GitOptions = {}): Promise<string> {
    const outcome = await this.attempt(args, options);
    if (outcome.code !== 0) throw failure(args, outcome);
    return outcome.out.replace(/\n$/, "");
  }

  /** Its output, a piece at a time. A caller that stops reading ends it. */
  async *stream(args: string[], options: GitOptions = {}): AsyncGenerator<Buffer> {
    const child = this.start(args, options);
    child.stdin.end(options.input);
    const ended = endOf(child);
    ended.catch(() => {});
    try {
      yield* child.stdout;
      const end = await ended;
      if (end.code !== 0) throw failure(args, end);
    } finally {
      child.kill();
    }
  }

  /** For a command that answers "none" with exit code 1. */
  async ask(args: string[], options: GitOptions = {}): Promise<string | null> {
    const outcome = await this.attempt(args, options);
    if (outcome.code !== 0 && outcome.code !== 1) throw failure(args, outcome);
    return outcome.code === 0 ? outcome.out.replace(/\n$/, "") : null;
  }

  /** Config entries whose keys match. A key with no value is git's way to write true. */
  async config(pattern: string, from: string[] = []): Promise<Config> {
    const listed = await this.ask(["config", "-z", ...from, "--get-regexp", pattern]);
    return fields(listed ?? "").map((entry) => {
      const [key = "", ...value] = entry.split("\n");
      return [key, value.length ? value.join("\n") : "true"];
    });
  }

  in(folder: string): Git {
    return new Git(this.operator, ["-C", folder]);
  }
}

export const failure = (args: string[], { said }: { said: string }): LoopError =>
  new LoopError("refused", words.gitFailed(args[0] ?? "", said));

/** The parts of git's `-z` output. */
export const fields = (output: string): string[] => output.split("\0").filter(Boolean);
