import type { Project } from "./project.js";

/** The package manager or build tool that a suite runs through. */
export type Tool =
  | "npm"
  | "pnpm"
  | "yarn"
  | "bun"
  | "deno"
  | "pip"
  | "uv"
  | "poetry"
  | "go"
  | "cargo"
  | "maven"
  | "gradle"
  | "sbt"
  | "composer"
  | "dotnet"
  | "bundler"
  | "mix"
  | "swift"
  | "dart"
  | "flutter"
  | "zig"
  | "stack"
  | "cabal"
  | "lein"
  | "rebar3"
  | "dune"
  | "cmake"
  | "meson"
  | "bazel"
  | "make";

/** One set of tests, and how to run it. Both commands run in `dir`. */
export interface Suite {
  tool: Tool;
  /** From the repository's root, which is ".". */
  dir: string;
  setup: string | null;
  /** Null for a project that only has to be installed. */
  test: string | null;
}

/** Something that may hold tests and is in no suite. */
export interface LeftOut {
  /** A file, a folder or a command. */
  what: string;
  why: "sample" | "no-tests" | "browser" | "second-build";
}

/** How to recognise the projects of one language. */
export interface Language {
  /** Matches the name of a file that makes its folder a project. */
  manifest: RegExp;
  /** Matches the path of a file with tests. A project below the root needs one, to count. */
  testFile?: RegExp;
  /** Null if the project has no tests. */
  suite(project: Project, leaveOut: (one: LeftOut) => void): Promise<Omit<Suite, "dir"> | null>;
  /** Whether the suite of `outer` deals with the project at `path` inside it. Without this, it never does. */
  includes?(outer: Project, path: string): Promise<boolean> | boolean;
  /** Its tests are projects of their own, so one under `tests/` is no fixture. */
  testsAreProjects?: boolean;
}
