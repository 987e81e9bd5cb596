import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import querystring from "node:querystring";
import { parse as parseIni } from "ini";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import {
  basicLogin,
  isSameUrl,
  type Login,
  NO_LOGIN,
  type Registry,
  type RegistryEntry,
  tokenLogin,
} from "./registry.js";

type Env = NodeJS.ProcessEnv;

/** A registry that the operator's own tools use, and the file that says so. */
export type OwnRegistry = Registry & { source: string };

const PUBLIC =
  /^https:\/\/(registry\.npmjs\.org|registry\.yarnpkg\.com|pypi\.org|pypi\.python\.org|index\.crates\.io)\b/;

const homeOf = (env: Env) => env.HOME ?? homedir();

/** Empty if the file cannot be read. The tool itself then does without it too. */
function textOf(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch {
    return "";
  }
}

/** An address that may hold a login, as one without it. Null if it is no web address. */
function splitLogin(address: string): (Login & { url: string }) | null {
  const url = URL.parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const [user = "", password = ""] = [url.username, url.password].map((text) => querystring.unescape(text));
  return { url: url.origin + url.pathname, ...(user || password ? basicLogin(user, password) : NO_LOGIN) };
}

function npmSettings(file: string, env: Env): Record<string, string> {
  const expand = (text: string) => text.replace(/\$\{(\w+)\??\}/g, (_, name) => env[name] ?? "");
  return Object.fromEntries(
    Object.entries(parseIni(textOf(file))).flatMap(([key, value]) =>
      typeof value === "string" ? [[expand(key), expand(value)]] : [],
    ),
  );
}

const npmrcOf = (env: Env) => env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(homeOf(env), ".npmrc");

/** npm keeps a login under the registry's address without its scheme, or under any folder above that. */
function npmLogin(settings: Record<string, string>, address: string): Login {
  const { host, pathname } = new URL(address);
  const fromBase64 = (text: string) => Buffer.from(text, "base64").toString();
  for (let at = `//${host}${pathname}`.replace(/\/?$/, "/"); at !== "//"; at = at.replace(/([^/]+|\/)$/, "")) {
    const [token, pair, user, password] = ["_authToken", "_auth", "username", "_password"].map(
      (key) => settings[`${at}:${key}`],
    );
    if (token) return tokenLogin("npm", token);
    if (pair) return tokenLogin("pip", fromBase64(pair));
    if (user && password) return basicLogin(user, fromBase64(password));
  }
  return NO_LOGIN;
}

function npmRegistries(env: Env, project?: string): OwnRegistry[] {
  const own = npmSettings(npmrcOf(env), env);
  const registry = env.npm_config_registry ?? env.NPM_CONFIG_REGISTRY;
  const projectFile = project && join(project, ".npmrc");
  const sources: [string, Record<string, string>][] = [
    // A repository's file may name a registry. It is not read with the operator's variables, which it could send away.
    ...(projectFile ? [[projectFile, npmSettings(projectFile, {})] as [string, Record<string, string>]] : []),
    ["npm_config_registry", registry ? { registry } : {}],
    [npmrcOf(env), { registry: "https://registry.npmjs.org/", ...own }],
  ];
  return sources.flatMap(([source, settings]) =>
    Object.entries(settings).flatMap(([key, value]) => {
      const [isRegistry, name] = /^(?:(@[\w.-]+):)?registry$/.exec(key) ?? [];
      const found = isRegistry ? splitLogin(value) : null;
      if (!found) return [];
      return [{ kind: "npm" as const, name, source, ...found, ...(!found.authorization && npmLogin(own, found.url)) }];
    }),
  );
}

