import { statSync } from "node:fs";
import { which } from "./environment.js";
import type { Host, SandboxSettings } from "./spec.js";

/** What is installed for one version of these may not work with another. */
const RUNTIMES = "node bun deno python3 ruby php go cargo java dotnet elixir dart".split(" ");

export function fingerprintOf({ kind, read, passEnv, registries = [] }: SandboxSettings, { env }: Host): string {
  const runtimes = RUNTIMES.flatMap((name) => which(name, env) ?? []).map((path) => [path, statSync(path).mtimeMs]);
  const passed = passEnv.map((name) => [name, env[name]]);
  return JSON.stringify([kind, read, runtimes, passed, registries.map(({ url }) => url)]);
}
