import type { Readable, Writable } from "node:stream";

/** One command, and what it may see beyond the system's programs and the toolchains. */
export interface SandboxSpec {
  command: string[];
  cwd: string;
  /** Made if it is missing, and writable. Without a sandbox, `HOME` is the operator's own instead. */
  home: string;
  write: string[];
  /** A path inside a `node_modules` brings all of that folder, where its dependencies are. */
  read: string[];
  /** `PATH` here goes in front of the operator's. */
  env: Record<string, string>;
}

/** The part of a spec that several commands share. */
export type Access = Pick<SandboxSpec, "cwd" | "write" | "read" | "env">;

export interface SandboxedProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Never rejects. Null if it was killed; a program that is not there gives a code and says so on `stderr`. */
  exited: Promise<number | null>;
  /** Resolves once the whole process tree has ended. */
  kill(): Promise<void>;
}

export interface Sandbox {
  kind: "bubblewrap" | "srt" | "none";
  /** Why nothing can run in it, with the fix. */
  problem(): Promise<string | null>;
  /** Where the program is on the operator's `PATH`. */
  which(program: string): string | null;
  spawn(spec: SandboxSpec): SandboxedProcess;
  /** Runs the command on this process's terminal. */
  interactive(spec: SandboxSpec): Promise<number | null>;
  /** The same allow-list for the environment, with no sandbox: for work that a person drives by hand. */
  unconfined(): Sandbox;
}

export interface SandboxSettings {
  kind: Sandbox["kind"];
  read: string[];
  passEnv: string[];
  allowedDomains: string[];
}

export interface Host {
  /** THE_LOOP_HOME. */
  home: string;
  /** The operator's environment. */
  env: NodeJS.ProcessEnv;
  /** Names that never pass, even if they are listed. */
  secretEnv: string[];
}

/** A process to start on the host, which runs the command in its sandbox. */
export interface HostCommand {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  /** A folder to delete when it ends. */
  scratch?: string;
}
