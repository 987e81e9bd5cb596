import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { LoopError } from "../errors.js";
import { shellWord } from "../shell-word.js";
import { NO_CAPS, tmpfsBytes, withLimits } from "./caps/caps.js";
import { createCgroup, delegatedCgroup } from "./caps/cgroup.js";
import { watchCaps } from "./caps/watchdog.js";
import { createNetworks } from "./network/network.js";
import { clientSettings, withNpmrc } from "./registries/client-settings.js";
import { bubblewrap } from "./sandbox/bubblewrap.js";
import { sandboxCacheVariables, withPnpmStore } from "./sandbox/caches.js";
import { environment, which } from "./sandbox/environment.js";
import { fingerprintOf } from "./sandbox/fingerprint.js";
import { createMounts, operatorHome, readSetting, showsHome } from "./sandbox/mounts.js";
import { type Started, type Stdio, startNamespaced, startWatched, withPipes } from "./sandbox/process-tree.js";
import { withServices } from "./sandbox/services.js";
import { type Host, isRestricted, type Sandbox, type SandboxSettings, type SandboxSpec } from "./sandbox/spec.js";
import { srt } from "./sandbox/srt.js";
import { words } from "./sandbox/words.js";

export { itemAccess } from "./sandbox/item-access.js";
export type { Access, Sandbox, SandboxSettings, SandboxSpec } from "./sandbox/spec.js";

const PROGRAMS = { bubblewrap: "bwrap", srt: "srt" };

export function createSandbox(settings: SandboxSettings, host: Host): Sandbox {
  const { kind, allowedDomains, registries = [], caps = NO_CAPS } = settings;
  const mountsOf = createMounts(settings, host);
  const networks = isRestricted(settings) ? createNetworks(settings, host.env) : null;
  const cgroupParent = caps.memoryMb || caps.processes ? delegatedCgroup() : null;
  let tmpfsSize = tmpfsBytes(caps);

  /** `spec`, with the steps and variables that a repository's code needs around it. */
  function equip(spec: SandboxSpec): SandboxSpec {
    // Without a sandbox, the operator's own registry settings are in sight.
    const { env, npmrc } = clientSettings(kind === "none" ? [] : registries, !networks && spec.isBaseSetup === true);
    const cache = kind === "none" ? undefined : spec.cache;
    const caches = Object.entries(cache ? sandboxCacheVariables(cache) : {});
    for (const [name, value] of caches) if (!(settings.passEnv.includes(name) && host.env[name])) env[name] = value;
    const served = withServices(spec.command, spec.services ?? []);
    const command = withLimits(withNpmrc(cache ? withPnpmStore(served) : served, npmrc), caps);
    const equipped = { ...spec, command, env: { ...env, ...spec.env } };
    return networks?.prepare(equipped) ?? equipped;
  }

  function start(spec: SandboxSpec, stdio: Stdio, enter = (argv: string[]) => argv): Started {
    mkdirSync(spec.home, { recursive: true });
    const env = environment(spec, settings, host);
    if (kind === "none") return startWatched({ argv: enter(spec.command), cwd: spec.cwd, env }, stdio);
    const program = which(PROGRAMS[kind], host.env);
    if (!program) throw new LoopError("refused", words.missing[kind]);
    switch (kind) {
      case "bubblewrap": {
        const argv = bubblewrap(program, spec, mountsOf(spec), { ownNetwork: networks !== null, tmpfsSize });
        return startNamespaced({ argv: enter(argv), cwd: "/", env }, stdio, networks !== null && !spec.isOwnCode);
      }
      case "srt": {
        const hosts = [...allowedDomains, ...registries.map(({ url }) => new URL(url).host)];
        const rules = { allowedDomains: hosts, hidden: [operatorHome(host), host.home] };
        const command = srt(program, spec, mountsOf(spec), env, rules);
        return startWatched({ ...command, argv: enter(command.argv) }, stdio);
      }
    }
  }

  const spawn: Sandbox["spawn"] = (spec) => {
    if (spec.isOwnCode) return { ...withPipes(start(spec, "pipe")), network: null, overCap: async () => null };
    const cgroup = cgroupParent ? createCgroup(cgroupParent, caps) : null;
    const started = start(equip(spec), "pipe", cgroup?.enter);
    return {
      ...withPipes(started),
      network: networks?.serve(started, spec) ?? null,
      overCap: watchCaps(started, spec, caps, cgroup),
    };
  };

  async function probe(): Promise<string | null> {
    if (kind === "none") return null;
    if (kind === "bubblewrap" && process.platform !== "linux") return words.linuxOnly;
    if (!which(PROGRAMS[kind], host.env)) return words.missing[kind];
    const tooWide = readSetting(settings, host).find((path) => showsHome(path, host));
    if (tooWide) return words.wholeHome(tooWide);
    const home = mkdtempSync(join(tmpdir(), "the-loop-probe-"));
    try {
      const spec = { command: ["/bin/sh", "-c", ":"], cwd: home, home, write: [], read: [], env: {}, isOwnCode: true };
      const { stderr, exited } = spawn(spec);
      const [said, code] = await Promise.all([text(stderr), exited]);
      if (code === 0) return null;
      if (!tmpfsSize || !said.includes("--size")) return words.broken(kind, said.trim().slice(0, 500));
      // bubblewrap cannot size a tmpfs before 0.7, or when it is installed setuid.
      tmpfsSize = null;
      return await probe();
    } finally {
      rmSync(home, { recursive: true, force: true });
    }
  }

  let works = false;
  let withoutPassEnv: Sandbox | undefined;
  return {
    kind,
    isRestricted: networks !== null,
    async problem() {
      // A trial run is dear, but a program that was removed since the last one is noticed at once.
      works &&= kind === "none" || which(PROGRAMS[kind], host.env) !== null;
      const problem = works ? null : await probe();
      works = problem === null;
      return problem;
    },
    which: (program) => which(program, host.env),
    fingerprint: () => fingerprintOf(settings, host),
    spawn,
    unconfined: () => createSandbox({ ...settings, kind: "none", caps: NO_CAPS }, host),
    withoutPassEnv: () => (withoutPassEnv ??= createSandbox({ ...settings, passEnv: [] }, host)),
    async interactive(spec) {
      // The command is cut off from the terminal so that it cannot type into it; `script` gives it one of its own.
      const script =
        kind !== "none" && process.platform === "linux" && process.stdin.isTTY && which("script", host.env);
      const command = script
        ? [script, "-qec", ["exec", ...spec.command].map(shellWord).join(" "), "/dev/null"]
        : spec.command;
      const started = start(equip({ ...spec, command }), "inherit");
      networks?.serve(started, spec);
      return started.exited;
    },
  };
}
