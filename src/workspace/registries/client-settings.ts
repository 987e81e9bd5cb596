import { cargoVariable } from "./own-settings.js";
import type { Registry } from "./registry.js";

const STAND_IN = "the-loop-stand-in";

const withSlash = (url: string) => url.replace(/\/?$/, "/");

function npmrcLines({ url, name, authorization }: Registry, variable: string): string[] {
  const key = authorization?.startsWith("Basic ") ? "_auth" : "_authToken";
  return [
    `${name ? `${name}:` : ""}registry=${withSlash(url)}`,
    // The file outlasts the command, so it only names the variable.
    ...(authorization ? [`${withSlash(url).replace(/^https?:/, "")}:${key}=\${${variable}}`] : []),
  ];
}

function pipAddress({ url, authorization }: Registry, withTokens: boolean): string {
  if (!withTokens || !authorization) return url;
  const [user = "", ...password] = Buffer.from(authorization.slice("Basic ".length), "base64").toString().split(":");
  return url.replace("://", () => `://${encodeURIComponent(user)}:${encodeURIComponent(password.join(":"))}@`);
}

/** What points npm, pnpm, Yarn 1, Bun, pip, uv and Cargo at the registries: variables, and the text of `~/.npmrc`. */
export function clientSettings(registries: Registry[], withTokens: boolean) {
  const env: Record<string, string> = {};
  const npmrc: string[] = [];
  const add = (names: string[], value: string) => {
    for (const name of names) env[name] = env[name] ? `${env[name]} ${value}` : value;
  };
  for (const [index, registry] of registries.entries()) {
    const { kind, url, name, authorization } = registry;
    const shown = withTokens && authorization ? authorization : STAND_IN;
    if (kind === "npm") {
      const variable = `THE_LOOP_REGISTRY_TOKEN_${index}`;
      env[variable] = shown.replace(/^\w+ /, "");
      npmrc.push(...npmrcLines(registry, variable));
    } else if (kind === "pip") {
      const names = name ? ["PIP_EXTRA_INDEX_URL", "UV_EXTRA_INDEX_URL"] : ["PIP_INDEX_URL", "UV_INDEX_URL"];
      add(names, pipAddress(registry, withTokens));
      if (url.startsWith("http:")) add(["PIP_TRUSTED_HOST"], new URL(url).host);
    } else if (name) {
      env[cargoVariable(name, "INDEX")] = `sparse+${withSlash(url)}`;
      env[cargoVariable(name, "TOKEN")] = shown;
      env[cargoVariable(name, "CREDENTIAL_PROVIDER")] = "cargo:token";
    }
  }
  return { env, npmrc: npmrc.join("\n") };
}

/** `command`, after a step that writes `~/.npmrc`. That runs in the sandbox, where a planted link leads nowhere new. */
export const withNpmrc = (command: string[], npmrc: string): string[] =>
  npmrc ? ["/bin/sh", "-c", 'printf "%s\\n" "$1" >"$HOME/.npmrc"; shift; exec "$@"', "sh", npmrc, ...command] : command;
