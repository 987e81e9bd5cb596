import { join } from "node:path";

/** Each variable, and the folder of the package cache that it names. */
const ALWAYS = {
  npm_config_cache: "npm",
  YARN_CACHE_FOLDER: "yarn",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  GOCACHE: "go-build",
  GOMODCACHE: "go-mod",
  CARGO_HOME: "cargo",
};

/** Without a sandbox these stay in the operator's home, where several also hold settings and logins. */
const IN_A_SANDBOX = {
  pnpm_config_store_dir: "pnpm",
  pnpm_config_cache_dir: "pnpm-metadata",
  YARN_GLOBAL_FOLDER: "yarn-global",
  COREPACK_HOME: "corepack",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  POETRY_CACHE_DIR: "poetry",
  GRADLE_USER_HOME: "gradle",
  COURSIER_CACHE: "coursier",
  COMPOSER_CACHE_DIR: "composer",
  NUGET_PACKAGES: "nuget",
  BUNDLE_USER_CACHE: "bundler",
  HEX_HOME: "hex",
  REBAR_CACHE_DIR: "rebar3",
  PUB_CACHE: "pub",
  STACK_ROOT: "stack",
  ZIG_GLOBAL_CACHE_DIR: "zig",
};

const DOWNLOADS_ONLY = "npm pnpm pnpm-metadata bun pip uv poetry go-build composer bundler".split(" ");

/** Whether what was installed from this folder of the cache works without it. */
export const isDownloadsOnly = (folder: string): boolean => DOWNLOADS_ONLY.includes(folder);

const variables = (table: Record<string, string>, cache: string): Record<string, string> =>
  Object.fromEntries(Object.entries(table).map(([name, folder]) => [name, join(cache, folder)]));

export const cacheVariables = (cache: string) => variables(ALWAYS, cache);

/** Poetry would name an environment in its cache after the checkout's path, which differs in each copy. */
export const sandboxCacheVariables = (cache: string) => ({
  ...variables(IN_A_SANDBOX, cache),
  POETRY_VIRTUALENVS_IN_PROJECT: "true",
  BUNDLE_GLOBAL_GEM_CACHE: "true",
});

const WRITE_PNPM_SETTINGS = `[ -f "$HOME/.config/pnpm/rc" ] || { mkdir -p "$HOME/.config/pnpm" &&
  printf '%s-dir=\${pnpm_config_%s_dir}\\n' store store cache cache >"$HOME/.config/pnpm/rc"; }
exec "$@"`;

/**
 * `command`, after a step that tells pnpm where its store is, which it would put in the checkout. Before version 11 it
 * reads only variables that npm warns of.
 */
export const withPnpmStore = (command: string[]): string[] => ["/bin/sh", "-c", WRITE_PNPM_SETTINGS, "sh", ...command];
