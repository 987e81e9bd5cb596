import type { Readable, Writable } from "node:stream";
import type { RefusedHost, Service } from "../../process/facts.js";
import type { Caps } from "../caps/caps.js";
import type { Registry } from "../registries/registry.js";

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
  /** The folder for package managers' caches, which is one of `write`. */
  cache?: string;
  /** Started before the command, and ended with it. */
  services?: Service[];
  /** With a restricted network, the models that it may call through the relay. */
  models?: ModelRoute[];
  /** It sets up the base branch's code, so it is given the registries' tokens where no relay can add them. */
  isBaseSetup?: boolean;
  /** A script of the-loop's own that runs none of the repository's code. It needs no way out, and has no caps. */
  isOwnCode?: boolean;
}

export interface ModelRoute {
  /** The real address. Only paths below it are passed on. */
  url: string;
  /** Each stand-in, and the real key that replaces it. */
  keys: Map<string, string>;
  /** Otherwise a stand-in counts only in a header that is named like a credential. */
  inAnyHeader: boolean;
}

export interface SandboxNetwork {
  /** The hosts that were refused since the last call. */
  takeRefused(): RefusedHost[];
  /** Resolves once it has been refused so often that the program must be trying without end, as npm does. */
  keepsTrying: Promise<void>;
  /** It starts open. Closing it also ends the calls under way. */
  setRelayOpen(isOpen: boolean): void;
}

/** The part of a spec that several commands share. */
export type Access = Pick<SandboxSpec, "cwd" | "write" | "read" | "env" | "cache">;

export interface SandboxedProcess {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Never rejects. Null if it was killed; a program that is not there gives a code and says so on `stderr`. */
  exited: Promise<number | null>;
  /** Resolves once the whole process tree has ended. */
  kill(): Promise<void>;
  /** Null unless the network is restricted. */
  network: SandboxNetwork | null;
  /** Which cap it is over or was ended for, in words; null if none. If there is one, it has ended by the return. */
  overCap(): Promise<string | null>;
}

export interface Sandbox {
  kind: "bubblewrap" | "srt" | "none";
  isRestricted: boolean;
  /** Why nothing can run in it, with the fix. */
  problem(): Promise<string | null>;
  /** Where the program is on the operator's `PATH`. */
  which(program: string): string | null;
  /** Changes with what a set-up depends on outside the repository: the compilers, passed variables and registries. */
  fingerprint(): string;
  spawn(spec: SandboxSpec): SandboxedProcess;
  /** Runs the command on this process's terminal. */
  interactive(spec: SandboxSpec): Promise<number | null>;
  /** The same allow-list for the environment, with no sandbox: for work that a person drives by hand. */
  unconfined(): Sandbox;
  /** The same, with none of the variables in `passEnv`. */
  withoutPassEnv(): Sandbox;
}

export interface SandboxSettings {
  kind: Sandbox["kind"];
  read: string[];
  passEnv: string[];
  network?: "open" | "restricted";
  allowedDomains: string[];
  registries?: Registry[];
  caps?: Caps;
}

/** Whether each command gets a network of its own and the model key stays outside, which takes bubblewrap. */
export const isRestricted = ({ kind, network }: Pick<SandboxSettings, "kind" | "network">): boolean =>
  kind === "bubblewrap" && network === "restricted";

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