/** The `name = value` and `name: value` lines of pip's file. An indented line goes on with the value before it. */
function pipSettings(file: string): Record<string, string> {
  const lines = textOf(file).replace(/^[ \t]*[#;].*$/gm, "");
  const found = lines.matchAll(/^[ \t]*((?:extra[-_])?index[-_]url)[ \t]*[=:]((?:\s*\w+:\/\/\S+)+)/gim);
  return Object.fromEntries(
    [...found].map(([, key = "", value = ""]) => [key.toLowerCase().replaceAll("_", "-"), value]),
  );
}

function pipRegistries(env: Env): OwnRegistry[] {
  const files = [
    env.PIP_CONFIG_FILE,
    join(env.XDG_CONFIG_HOME ?? join(homeOf(env), ".config"), "pip", "pip.conf"),
    join(homeOf(env), ".pip", "pip.conf"),
    "/etc/pip.conf",
  ];
  const sources = [
    { source: "PIP_INDEX_URL", index: env.PIP_INDEX_URL, extra: env.PIP_EXTRA_INDEX_URL },
    ...files.flatMap((source) => {
      const settings = source ? pipSettings(source) : {};
      return source ? [{ source, index: settings["index-url"], extra: settings["extra-index-url"] }] : [];
    }),
  ];
  return sources.flatMap(({ source, index = "", extra = "" }) =>
    [index, ...extra.trim().split(/\s+/)].flatMap((address, at) => {
      const found = splitLogin(address);
      return found ? [{ kind: "pip" as const, name: at ? `extra-${at}` : undefined, source, ...found }] : [];
    }),
  );
}

const cargoFile = z.object({
  registries: z.record(z.string(), z.object({ index: z.string().optional(), token: z.string().optional() })),
});

function cargoSettings(file: string): z.infer<typeof cargoFile>["registries"] {
  try {
    return cargoFile.parse(parseToml(textOf(file))).registries;
  } catch {
    return {};
  }
}

export const cargoVariable = (name: string, key: string): string =>
  `CARGO_REGISTRIES_${name.toUpperCase().replaceAll("-", "_")}_${key}`;

const cargoHome = (env: Env) => env.CARGO_HOME ?? join(homeOf(env), ".cargo");

/** Cargo keeps a token under the registry's name. */
function cargoLogin(name: string, env: Env): Login {
  const inFile = (file: string) => cargoSettings(join(cargoHome(env), file))[name]?.token;
  return tokenLogin("cargo", env[cargoVariable(name, "TOKEN")] ?? inFile("credentials.toml") ?? inFile("config.toml"));
}

/** Only sparse indexes: one that is a git repository is fetched with a POST. */
function cargoRegistries(env: Env): OwnRegistry[] {
  const source = join(cargoHome(env), "config.toml");
  return Object.entries(cargoSettings(source)).flatMap(([name, { index }]) => {
    const found = index?.startsWith("sparse+") ? splitLogin(index.slice("sparse+".length)) : null;
    return found ? [{ kind: "cargo" as const, name, source, url: found.url, ...cargoLogin(name, env) }] : [];
  });
}

const allRegistries = (env: Env, project?: string) => [
  ...npmRegistries(env, project),
  ...pipRegistries(env),
  ...cargoRegistries(env),
];

/** The registries that the operator's npm, pip and Cargo would use in `project`, apart from the public ones. */
export const ownRegistries = (env: Env, project?: string): OwnRegistry[] =>
  allRegistries(env, project)
    .filter((one, at, all) => all.findIndex(({ kind, name }) => kind === one.kind && name === one.name) === at)
    .filter(({ url, name, authorization }) => !PUBLIC.test(url) || (name && authorization));

/** An entry with its token: from `tokenEnv`, or else from the operator's own settings for that address. */
export function withLogin(entry: RegistryEntry, env: Env): Registry {
  const { kind, url, name, tokenEnv } = entry;
  if (tokenEnv) return { ...entry, ...tokenLogin(kind, env[tokenEnv]?.trim()) };
  const own = allRegistries(env).find((one) => one.kind === kind && isSameUrl(one.url, url) && one.authorization);
  if (own) return { ...entry, authorization: own.authorization, secrets: own.secrets };
  if (kind === "npm") return { ...entry, ...npmLogin(npmSettings(npmrcOf(env), env), url) };
  return { ...entry, ...(kind === "cargo" && name ? cargoLogin(name, env) : NO_LOGIN) };
}
