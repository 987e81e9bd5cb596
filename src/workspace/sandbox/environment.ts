import { accessSync, constants, existsSync, statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { real } from "../paths.js";
import type { Host, SandboxSettings, SandboxSpec } from "./spec.js";

export const CERTIFICATES = [
  "SSL_CERT_FILE",
  "SSL_CERT_DIR",
  "NODE_EXTRA_CA_CERTS",
  "REQUESTS_CA_BUNDLE",
  "CURL_CA_BUNDLE",
];
const PLAIN = /^(LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|NO_COLOR|USER|LOGNAME|SHELL|GIT_CONFIG_NOSYSTEM)$/;
const TOOLCHAIN = /^(GOROOT|JAVA_HOME|RUSTUP_HOME|RUSTUP_TOOLCHAIN|(PYENV|RBENV|NODENV)_(ROOT|VERSION))$/;
const PROXY = /^(https?|all|no)_proxy$/i;
/** Where an unconfined agent finds its own login. */
const OWN_FOLDERS = /^(HOME|TMPDIR|XDG_(CONFIG|DATA|STATE|CACHE)_HOME)$/;

/** A relative entry would be looked up in the agent's checkout, and a sandbox shows a linked one where it really is. */
export const pathOf = (env: NodeJS.ProcessEnv): string[] => [
  ...new Set(
    (env.PATH ?? "/usr/local/bin:/usr/bin:/bin")
      .split(":")
      .filter(isAbsolute)
      .map((folder) => real(folder) ?? folder),
  ),
];

/** rustup looks under `HOME`, which a sandbox replaces. */
export function rustupHome(env: NodeJS.ProcessEnv): string | null {
  const folder = env.RUSTUP_HOME ?? (env.HOME && join(env.HOME, ".rustup"));
  return folder && existsSync(folder) ? folder : null;
}

export function which(program: string, env: NodeJS.ProcessEnv): string | null {
  const places = program.includes("/") ? [resolve(program)] : pathOf(env).map((folder) => join(folder, program));
  return places.find(isProgram) ?? null;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function environment(spec: SandboxSpec, settings: SandboxSettings, host: Host): Record<string, string> {
  const confined = settings.kind !== "none";
  const passes = (name: string, value: string) =>
    PLAIN.test(name) ||
    TOOLCHAIN.test(name) ||
    CERTIFICATES.includes(name) ||
    (PROXY.test(name) && !value.includes("@")) ||
    (!confined && OWN_FOLDERS.test(name)) ||
    settings.passEnv.includes(name);
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(host.env)) {
    if (value !== undefined && passes(name, value)) env[name] = value;
  }
  const rustup = rustupHome(host.env);
  if (rustup) env.RUSTUP_HOME = rustup;
  if (confined || !env.HOME) env.HOME = spec.home;
  Object.assign(env, spec.env);
  env.PATH = [...(spec.env.PATH ? [spec.env.PATH] : []), ...pathOf(host.env)].join(":");
  for (const name of host.secretEnv) delete env[name];
  return env;
}
