import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { real, within } from "../paths.js";
import { CERTIFICATES } from "./environment.js";
import type { Host, SandboxSettings, SandboxSpec } from "./spec.js";
import { modulesOf, toolchains } from "./toolchains.js";

/** One step in building a sandbox's file system. A later step covers an earlier one. */
export type Mount = { how: "read" | "write" | "hide"; path: string } | { how: "link"; path: string; target: string };

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];
const ETC = `passwd group nsswitch.conf hosts host.conf resolv.conf gai.conf services protocols localtime timezone
  os-release debian_version ld.so.cache ld.so.conf ld.so.conf.d alternatives ssl/certs ssl/cert.pem ssl/openssl.cnf
  ca-certificates pki/tls/certs pki/tls/cert.pem pki/ca-trust crypto-policies fonts terminfo mime.types
  chromium chromium.d maven/m2.conf maven/logging maven/toolchains.xml java postgresql-common/user_clusters`
  .split(/\s+/)
  .map((name) => `/etc/${name}`);
/** All of it that git and the system's file tools need. Each mount makes a sandbox slower to start. */
const ETC_FOR_OWN_CODE = ["/etc/ld.so.cache", "/etc/alternatives"];
const NOT_PROGRAMS = ["/usr/src", "/usr/local/src", "/usr/etc/npmrc", "/usr/local/etc/npmrc"];
const CREDENTIALS = `.ssh .gnupg .aws .netrc .npmrc .pypirc .git-credentials .docker .kube .config/gh .config/git
  .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .local/share/keyrings`.split(/\s+/);

/** Each JDK's settings, and Maven's unless they hold a login. */
function javaSettings(): string[] {
  const maven = "/etc/maven/settings.xml";
  const jdks = readdirSync("/etc").filter((name) => /^java-\d+-openjdk$/.test(name));
  const folders = jdks.map((name) => `/etc/${name}`);
  try {
    const text = readFileSync(maven, "utf8").replace(/<!--.*?-->/gs, "");
    return /<(password|passphrase|httpHeaders)>|:\/\/[^/<]*@/.test(text) ? folders : [...folders, maven];
  } catch {
    return folders;
  }
}

export function operatorHome(host: Host): string {
  const home = host.env.HOME ?? homedir();
  return real(home) ?? home;
}

export const readSetting = (settings: SandboxSettings, host: Host): string[] =>
  settings.read.map((path) => resolve(path.replace(/^~(?=\/|$)/, () => operatorHome(host))));

export const showsHome = (path: string, host: Host): boolean => within(operatorHome(host), real(path) ?? path);

const shown = (how: "read" | "write", paths: string[]): Mount[] =>
  [...new Set(paths)].flatMap((path): Mount[] => {
    const target = real(path);
    if (!target) return [];
    return target === path
      ? [{ how, path }]
      : [
          { how, path: target },
          { how: "link", path, target },
        ];
  });

/** Outermost first, less the steps that would change nothing. */
function arrange(mounts: Mount[]): Mount[] {
  const kept: Mount[] = [];
  for (const mount of mounts.toSorted((a, b) => a.path.length - b.path.length)) {
    const above = kept.findLast((other) => within(mount.path, other.path))?.how ?? "hide";
    if (mount.how === "link" ? above === "hide" : above !== mount.how) kept.push(mount);
  }
  return kept;
}

/** What each sandbox shows. The toolchains are looked for once. */
export function createMounts(settings: SandboxSettings, host: Host): (spec: SandboxSpec) => Mount[] {
  const home = operatorHome(host);
  const find = (etc: string[]) => {
    const certificates = CERTIFICATES.flatMap((name) => host.env[name] || []);
    const found = [...toolchains(host.env, home, SYSTEM), ...certificates].filter(
      (path) => !showsHome(path, host) && !["/tmp", "/var/tmp", "/run", "/etc"].includes(path),
    );
    return shown("read", [...SYSTEM, ...etc, ...found]);
  };
  let forOwnCode: Mount[] | undefined;
  let forOthers: Mount[] | undefined;
  return (spec) => {
    forOwnCode ??= find(ETC_FOR_OWN_CODE);
    forOthers ??= find([...ETC, ...javaSettings()]);
    const common = spec.isOwnCode ? forOwnCode : forOthers;
    const store = real(host.home) ?? host.home;
    const secret = [home, ...NOT_PROGRAMS, ...CREDENTIALS.map((name) => join(home, name))];
    return arrange([
      ...common.filter(({ path }) => !within(path, store)),
      ...[store, ...secret].flatMap((path) => real(path) ?? []).map((path): Mount => ({ how: "hide", path })),
      ...shown("read", readSetting(settings, host)).filter(
        ({ path }) => !within(path, store) && !showsHome(path, host),
      ),
      ...shown(
        "read",
        spec.read.flatMap((path) => [path, modulesOf(real(path) ?? "") ?? path]),
      ),
      ...shown("write", [spec.home, ...spec.write]),
    ]);
  };
}
